---@meta _
-- # Events and timers

---@class tm.World
local world = {}

---Queues an event for resources and `tm.on` listeners.
---@param name string
---@param data? any # Plain data, which is copied.
function world:emit(name, data) end

---Queues an event for an entity's components.
---@param e? tm.Entity
---@param name string
---@param data? any # Plain data, which is copied.
function world:send(e, name, data) end

---Delivers an event to an entity's components at once.
---@param e? tm.Entity
---@param name string
---@param data? any # Not copied.
function world:call(e, name, data) end

---Books a timer. It is saved, and dies with its entity.
---@param ticks integer # 0 means the end of this tick.
---@param e? tm.Entity # nil delivers it as `emit` does.
---@param name string
---@param data? any # Plain data, which is copied.
---@return integer # The timer's id.
function world:after(ticks, e, name, data) end

---Cancels a timer.
---@param id? integer
---@return integer? # The ticks that were left; nil if it has fired or is gone.
function world:cancel(id) end

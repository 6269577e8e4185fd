---@meta tidemill
-- # The module
-- Every script gets it with `local tm = require "tidemill"`. See [scripting.md](scripting.md).

---@class tidemill
---@field world tm.World # The running game. It cannot be used while scripts load.
---@field dt number # One tick, in seconds.
---@field null userdata # What an empty YAML value reads as inside an `any` field.
---@field settings tm.Settings # The manifests' settings, after `--set`. Read-only.
---@field templates table<tm.Key, tm.Template> # Every template by its id, once loading is over. Read-only.
local tm = {}

---Converts seconds to whole ticks. Halves go to the even tick.
---@param seconds number
---@return integer
function tm.ticks(seconds) end

---Copies plain data all the way down. The copy of a read-only table is writable.
---@generic T
---@param value T
---@return T
function tm.copy(value) end

---Makes a table that may change during play, for a cache. It is not saved, so it must never change a result.
---@return table
function tm.scratch() end

---Writes a record to the journal.
---@param name string
---@param data? any # Plain data.
function tm.log(name, data) end

---Records a figure for reports.
---@param name string
---@param number number
---@param seat? integer
function tm.metric(name, number, seat) end

---An entity's id. It is safe to store, and never names another entity.
---@alias tm.Entity integer

---A template's id, or a value of the type `tm.key()`.
---@alias tm.Key string|integer

---One entity's component, or a resource. `tidemill docs` makes a class for each, under its own name.
---@class tm.View
---@field entity tm.Entity # The owner; nil for a resource.

---A template. `tidemill docs` adds the declared properties.
---@class tm.Template
---@field id tm.Key
---@field abstract boolean

---`tidemill docs` gives it a field for each setting.
---@class tm.Settings

return tm

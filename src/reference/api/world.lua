---@meta _
-- # The world
-- `local world = tm.world`. A parameter of the type `T` takes a component's name, and gives its class to the result.

---@class tm.World
local world = {}

---Makes an entity.
---@param template? tm.Key # nil for none.
---@param components? table # Data by component name, laid over the template's.
---@return tm.Entity
function world:spawn(template, components) end

---Ends an entity and its timers. Nothing happens to a dead one.
---@param e? tm.Entity
function world:despawn(e) end

---Whether the entity exists.
---@param e? tm.Entity
---@return boolean
function world:alive(e) end

---A view of the entity's component, or of its variant of it.
---@generic T
---@param e? tm.Entity
---@param name `T`
---@return T # nil if the entity lacks it or is dead.
function world:get(e, name) end

---Whether the entity is alive and has the component, or a variant of it.
---@param e? tm.Entity
---@param name tm.ComponentName
---@return boolean
function world:has(e, name) end

---Gives a living entity a component that it lacks.
---@generic T
---@param e tm.Entity
---@param name `T`
---@param fields? table
---@return T
function world:add(e, name, fields) end

---Takes a component away, if it is there. It is an error while another one requires it.
---@param e? tm.Entity
---@param name tm.ComponentName
function world:remove(e, name) end

---Makes `count` entities, as `spawn` does.
---@param count integer
---@param template? tm.Key
---@param components? table
function world:spawn_many(count, template, components) end

---Despawns every entity that has all of these components.
---@param name tm.ComponentName
---@param ... tm.ComponentName
function world:despawn_all(name, ...) end

---Adds the component `name` to every entity that lacks it and has all of the others.
---@param name tm.ComponentName
---@param ... tm.ComponentName
function world:add_all(name, ...) end

---Removes the component `name` from every entity that has it and all of the others.
---@param name tm.ComponentName
---@param ... tm.ComponentName
function world:remove_all(name, ...) end

---Marks a component as changed, for systems with `changed`.
---@param e? tm.Entity
---@param name tm.ComponentName
function world:touch(e, name) end

---The id of the template that the entity was spawned from.
---@param e? tm.Entity
---@return tm.Key?
function world:template(e) end

---How many entities have all of these components.
---@param ... tm.ComponentName
---@return integer
function world:count(...) end

---Loops over the entities that have all of these components, giving each id and a view of each component.
---@generic A, B, C, D
---@param a? `A`
---@param b? `B`
---@param c? `C`
---@param d? `D`
---@param ... string
---@return fun(): tm.Entity, A, B, C, D, ...
function world:query(a, b, c, d, ...) end

---The view of a resource.
---@generic T
---@param name `T`
---@return T
function world:resource(name) end

---The current tick; 0 during setup.
---@return integer
function world:tick() end

---Calls `fn`, undoes all that it did to the world, and returns its results. Fetch lists and maps inside it.
---@param fn function
---@param ... any # Passed to `fn`.
---@return any ...
function world:try(fn, ...) end

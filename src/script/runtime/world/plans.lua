-- Which hooks and watchers concern each archetype, so that a change costs nothing for those that do not.

local components = require "components"
local native = require "native"

local archetype_of = native.archetype_of

---A system with `enter` or `exit`.
---@class kernel.Watcher
---@field matches fun(columns: any): boolean
---@field needs kernel.Component[] All that can stand in its query.
---@field enter kernel.Task?
---@field exit kernel.Task?

---Some watchers, in the order of their systems. A roll is never edited.
---@class kernel.Roll
---@field [integer] kernel.Watcher
---@field has table<kernel.Watcher, boolean>
---@field unions table<kernel.Roll, kernel.Roll>

---@class kernel.Plan
---@field inits kernel.Component[]
---@field removes kernel.Component[]
---@field watchers kernel.Roll Those that it matches.
---@field on_spawn boolean
---@field on_despawn boolean

local plans = {
  ---@type kernel.Watcher[]
  watchers = {},
}

---@type table<integer, kernel.Plan>
local by_archetype = {}

---@param is_listed fun(watcher: kernel.Watcher): boolean?
---@return kernel.Roll
local function roll_of(is_listed)
  local roll = { has = {}, unions = {} }
  for _, watcher in ipairs(plans.watchers) do
    if is_listed(watcher) then
      roll[#roll + 1], roll.has[watcher] = watcher, true
    end
  end
  return roll
end

---@param a kernel.Roll
---@param b kernel.Roll
---@return kernel.Roll
local function make_union(a, b)
  local union = roll_of(function(watcher)
    return a.has[watcher] or b.has[watcher]
  end)
  a.unions[b] = #union == #a and a or #union == #b and b or union
  return a.unions[b]
end

---@param a kernel.Roll
---@param b kernel.Roll
---@return kernel.Roll
function plans.union(a, b)
  return a.unions[b] or make_union(a, b)
end

---@param slot any
---@return kernel.Plan
local function make_plan(slot)
  local inits, removes = {}, {}
  for _, component in ipairs(components.list) do
    if slot.columns[component.id] ~= nil then
      inits[#inits + 1] = component.init and component
      removes[#removes + 1] = component.remove and component
    end
  end
  local watchers = roll_of(function(watcher)
    return watcher.matches(slot.columns)
  end)
  local plan = { inits = inits, removes = removes, watchers = watchers }
  plan.on_spawn, plan.on_despawn = #watchers + #inits > 0, #watchers + #removes > 0
  by_archetype[archetype_of(slot)] = plan
  return plan
end

---@param slot any A living entity's.
---@return kernel.Plan
function plans.of(slot)
  return by_archetype[archetype_of(slot)] or make_plan(slot)
end

return plans

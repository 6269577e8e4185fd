-- Runs `init`, `remove`, `enter` and `exit` around structural changes. Any of them may change the same entity
-- again, so each entity in the middle of a change has a transition, which keeps every hook to one call.

local clear = require "table.clear"
local components = require "components"
local errors = require "errors"
local ffi = require "ffi"
local native = require "native"
local running = require "running"

local cast, locate, invoke = ffi.cast, native.locate, running.invoke

local MAX_TRANSITIONS = 1000

---A system with `enter` or `exit`.
---@class kernel.Watcher
---@field matches fun(columns: any): boolean
---@field needs kernel.Component[] All that can stand in its query.
---@field enter kernel.Task?
---@field exit kernel.Task?

---@alias kernel.Phase "unborn"|"starting"|"leaving"|"gone"

---@class kernel.Transition
---@field e tm.Entity
---@field is_dying boolean
---@field entered table<integer, boolean> By watcher: whether it has seen `enter` and not yet `exit`.
---@field phases table<integer, kernel.Phase> By component id; nil for one that is simply there, or absent.

local hooks = {
  ---@type kernel.Watcher[]
  watchers = {},
}
local watchers = hooks.watchers

---@type kernel.Transition[], kernel.Transition[] The open ones, innermost last, and spares to reuse.
local open, spares = {}, {}

---@alias kernel.Plan { inits: kernel.Component[], removes: kernel.Component[], on_spawn: boolean, on_despawn: boolean }
---@type table<integer, kernel.Plan>
local plans = {}

---@param slot any
---@return kernel.Plan
local function make_plan(slot)
  local inits, removes, is_watched = {}, {}, false
  for _, component in ipairs(components.list) do
    if slot.columns[component.id] ~= nil then
      inits[#inits + 1] = component.init and component
      removes[#removes + 1] = component.remove and component
    end
  end
  for _, watcher in ipairs(watchers) do
    is_watched = is_watched or watcher.matches(slot.columns)
  end
  local plan = { inits = inits, removes = removes }
  plan.on_spawn, plan.on_despawn = is_watched or #inits > 0, is_watched or #removes > 0
  plans[slot.archetype] = plan
  return plan
end

---The hooks of the entity's archetype.
---@param slot any
---@return kernel.Plan
local function plan_of(slot)
  return plans[slot.archetype] or make_plan(slot)
end
hooks.plan_of = plan_of

---@param e tm.Entity
---@return kernel.Transition?
local function transition_of(e)
  for index = running.transitions, 1, -1 do
    if open[index].e == e then
      return open[index]
    end
  end
  return nil
end

---@param e tm.Entity
---@return boolean
function hooks.is_changing(e)
  return running.transitions > 0 and transition_of(e) ~= nil
end

---Whether the component's `init` is still to come.
---@param e tm.Entity
---@param component kernel.Component
---@return boolean
function hooks.is_unborn(e, component)
  local transition = running.transitions > 0 and transition_of(e)
  return transition and transition.phases[component.id] == "unborn" or false
end

---@param transition kernel.Transition?
---@param e tm.Entity
---@return kernel.Transition
local function push(transition, e)
  local depth = running.transitions + 1
  if depth > MAX_TRANSITIONS then
    errors.fail(
      ("hooks that spawn, add or remove are nested more than %d deep"):format(MAX_TRANSITIONS),
      "look for an init or enter that spawns its own kind; world:after spreads a long chain over time"
    )
  elseif not transition then
    transition = spares[depth] or { entered = {}, phases = {} }
    spares[depth], transition.e, transition.is_dying = transition, e, false
    clear(transition.entered)
    clear(transition.phases)
  end
  open[depth], running.transitions = transition, depth
  return open[depth]
end

---Opens a transition for a living entity, or joins the one that it is in.
---@param e tm.Entity
---@param slot any
---@return kernel.Transition
local function begin(e, slot)
  local outer = transition_of(e)
  local transition = push(outer, e)
  for index = 1, outer and 0 or #watchers do
    transition.entered[index] = watchers[index].matches(slot.columns)
  end
  return transition
end

local function finish()
  running.transitions = running.transitions - 1
end

---@param transition kernel.Transition
---@param watcher kernel.Watcher
---@return boolean
local function belongs(transition, watcher)
  local _, slot = locate(transition.e)
  if not slot or transition.is_dying or not watcher.matches(slot.columns) then
    return false
  end
  for _, component in ipairs(watcher.needs) do
    if transition.phases[component.id] then
      return false
    end
  end
  return true
end

---Fires each `enter` and `exit` that is owed.
---@param transition kernel.Transition
local function announce(transition)
  for index = 1, #watchers do
    local watcher = watchers[index]
    local is_member = belongs(transition, watcher)
    if is_member ~= (transition.entered[index] or false) then
      transition.entered[index] = is_member
      local task = watcher[is_member and "enter" or "exit"]
      if task then
        invoke(task, transition.e, transition.e)
      end
    end
  end
end

---@param transition kernel.Transition
---@param component kernel.Component
local function initialise(transition, component)
  local phases, key = transition.phases, locate(transition.e)
  if key and phases[component.id] == "unborn" then
    phases[component.id] = "starting"
    invoke(component.init, transition.e, cast(component.View, key))
    if phases[component.id] == "starting" then
      phases[component.id] = nil
    end
  end
end

---Calls the component's `remove`, unless it was called already or `init` never was.
---@param transition kernel.Transition
---@param component kernel.Component
local function dismiss(transition, component)
  local phase, key = transition.phases[component.id], locate(transition.e)
  transition.phases[component.id] = "gone"
  if key and component.remove and phase ~= "gone" and phase ~= "unborn" then
    invoke(component.remove, transition.e, cast(component.View, key))
  end
end

---@param e tm.Entity
---@param plan kernel.Plan
function hooks.spawned(e, plan)
  local transition, inits = push(nil, e), plan.inits
  for index = 1, #inits do
    transition.phases[inits[index].id] = "unborn"
  end
  for index = 1, #inits do
    initialise(transition, inits[index])
  end
  announce(transition)
  finish()
end

---@param e tm.Entity
---@param slot any
---@param component kernel.Component
---@param change fun(e: tm.Entity, component: kernel.Component, is_staged: boolean) Makes the change itself.
---@param is_staged boolean
function hooks.around_add(e, slot, component, change, is_staged)
  local transition = begin(e, slot)
  change(e, component, is_staged)
  if component.init then
    transition.phases[component.id] = "unborn"
    initialise(transition, component)
  end
  announce(transition)
  finish()
end

---@param e tm.Entity
---@param slot any
---@param component kernel.Component
---@param change fun(e: tm.Entity, component: kernel.Component)
function hooks.around_remove(e, slot, component, change)
  local transition = begin(e, slot)
  local phases, id = transition.phases, component.id
  if phases[id] ~= "leaving" and phases[id] ~= "gone" then
    phases[id] = phases[id] == "unborn" and "gone" or "leaving"
    announce(transition)
    dismiss(transition, component)
    if locate(e) then
      change(e, component)
      phases[id] = nil
      announce(transition)
    end
  end
  finish()
end

---The last component whose `remove` is still to be called. A hook may have added one.
---@param transition kernel.Transition
---@return kernel.Component?
local function next_to_dismiss(transition)
  local _, slot = locate(transition.e)
  local removes = plan_of(slot).removes
  for index = #removes, 1, -1 do
    if transition.phases[removes[index].id] ~= "gone" then
      return removes[index]
    end
  end
  return nil
end

---@param e tm.Entity
---@param slot any
---@param change fun(e: tm.Entity)
function hooks.around_despawn(e, slot, change)
  local transition = begin(e, slot)
  if not transition.is_dying then
    transition.is_dying = true
    announce(transition)
    for component in next_to_dismiss, transition do
      dismiss(transition, component)
    end
    change(e)
  end
  finish()
end

---Covers the open transitions with copies, for a trial to change. Resetting `running.transitions` uncovers them.
function hooks.shield()
  for index = 1, running.transitions do
    local original = open[index]
    if transition_of(original.e) == original then
      local copy = push(nil, original.e)
      copy.is_dying = original.is_dying
      table.move(original.entered, 1, #watchers, 1, copy.entered)
      for id, phase in next, original.phases do
        copy.phases[id] = phase
      end
    end
  end
end

return hooks

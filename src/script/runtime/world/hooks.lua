-- Runs `init`, `remove`, `enter` and `exit` around structural changes. Any of them may change the same entity
-- again, so each entity in the middle of a change has a transition, which keeps every hook to one call.

local clear = require "table.clear"
local errors = require "errors"
local native = require "native"
local plans = require "plans"
local running = require "running"

local locate, invoke, plan_of = native.locate, running.invoke, plans.of

local MAX_TRANSITIONS = 1000

---@alias kernel.Phase "unborn"|"starting"|"leaving"|"gone"

---@class kernel.Transition
---@field e tm.Entity
---@field is_dying boolean
---@field watchers kernel.Roll|false All that it has matched. False until a change that a watcher can see.
---@field entered table<kernel.Watcher, boolean> Whether each has seen `enter` and not yet `exit`.
---@field phases table<integer, kernel.Phase> By component id; nil for one that is simply there, or absent.

local hooks = {}

---@type kernel.Transition[], kernel.Transition[] The open ones, innermost last, and spares to reuse.
local open, spares = {}, {}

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
    spares[depth], transition.e, transition.is_dying, transition.watchers = transition, e, false, false
    clear(transition.entered)
    clear(transition.phases)
  end
  open[depth], running.transitions = transition, depth
  return open[depth]
end

---Opens a transition for a living entity, or joins the one that it is in.
---@param e tm.Entity
---@param slot any
---@param is_watched boolean? Whether the coming change can fire `enter` or `exit`.
---@return kernel.Transition
local function begin(e, slot, is_watched)
  local transition = push(running.transitions > 0 and transition_of(e) or nil, e)
  if is_watched and not transition.watchers then
    local watchers = plan_of(slot).watchers
    transition.watchers = watchers
    for index = 1, #watchers do
      transition.entered[watchers[index]] = true
    end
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
  if not slot or transition.is_dying or not plan_of(slot).watchers.has[watcher] then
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
  local watchers = transition.watchers
  if not watchers then
    return
  end
  local _, slot = locate(transition.e)
  -- A watcher that comes to match while this runs is told by the change that made it so.
  watchers = slot and plans.union(watchers, plan_of(slot).watchers) or watchers
  transition.watchers = watchers
  for index = 1, #watchers do
    local watcher = watchers[index]
    local is_member = belongs(transition, watcher)
    if is_member ~= (transition.entered[watcher] or false) then
      transition.entered[watcher] = is_member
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
  local phases, view = transition.phases, component.get_kept(transition.e)
  if view and phases[component.id] == "unborn" then
    phases[component.id] = "starting"
    invoke(component.init, transition.e, view)
    if phases[component.id] == "starting" then
      phases[component.id] = nil
    end
  end
end

---Calls the component's `remove`, unless it was called already or `init` never was.
---@param transition kernel.Transition
---@param component kernel.Component
local function dismiss(transition, component)
  local phase, view = transition.phases[component.id], component.get_kept(transition.e)
  transition.phases[component.id] = "gone"
  if view and component.remove and phase ~= "gone" and phase ~= "unborn" then
    invoke(component.remove, transition.e, view)
  end
end

---@param e tm.Entity
---@param plan kernel.Plan
function hooks.spawned(e, plan)
  local transition, inits = push(nil, e), plan.inits
  transition.watchers = #plan.watchers > 0 and plan.watchers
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
  local transition = begin(e, slot, component.has_watchers)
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
  local transition = begin(e, slot, component.has_watchers)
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
  local transition = begin(e, slot, #plan_of(slot).watchers > 0)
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
      copy.is_dying, copy.watchers = original.is_dying, original.watchers
      for watcher, has_entered in next, original.entered do
        copy.entered[watcher] = has_entered
      end
      for id, phase in next, original.phases do
        copy.phases[id] = phase
      end
    end
  end
end

return hooks

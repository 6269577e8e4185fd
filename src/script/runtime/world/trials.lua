-- `world:try`, and the read-only stretches in which engines and checks run. After an error, whatever catches
-- it ends the trial.

local hooks = require "hooks"
local native = require "native"
local running = require "running"

local kernel, signals = native.kernel, native.signals
local begin_trial, end_trials = native.bind "begin_trial", native.bind "end_trials"

local trials = {}

local function undo(depth, transitions, ...)
  running.transitions = transitions
  end_trials(kernel, depth)
  return ...
end

---@param fn function
---@return any ...
function trials.try(fn, ...)
  local depth, transitions = signals.depth, running.transitions
  if transitions > 0 then
    hooks.shield()
  end
  begin_trial(kernel, true)
  return undo(depth, transitions, fn(...))
end

---Calls a task that may look at the world and not change it.
---@param task kernel.Task
---@return any, any
function trials.read_only(task, a, b, c)
  local depth = signals.depth
  begin_trial(kernel, false)
  local first, second = running.invoke(task, 0, a, b, c)
  end_trials(kernel, depth)
  return first, second
end

return trials

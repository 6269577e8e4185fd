-- What smoke runs ask of the runtime.

local coverage = require "coverage"
local lines = require "lines"
local metrics = require "metrics"
local scratch = require "scratch"
local systems = require "systems"
local ticks = require "ticks"

local observing = {
  begin_coverage = coverage.begin,
  take_coverage = coverage.take,
  count_lines = lines.begin,
  take_lines = lines.take,
  lines_with_code = lines.with_code,
  listen_to_metrics = metrics.listen,
  check_invariants = ticks.check_invariants,
  reset_scratch = scratch.reset,
}

---@type (fun(): string?)?
local rest_of_tick

---Makes the next tick stop after its commands, and leave the rest to `next_step`. The VM plays no further ticks.
function observing.split_tick()
  local rest, last = coroutine.wrap(ticks.finish), "the timers"
  local function pause_before(label, fn)
    return function(...)
      coroutine.yield(last)
      last = label
      return fn(...)
    end
  end
  for _, system in ipairs(systems.list) do
    system.fn = pause_before(system.label, system.fn)
  end
  local settle = ticks.settle
  ticks.settle = pause_before("the timers without delay", function()
    settle()
    coroutine.yield(last)
  end)
  local function postpone()
    rest_of_tick = rest
  end
  ticks.finish = postpone
end

---Runs the timers or one system, with their events.
---@return string? label None when the tick is over.
function observing.next_step()
  return rest_of_tick and rest_of_tick()
end

return observing

-- The start of a game, and the steps of a tick.

local accessors = require "accessors"
local batches = require "batches"
local clear = require "table.clear"
local components = require "components"
local declarations = require "declarations"
local errors = require "errors"
local game = require "game"
local generate = require "generate"
local host = require "host"
local journal = require "journal"
local messages = require "messages"
local native = require "native"
local running = require "running"
local systems = require "systems"
local trials = require "trials"
local views = require "views"

local signals, drain, list, STRICT = native.signals, messages.drain, systems.list, host.strict

---@alias kernel.Spawn { template: string|integer?, count: integer, overrides: table, site: kernel.Site }

local ticks = {
  ---@type table<string, kernel.Spawn[]>
  scenarios = {},
}

---@type { task: kernel.Task, mod: string }[], { task: kernel.Task, name: string, interval: integer }[]
local setups, invariants = {}, {}

function ticks.link()
  for position, setup in ipairs(declarations.all "setup") do
    setups[position] =
      { task = running.new_task("setup", setup.spec.fn, "setup:" .. setup.mod), mod = setup.mod }
  end
  for position, invariant in ipairs(declarations.all "invariant") do
    local task = running.new_task(("invariant `%s`"):format(invariant.name), invariant.spec.fn)
    invariants[position] = { task = task, name = invariant.name, interval = invariant.spec.interval or 1 }
  end
end

---Checks the lists and maps that scripts have had since the last check.
local function check_exposed()
  if next(accessors.exposed) then
    local problem = host.check_fields(accessors.exposed)
    clear(accessors.exposed)
    if problem then
      errors.fail(problem)
    end
  end
end

---@param task kernel.Task
---@return integer causes
local function begin_step(task)
  running.step = task
  return (journal.enter(task, 0))
end

---@param causes integer
local function finish_step(causes)
  drain()
  if STRICT then
    check_exposed()
  end
  journal.leave(causes)
  running.step = nil
end

---Runs something that the kernel itself starts, then the events that it caused.
---@param task kernel.Task
local function step(task, argument)
  local causes = begin_step(task)
  task.fn(argument)
  finish_step(causes)
end
ticks.step = step

-- A call of its own for each system. In a loop, the JIT would try every earlier system before it found the next.
local SYSTEM_STEP = [[
if $interval == 1 or tick % $interval == 0 then
  local system = list[$position]
  local causes = begin_step(system)
  system.fn()
  finish_step(causes)
end]]

-- Idle systems in a row make one trace, whose compiling takes time in the square of its length.
local SYSTEMS_PER_GROUP = 16

---@type fun(tick: integer)[]
local groups = {}

---Comes after the systems are built.
function ticks.link_systems()
  local names = { list = list, begin_step = begin_step, finish_step = finish_step }
  for first = 1, #list, SYSTEMS_PER_GROUP do
    local steps = {}
    for position = first, math.min(first + SYSTEMS_PER_GROUP - 1, #list) do
      steps[#steps + 1] =
        generate.expand(SYSTEM_STEP, { position = position, interval = list[position].interval })
    end
    groups[#groups + 1] =
      generate.run(("return function(tick)\n%s\nend"):format(table.concat(steps, "\n")), names)
  end
end

---Makes the check of `step` for a task that was run by other means.
---@param task kernel.Task?
function ticks.check_step(task)
  if STRICT then
    running.step = task
    check_exposed()
    running.step = nil
  end
end

---The first invariant that does not hold, and its reason.
---@param tick integer? Checks only those whose interval falls on this tick.
---@return { task: kernel.Task, name: string }?, string?
function ticks.broken_invariant(tick)
  for _, invariant in ipairs(invariants) do
    if (tick or 0) % invariant.interval == 0 then
      local holds, reason = trials.read_only(invariant.task)
      if not holds then
        return invariant, type(reason) == "string" and reason or "it did not return true"
      end
    end
  end
  return nil, nil
end

---@param tick integer? As for `broken_invariant`.
function ticks.check_invariants(tick)
  local invariant, reason = ticks.broken_invariant(tick)
  if invariant then
    running.task = invariant.task
    errors.fail(("the invariant `%s` is broken: %s"):format(invariant.name, reason))
  end
end

---Ends a tick, or the start of the game.
function ticks.settle()
  messages.settle()
  if STRICT then
    check_exposed()
    ticks.check_invariants(not game.is_over() and signals.tick or nil)
  end
end

---@param resource kernel.Component
function ticks.start_resource(resource)
  if resource.init then
    step(resource.init, views.of_resource(resource))
  end
end

---Readies an empty world.
---@param seats integer?
function ticks.open(seats)
  game.begin(seats)
  for _, component in ipairs(components.list) do
    if component.is_resource then
      ticks.start_resource(component)
    end
  end
end

---@param mods table<string, boolean>? Only these mods' functions.
function ticks.setup(mods)
  for _, setup in ipairs(setups) do
    if not mods or mods[setup.mod] then
      step(setup.task)
    end
  end
end

---@param spawn kernel.Spawn
local function spawn_all(spawn)
  batches.spawn(spawn.count, spawn.template, next(spawn.overrides) and spawn.overrides)
end

---@param name string
function ticks.scenario(name)
  local spawns = ticks.scenarios[name]
  if not spawns then
    errors.fail(("unknown scenario `%s`"):format(errors.label(name)), errors.suggest(name, ticks.scenarios))
  end
  local causes = journal.enter({ cause = "scenario:" .. name }, 0)
  for _, spawn in ipairs(spawns) do
    running.step = { label = ("scenario `%s`"):format(name), site = spawn.site, fn = spawn_all }
    spawn_all(spawn)
  end
  step { label = ("scenario `%s`"):format(name), fn = drain }
  journal.leave(causes)
end

local last_timer = native.bind "last_timer"

---The last timer that was booked before this tick. One that a command books without delay waits for the tick's end.
local last_booked = 0

local TIMERS = {
  label = "timers",
  cause = "timers",
  fn = function()
    messages.fire_due_timers(last_booked)
  end,
}

---The first part of a tick. Commands are applied between the two.
function ticks.begin()
  signals.tick, last_booked = signals.tick + 1, last_timer(native.kernel)
  drain()
end

function ticks.finish()
  step(TIMERS)
  for position = 1, #groups do
    groups[position](signals.tick)
  end
  ticks.settle()
end

return ticks

-- Puts a stopwatch around each task, and takes it off again.

local engines = require "engines"
local entities = require "entities"
local ffi = require "ffi"
local generate = require "generate"
local native = require "native"
local obstacles = require "obstacles"
local plans = require "plans"
local priming = require "priming"
local running = require "running"
local space = require "space"
local systems = require "systems"

local start_timing, stop_timing = native.bind "start_timing", native.bind "stop_timing"

local Flags = ffi.typeof "struct { int32_t due, is_compiling; } *"
local Countdown = ffi.typeof "struct { int32_t left, stride; }"

local TIMED = [[
return function(a, b, c)
  if $is_handler and countdown.left > 1 then
    countdown.left = countdown.left - 1
    local first, second = fn(a, b, c)
    return first, second
  end
  local weight = countdown.stride
  countdown.left, countdown.stride = 1, 1
  local depth = start_timing(kernel, $number, weight, $query)
  local first, second = fn(a, b, c)
  local stride = stop_timing(kernel, depth)
  if countdown.stride == 1 then countdown.left, countdown.stride = stride, stride end
  return first, second
end]]

-- Compiled code looks for a waiting sample only at the top of a loop. The branch makes it look after a costly
-- call as well, so that the call's own line is charged.
local CHECKED = [[
return function(...)
  local first, second = fn(...)
  if flags.due ~= 0 then flags.is_compiling = flags.is_compiling end
  return first, second
end]]
local COSTLY =
  { [space] = { "nearest", "within", "path" }, [entities] = { "spawn", "despawn", "add", "remove" } }

local profiling = {}

---@type { owner: table, key: string, original: function }[]
local replaced = {}
---@type table<integer, any> By the task's number.
local countdowns = {}

---@return { task: kernel.Task|kernel.System, kind: string, name: string }[]
local function all_tasks()
  local found, engine_names = {}, {}
  for _, system in ipairs(systems.list) do
    found[#found + 1] = { task = system, kind = "system", name = system.name }
  end
  for name, engine in next, engines.by_name do
    engine_names[engine.task] = name
  end
  local function add(task)
    local name = engine_names[task]
    found[#found + 1] = task
      and { task = task, kind = name and "engine" or "handler", name = name or task.label }
  end
  for _, task in ipairs(running.tasks) do
    add(task)
  end
  for _, watcher in ipairs(plans.watchers) do
    add(watcher.enter)
    add(watcher.exit)
  end
  return found
end

---@param owner table
---@param key string
---@param source string
---@param names table<string, any>
local function wrap(owner, key, source, names)
  names.fn = owner[key]
  replaced[#replaced + 1] = { owner = owner, key = key, original = owner[key] }
  owner[key] = generate.run(source, names)
end

---@return { kind: string, name: string, label: string, site: kernel.Site? }[]
function profiling.list_tasks()
  local described = {}
  for position, entry in ipairs(all_tasks()) do
    described[position] =
      { kind = entry.kind, name = entry.name, label = entry.task.label, site = entry.task.site }
  end
  return described
end

---@param numbers integer[] What Rust calls each of `list_tasks`.
---@param flags_address lightuserdata? Given when lines are sampled.
---@param jit_names string
function profiling.start_profiling(numbers, flags_address, jit_names)
  for position, entry in ipairs(all_tasks()) do
    local task, number = entry.task, numbers[position]
    local values =
      { number = number, query = task.query or -1, is_handler = tostring(entry.kind == "handler") }
    task.untimed, countdowns[number] = task.fn, Countdown(1, 1)
    local names = { countdown = countdowns[number], start_timing = start_timing, stop_timing = stop_timing }
    wrap(task, "fn", generate.expand(TIMED, values), names)
  end
  if flags_address then
    local flags = ffi.cast(Flags, flags_address)
    for module, names in next, COSTLY do
      for _, name in ipairs(names) do
        wrap(module, name, CHECKED, { flags = flags })
      end
    end
    obstacles.watch(flags, jit_names)
  end
  priming.flush()
end

function profiling.stop_profiling()
  obstacles.unwatch()
  for _, entry in ipairs(replaced) do
    entry.owner[entry.key] = entry.original
  end
  replaced, countdowns = {}, {}
  priming.flush()
end

---@return table
function profiling.take_profile()
  local untimed = {}
  for number, countdown in next, countdowns do
    untimed[#untimed + 1] = { task = number, calls = countdown.stride - countdown.left }
    countdown.left, countdown.stride = 1, 1
  end
  return { untimed = untimed, obstacles = obstacles.list() }
end

return profiling

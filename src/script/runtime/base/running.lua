-- What the kernel is in the middle of, for error reports and for recovery after a caught error.

local errors = require "errors"
local ffi = require "ffi"
local host = require "host"
local journal = require "journal"
local native = require "native"

local kernel, signals = native.kernel, native.signals
local end_trials, is_halted = native.bind "end_trials", native.bind "is_halted"

-- Calls through C share the process's stack, which has no guard of its own.
local MAX_NESTING = 64

---A script's function, with the words that name it in an error.
---@class kernel.Task
---@field label string
---@field fn function
---@field has_run boolean? For coverage.
---@field site kernel.Site?
---@field cause string? Its name in the journal. Without one, what it does counts as its caller's doing.
---@field is_reactive boolean?
---@field untimed function? What `fn` was before the profiler wrapped it.

local running = {
  ---@type kernel.Task? What the kernel itself started.
  step = nil,
  ---@type kernel.Task? The innermost hook or handler.
  task = nil,
  ---@type kernel.Task[]
  tasks = {},
  transitions = 0,
  nesting = 0,
}

ffi.cdef "typedef struct { double entity; int32_t closed, row; int32_t *slots; } tm_now;"
running.memory = ffi.new("tm_now[1]", { { 0, 1 } })

-- A pointer, because the JIT folds only small cdata to constants.
---@type any `entity` is the one being worked on, or 0. The world is `closed` while loading and in `construct`.
local now = ffi.cast("tm_now *", running.memory)
running.now = now

---The value of `closed` during a sweep, which notes only its `row` and the `slots` of its archetype.
running.SWEEPING = 2

---The key of the entity that the sweep is at.
---@return ffi.cdata*
function running.swept_key()
  return native.directory.slots[now.slots[now.row]].key
end

---@return tm.Entity
function running.entity()
  return now.closed == running.SWEEPING and native.id_of(running.swept_key()) or now.entity
end

---@param label string
---@param fn function
---@param cause string?
---@return kernel.Task
function running.new_task(label, fn, cause)
  local task = { label = label, fn = fn, cause = cause, site = errors.site_of(fn) }
  running.tasks[#running.tasks + 1] = task
  return task
end

---Calls a task on behalf of entity `e`, or 0, and returns its first two results.
---@param task kernel.Task
---@param e tm.Entity
---@return any, any
function running.invoke(task, e, a, b, c)
  local outer_task, outer_entity = running.task, now.entity
  running.task, now.entity = task, e
  local causes = journal.enter(task, e)
  local first, second = task.fn(a, b, c)
  journal.leave(causes)
  running.task, now.entity = outer_task, outer_entity
  return first, second
end

---@param what string
function running.refuse_closed(what)
  if now.closed == running.SWEEPING then
    errors.fail("a function that this system calls was replaced during play, and a save would lose that")
  end
  errors.fail(
    what .. " cannot be used while scripts load, nor in construct or migrate",
    "move this into tm.setup(function() ... end), a system or a hook"
  )
end

---Raises what Rust gave as its reason for refusing the last change.
function running.refused()
  errors.fail(host.refusal())
end

---@param what string
function running.descend(what)
  if running.nesting >= MAX_NESTING then
    errors.fail(("%s is nested more than %d deep"):format(what, MAX_NESTING), "look for an endless recursion")
  end
  running.nesting = running.nesting + 1
end

---Passes on the results of a call that `descend` announced.
function running.ascend(...)
  running.nesting = running.nesting - 1
  return ...
end

---Rust raises nothing but a lack of memory.
---@param problem any
---@return boolean
local function is_from_rust(problem)
  return type(problem) == "userdata" and problem ~= host.null
end
running.is_from_rust = is_from_rust

local function settle(task, entity, closed, transitions, nesting, depth, causes, ok, ...)
  running.nesting = nesting
  if not ok then
    -- A limit is not the script's to catch: going on would hang, or depend on the machine.
    if is_halted(kernel) or rawequal(..., "not enough memory") or is_from_rust(...) then
      host.halt()
      error((...), 0)
    end
    running.task, now.entity, now.closed, running.transitions = task, entity, closed, transitions
    end_trials(kernel, depth)
    journal.leave(causes)
  end
  return ok, ...
end

---Calls `pcall`, `xpcall` or `coroutine.resume`, and after an error drops all that the failed call left open.
---@param catcher function
---@return boolean ok, any ...
function running.catch(catcher, ...)
  local task, transitions, nesting = running.task, running.transitions, running.nesting
  return settle(
    task,
    now.entity,
    now.closed,
    transitions,
    nesting,
    signals.depth,
    signals.causes,
    catcher(...)
  )
end

return running

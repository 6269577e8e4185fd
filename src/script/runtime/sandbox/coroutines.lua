-- The `coroutine` library that scripts get. It catches errors as `pcall` does, and no yield crosses the kernel.

local errors = require "errors"
local native = require "native"
local running = require "running"

local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield
local signals = native.signals

local coroutines = {
  ---@type table<thread, integer> How often each was resumed, which is all that can be seen of its state.
  resumes = setmetatable({}, { __mode = "k" }),
}

---@type table<thread, { task: kernel.Task?, depth: integer }> What was going on when each was last resumed.
local resumed_in = setmetatable({}, { __mode = "k" })

local library = { create = create, status = coroutine.status, running = coroutine.running }
coroutines.library = library

local function resume_deeper(thread, ...)
  running.descend("coroutine.resume")
  return resume(thread, ...)
end

---@param thread thread
---@return boolean ok, any ...
function library.resume(thread, ...)
  errors.expect(type(thread) == "thread", "the first argument of coroutine.resume", "a coroutine", thread)
  coroutines.resumes[thread] = (coroutines.resumes[thread] or 0) + 1
  resumed_in[thread] = { task = running.task, depth = signals.depth }
  return running.catch(resume_deeper, thread, ...)
end

function library.yield(...)
  local start = resumed_in[coroutine.running()]
  if not start then
    errors.fail("coroutine.yield was called outside a coroutine", "to wait for some ticks, use world:after")
  elseif start.task ~= running.task or start.depth ~= signals.depth then
    errors.fail("a coroutine cannot yield from inside a hook, a handler or world:try")
  end
  return yield(...)
end

local function unwrap(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

---@type table<function, thread> The coroutine behind each function from `wrap`.
coroutines.wrapped = setmetatable({}, { __mode = "kv" })

---@param body function
---@return function
function library.wrap(body)
  errors.expect(type(body) == "function", "the argument of coroutine.wrap", "a function", body)
  local thread = create(body)
  local function continue(...)
    return unwrap(library.resume(thread, ...))
  end
  coroutines.wrapped[continue] = thread
  return continue
end

return coroutines

-- The globals of every script: an allow-list, read-only, with nothing that reaches the machine.

local coroutines = require "coroutines"
local errors = require "errors"
local frozen = require "frozen"
local native = require "native"
local order = require "order"
local running = require "running"
local text = require "text"

local floor, type = math.floor, type
local kernel, now, fraction = native.kernel, running.now, native.bind "fraction"

local maths = {}
for name in
  ([[abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min modf pi pow
  rad sin sinh sqrt tan tanh]]):gmatch "%S+"
do
  maths[name] = math[name]
end

---@param low number?
---@param high number?
---@return number
function maths.random(low, high)
  if now.closed ~= 0 then
    running.refuse_closed "math.random"
  elseif low == nil then
    return (fraction(kernel))
  elseif high == nil then
    low, high = 1, low
  end
  if not (type(low) == "number" and type(high) == "number" and low <= high and high - low < 2 ^ 53) then
    errors.fail(
      ("math.random has nothing to pick from %s to %s"):format(errors.label(low), errors.label(high))
    )
  end
  return low + floor(fraction(kernel) * (floor(high - low) + 1))
end

function maths.randomseed()
  errors.fail("the world seeds math.random, so that games repeat", "remove this call, and run with --seed")
end

---@type table<string, any>
local globals = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  next = order.next,
  pairs = order.pairs,
  print = text.print,
  rawequal = rawequal,
  select = select,
  tonumber = tonumber,
  tostring = text.tostring,
  type = type,
  unpack = require("tables").unpack,
}

local libraries = {
  bit = bit,
  coroutine = coroutines.library,
  math = maths,
  string = text.library,
  table = require "tables",
}
for name, library in next, libraries do
  globals[name] =
    frozen.wrap(library, ("the library `%s`"):format(name), "keep your own functions in a local")
end

function globals.pcall(fn, ...)
  return running.catch(pcall, fn, ...)
end

function globals.xpcall(fn, handler, ...)
  errors.expect(type(handler) == "function", "the handler for xpcall", "a function", handler)
  -- The handler runs after the failed call is unwound, where the time limit can stop it too.
  local results = table.pack(running.catch(pcall, fn, ...))
  if results[1] then
    return unpack(results, 1, results.n)
  end
  return false, (select(2, running.catch(pcall, handler, results[2])))
end

function globals.rawget(t, key)
  return rawget(frozen.raw(t), key)
end

function globals.rawlen(t)
  return rawlen(frozen.raw(t))
end

function globals.rawset(t, key, value)
  frozen.check_writable(t)
  return rawset(t, key, value)
end

function globals.setmetatable(t, metatable)
  frozen.check_writable(t)
  if type(metatable) == "table" and (rawget(metatable, "__mode") or rawget(metatable, "__gc")) then
    errors.fail("weak tables and finalizers follow the garbage collector, which differs from run to run")
  end
  return setmetatable(t, metatable)
end

local environment = frozen.wrap(globals, "the table of globals")
globals._G = environment

debug.getmetatable(environment).__newindex = function(_, name)
  errors.fail(
    ("the global `%s` cannot be assigned: globals are read-only"):format(errors.label(name)),
    "write `local` before it; a value that changes during play belongs in a component or a tm.resource"
  )
end

-- The kernel calls methods on strings too, so these must all behave as the standard ones do.
debug.setmetatable("", { __index = text.library, __metatable = "string" })

return { globals = globals, environment = environment }

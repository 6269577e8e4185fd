-- The `t` that a mod's tests are given.

local checks = require "checks"
local engines = require "engines"
local errors = require "errors"
local frozen = require "frozen"
local game = require "game"
local host = require "host"
local messages = require "messages"
local native = require "native"
local order = require "order"
local running = require "running"
local systems = require "systems"
local text = require "text"
local ticks = require "ticks"

local t = { think = engines.think, seats = game.begin }

---@param what string
local function check_outermost(what)
  if running.step or native.signals.depth > 0 then
    errors.fail(what .. " cannot be called from a system, a hook or world:try")
  end
end

---@param count integer? 1 by default.
function t.step(count)
  check_outermost "t.step"
  errors.expect(count == nil or type(count) == "number", "the count for t.step", "a number", count)
  for _ = 1, count or 1 do
    -- What the test itself caused belongs to the tick that is ending.
    messages.drain()
    ticks.settle()
    ticks.begin()
    ticks.finish()
  end
end

---@param name string
function t.run(name)
  check_outermost "t.run"
  local system = systems.by_name[name]
  if not system then
    errors.fail(
      ("there is no enabled system `%s`"):format(errors.label(name)),
      errors.suggest(name, systems.by_name)
    )
  end
  ticks.step(system)
end

---@param name string
function t.scenario(name)
  check_outermost "t.scenario"
  ticks.scenario(name)
end

function t.setup()
  check_outermost "t.setup"
  ticks.setup()
end

---@param value any
---@return string
local function show(value)
  local copy = checks.copy_any(value, 0)
  return copy == checks.BAD and text.tostring(value) or host.show(copy)
end

---Where two values first differ, and what each holds there.
---@param actual any
---@param expected any
---@param depth integer
---@return string? path, any actual, any expected
local function difference(actual, expected, depth)
  if actual == expected then
    return nil
  elseif type(actual) ~= "table" or type(expected) ~= "table" or depth > host.max_depth then
    return "", actual, expected
  end
  for _, side in ipairs { expected, actual } do
    for key in order.pairs(side) do
      local is_compared = side == actual and expected[key] ~= nil
      local path, a, b = difference(actual[key], is_compared and actual[key] or expected[key], depth + 1)
      if path then
        return (type(key) == "string" and "." .. key or "[" .. show(key) .. "]") .. path, a, b
      end
    end
  end
  return nil
end

---Tables are compared by their contents.
---@param actual any
---@param expected any
---@param label string?
function t.equal(actual, expected, label)
  local path, a, b = difference(actual, expected, 0)
  if path then
    local lead = label and text.tostring(label) .. ": " or ""
    errors.fail(
      ("%sexpected %s%s, found %s"):format(lead, show(b), path ~= "" and " at " .. path or "", show(a))
    )
  end
end

---@param actual number
---@param expected number
---@param margin number?
function t.near(actual, expected, margin)
  margin = margin or 1e-9
  errors.expect(type(expected) == "number", "the second argument of t.near", "a number", expected)
  errors.expect(type(margin) == "number", "the margin for t.near", "a number", margin)
  local is_near = actual == expected or type(actual) == "number" and math.abs(actual - expected) <= margin
  if not is_near then
    errors.fail(("expected %s within %s, found %s"):format(show(expected), show(margin), show(actual)))
  end
end

---@param fn function
---@param wanted string? Text that the error must contain.
function t.fails(fn, wanted)
  errors.expect(type(fn) == "function", "the first argument of t.fails", "a function", fn)
  local step = running.step
  local ok, problem = running.catch(pcall, fn)
  running.step = step
  if ok then
    errors.fail(
      "expected an error" .. (wanted and (" with %q"):format(wanted) or "") .. ", but there was none"
    )
  elseif wanted and not text.tostring(problem):find(wanted, 1, true) then
    errors.fail(("expected an error with %q, found %q"):format(wanted, text.tostring(problem)))
  end
end

local face = frozen.wrap(t, "t")

for name, fn in next, t do
  t[name] = function(...)
    if rawequal((...), face) then
      errors.fail(("t.%s is called with a dot, not a colon"):format(name))
    end
    return fn(...)
  end
end

setmetatable(t, {
  __index = function(_, name)
    errors.fail(("there is no t.%s"):format(errors.label(name)), errors.suggest(name, t))
  end,
})

return face

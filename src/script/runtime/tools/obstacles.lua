-- Finds the script lines at which the JIT gives up, and says what to do about each.

local bytecode = require "bytecode"
local errors = require "errors"
local running = require "running"
local util = require "jit.util"

---@type fun(handler: function, event: string?)
local attach = rawget(jit, "attach")

-- The JIT often fails once or twice at a place, and then finds a way.
local ENOUGH_FAILURES = 3
-- An outer loop is meant to fail at its inner one, which then takes it in. That is late only after this many.
local ENOUGH_INNER_LOOPS = 7

local CLOSURE = "this closure is made %s, and code that makes one is never compiled; move it out to the top of "
  .. "the file, and pass what it needs as arguments"
local TOO_BIG = "too much code runs between two loops here; split the work over several systems or loops"
local SHORT_LOOP = "a loop here runs a different, small number of times on each visit; write its cases out, "
  .. "or loop once over all the items"
local EMPTY_LOOP = "the loop that ends here mostly has little or nothing to visit, which keeps the one around it "
  .. "from being compiled; use a numeric `for`, or put it inside an `if` that skips an empty table"
local UNSTEADY = "a variable in this loop keeps changing its type; keep it a number, or a table, throughout"

---By the start of LuaJIT's reason. Its other reasons pass by themselves, or are not a script's to mend.
local ADVICE = {
  ["NYI: bytecode FNEW"] = CLOSURE,
  ["NYI: bytecode UCLO"] = "a closure elsewhere in this function uses its locals, which keeps all of it from "
    .. "being compiled; move the closure out",
  ["NYI: bytecode VARG"] = "`...` is not compiled inside a loop; copy it into locals first, or name the parameters",
  ["NYI: bytecode"] = "this statement is never compiled; move it out of the code that runs most",
  ["NYI: unsupported variant"] = "this library call is not compiled with these arguments; move it out of the "
    .. "loop, or write it as plain Lua",
  ["NYI: mixed sparse/dense"] = "this table has some whole-number keys in a row and others far apart; use a "
    .. "list without holes, a grid, or text keys",
  ["NYI: register coalescing"] = TOO_BIG,
  ["NYI: PHI shuffling"] = TOO_BIG,
  ["trace too long"] = TOO_BIG,
  ["too many"] = TOO_BIG,
  ["machine code too long"] = TOO_BIG,
  ["trace too deep"] = "calls nest too deeply here; use a loop in place of recursion, or fewer locals",
  ["call unroll limit"] = "this recursion is not compiled; use a loop with a list of pending work",
  ["loop unroll limit"] = SHORT_LOOP,
  ["inner loop"] = EMPTY_LOOP,
  ["persistent type instability"] = UNSTEADY,
}

---@class kernel.Obstacle: kernel.Site
---@field last_line integer That of a closure's `end`, or else `line`.
---@field first_line integer That of the function around it.
---@field reason string
---@field advice string

local obstacles = {}

---@type any, any The sampler's flags, and LuaJIT's names for things.
local flags, names
---@type string Where the trace that is being recorded starts.
local origin
---@type boolean Whether that is a script's loop.
local is_from_loop
---@type table<string, { failures: integer, [integer]: kernel.Obstacle }> By origin, until it compiles.
local failed = {}

---@param code any
---@param detail any
---@return string reason, string? advice
local function explain(code, detail)
  local reason = type(code) == "number" and names.traceerr[code] or ""
  if reason:find("bytecode", 1, true) then
    detail = names.bcnames:sub(detail * 6 + 1, detail * 6 + 6):match "%S+"
  elseif type(detail) == "function" then
    detail = names.ffnames[util.funcinfo(detail).ffid]
  end
  reason = string.format(reason, detail or 0)
  local best = ""
  for start in next, ADVICE do
    best = #start > #best and reason:sub(1, #start) == start and start or best
  end
  return reason, ADVICE[best]
end

local function note_failure(fn, position, code, detail)
  local reason, advice = explain(code, detail)
  local site = errors.site_of(fn)
  -- A closure of the kernel's own is nothing that a script could move.
  local frame = site and { line = util.funcinfo(fn, position).currentline, fn = fn }
    or not reason:find("bytecode", 1, true) and errors.frames(1)[1]
  if not (advice and frame) or advice == EMPTY_LOOP and not (is_from_loop and site) then
    return
  end
  site = errors.site_of(frame.fn) --[[@as kernel.Site]]
  local line = frame.line
  if advice == CLOSURE then
    -- LuaJIT puts a closure on the line of its `end`.
    line = util.funcinfo(util.funck(fn, -1 - select(5, bytecode.decode(fn, position)))).linedefined
    advice = CLOSURE:format(running.entity() ~= 0 and "once per entity" or "anew each time")
  end
  local attempts = failed[origin] or { failures = 0 }
  failed[origin], attempts.failures =
    attempts, attempts.failures + (advice == EMPTY_LOOP and ENOUGH_FAILURES / ENOUGH_INNER_LOOPS or 1)
  attempts[reason:find("bytecode", 1, true) and 1 or 2] = {
    source = site.source,
    line = line,
    last_line = frame.line,
    first_line = site.line,
    reason = reason,
    advice = advice,
  }
end

local function on_trace(event, trace, fn, position, a, b)
  flags.is_compiling = event == "start" and 1 or 0
  if event == "start" then
    origin = a and ("%d/%d"):format(a, b) or string.format("%p:%d", util.funcinfo(fn).proto or fn, position)
    is_from_loop = not a and position > 0 and errors.site_of(fn) ~= nil
  elseif event == "abort" then
    note_failure(fn, position, a, b)
  elseif event == "stop" and failed[origin] and util.traceinfo(trace).linktype ~= "interpreter" then
    failed[origin].failures = 0
  end
end

---@param sampler_flags any
---@param jit_names string The source of LuaJIT's module `jit.vmdef`.
function obstacles.watch(sampler_flags, jit_names)
  flags, names = sampler_flags, assert(load(jit_names, "=[kernel]/vmdef"))()
  attach(on_trace, "trace")
end

function obstacles.unwatch()
  attach(on_trace)
  failed = {}
end

---One for each line.
---@return kernel.Obstacle[]
function obstacles.list()
  local by_line, makes_closure, found = {}, {}, {}
  for _, attempts in next, failed do
    -- A bytecode that is not compiled fails every time.
    for _, obstacle in next, { attempts[1], attempts.failures >= ENOUGH_FAILURES and attempts[2] or nil } do
      local line, is_closure = obstacle.source .. ":" .. obstacle.line, obstacle.reason:find "FNEW"
      by_line[line] = is_closure and obstacle or by_line[line] or obstacle
      if is_closure then
        makes_closure[obstacle.source .. ":" .. obstacle.first_line] = true
      end
    end
  end
  for _, obstacle in next, by_line do
    if not (obstacle.reason:find "UCLO" and makes_closure[obstacle.source .. ":" .. obstacle.first_line]) then
      found[#found + 1] = obstacle
    end
  end
  return found
end

return obstacles

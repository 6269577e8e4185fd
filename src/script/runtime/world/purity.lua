-- Tells from a function's bytecode whether it can touch anything but the views that it is given, and whether it loops.
-- Nothing that can change is trusted unchecked: a local or a table that `pre` fills may hold another entity's view by then.

local bytecode = require "bytecode"
local frozen = require "frozen"
local modules = require "modules"
local sandbox = require "sandbox"
local scratch = require "scratch"
local util = require "jit.util"

local decode = bytecode.decode

-- The instructions that assign an outer local, or make or fill a table or a closure: the ways in which a view
-- could leave the function.
local LEAKS = "KCDATA USETV USETS USETN USETP FNEW TNEW TDUP GSET TSETV TSETB TSETM TSETR VARG"

---@type table<string, boolean>
local leaks = {}
for name in string.gmatch(LEAKS, "%w+") do
  leaks[name] = true
end

---@type table<function, boolean>
local harmless = { [type] = true }
for _, library in ipairs { "math", "bit" } do
  for name, member in next, frozen.raw(sandbox.globals[library]) do
    harmless[member] = not name:find "^random"
  end
end

local DELEGATING = { call = true, command = true, try = true }

local TABLE_KINDS = { any = true, list = true, map = true, record = true }
-- Stands for the table in a state field.
local WRITABLE = {}

-- Past this many tables and functions, the worst is assumed.
local MOST_VALUES = 2000

---@alias kernel.Assumption { holder: table, key: string, value: any } An entry of a writable table.

---@class kernel.Findings
---@field is_pure boolean It can only read and assign its views' fields.
---@field has_loops boolean It, or a script's function that it may call, loops or makes a closure.
---@field has_branches boolean
---@field delegates boolean It may have the world run a handler, a command or a trial.
---@field writes table<string, boolean> The names of the fields that it may assign.
---@field assumptions kernel.Assumption[] It is pure only while these hold.
---@field members table[] For each view, the functions and writable tables that it hands out, by name.
---@field queue any[] The tables and functions that it can reach.
---@field seen table<any, boolean>

---@param findings kernel.Findings
---@param value any
local function reach(findings, value)
  local kind = type(value)
  if kind == "cdata" or kind == "thread" or scratch.tables[value] then
    findings.is_pure = false
  elseif (kind == "table" or kind == "function") and not (findings.seen[value] or harmless[value]) then
    findings.seen[value], findings.queue[#findings.queue + 1] = true, value
  end
end

---What the instruction at `at` loads: of `tm.dt`, `util.clamp` or `RULES.wolf.speed`, only that member.
---@param findings kernel.Findings
---@param fn function
---@param at integer
---@param value any
---@return any
local function narrowed(findings, fn, at, value)
  local _, register = decode(fn, at)
  local name, a, b, c = decode(fn, at + 1)
  if not (name == "TGETS" and a == register and b == register and type(value) == "table") then
    return value
  end
  local key = util.funck(fn, -c - 1)
  local member = rawget(frozen.raw(value), key)
  if not frozen.guts(value) then
    if member == nil then
      return value
    end
    table.insert(findings.assumptions, { holder = value, key = key, value = member })
  end
  return (narrowed(findings, fn, at + 1, member))
end

---@param findings kernel.Findings
---@param fn function
---@param at integer
---@param source string
---@param may_be_view table<integer, boolean> By register, over all instructions so far.
local function examine_instruction(findings, fn, at, source, may_be_view)
  local name, a, b, c, d = decode(fn, at)
  local is_pure = name ~= nil and not leaks[name]
  if name == "UGET" then
    local local_name, value = debug.getupvalue(fn, d + 1)
    is_pure = not modules.assigned_locals[source][local_name]
    reach(findings, narrowed(findings, fn, at, value))
  elseif name == "GGET" then
    reach(findings, narrowed(findings, fn, at, sandbox.globals[util.funck(fn, -d - 1)]))
  elseif name == "TSETS" then
    findings.writes[util.funck(fn, -c - 1)] = true
  elseif name == "TGETS" or name == "TGETV" then
    findings.delegates = findings.delegates or name == "TGETS" and DELEGATING[util.funck(fn, -c - 1)] or false
    for _, members in ipairs(findings.members) do
      reach(findings, name == "TGETV" and members or members[util.funck(fn, -c - 1)])
    end
  elseif name == "ISEQV" or name == "ISNEV" then
    -- Views of one entity are equal; their rows are not.
    is_pure = #findings.members < 2 or not (may_be_view[a] and may_be_view[d])
  elseif name == "JMP" then
    findings.has_branches = true
  elseif name == "MOV" or name == "ISTC" or name == "ISFC" then
    may_be_view[a] = may_be_view[a] or may_be_view[d]
  elseif name == "CALL" or name == "CALLM" then
    for result = a, a + b - 2 do
      may_be_view[result] = true
    end
  elseif name and (name:find "FORL$" or name:find "ITERL$" or name:find "LOOP$" or name == "FNEW") then
    findings.has_loops = true
  end
  findings.is_pure = findings.is_pure and is_pure
end

---@param findings kernel.Findings
---@param value table|function
local function examine_value(findings, value)
  if type(value) == "table" then
    findings.is_pure = findings.is_pure and frozen.guts(value) ~= nil
    for key, item in next, frozen.raw(value) do
      reach(findings, key)
      reach(findings, item)
    end
    return
  end
  local info = util.funcinfo(value)
  if info.bytecodes and info.source:sub(1, 1) == "@" then
    local may_be_view = {}
    for parameter = 0, info.params - 1 do
      may_be_view[parameter] = true
    end
    for at = 1, info.bytecodes - 1 do
      examine_instruction(findings, value, at, info.source, may_be_view)
    end
  else
    findings.is_pure = false
  end
end

---@param declared kernel.Type
---@return boolean
local function may_be_table(declared)
  return TABLE_KINDS[declared.kind] or declared.item ~= nil and may_be_table(declared.item)
end

---@param component kernel.Component
---@return table
local function members_of(component)
  local members = {}
  for name, method in next, component.methods do
    members[name] = method
  end
  for name, declared in next, component.state do
    members[name] = may_be_table(declared) and WRITABLE or nil
  end
  return frozen.wrap(members, component.name)
end

local purity = {}

---@param fn function
---@param viewed kernel.Component[] The components whose views it is given.
---@return kernel.Findings
function purity.examine(fn, viewed)
  local findings = {
    is_pure = true,
    has_loops = false,
    has_branches = false,
    delegates = false,
    writes = {},
    assumptions = {},
    members = {},
    queue = {},
    seen = {},
  }
  for position, component in ipairs(viewed) do
    findings.members[position] = members_of(component)
  end
  reach(findings, fn)
  for position, value in ipairs(findings.queue) do
    if position > MOST_VALUES then
      findings.is_pure, findings.has_loops = false, true
      break
    end
    examine_value(findings, value)
  end
  return findings
end

return purity

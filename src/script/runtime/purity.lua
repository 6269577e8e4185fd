-- Tells from a function's bytecode whether it can touch anything but the views that it is given.

local frozen = require "frozen"
local hidden = require "hidden"
local sandbox = require "sandbox"
local util = require "jit.util"

local band, rshift = bit.band, bit.rshift

-- LuaJIT's instructions in their order, which a test pins. A minus marks those that assign an outer local, or
-- make or fill a table or a closure: the ways in which a view could leave the function.
local INSTRUCTIONS = [[
  ISLT ISGE ISLE ISGT ISEQV ISNEV ISEQS ISNES ISEQN ISNEN ISEQP ISNEP ISTC ISFC IST ISF ISTYPE ISNUM MOV NOT UNM LEN
  ADDVN SUBVN MULVN DIVVN MODVN ADDNV SUBNV MULNV DIVNV MODNV ADDVV SUBVV MULVV DIVVV MODVV POW CAT
  KSTR -KCDATA KSHORT KNUM KPRI KNIL UGET -USETV -USETS -USETN -USETP UCLO -FNEW -TNEW -TDUP GGET -GSET
  TGETV TGETS TGETB TGETR -TSETV TSETS -TSETB -TSETM -TSETR CALLM CALL CALLMT CALLT ITERC ITERN -VARG ISNEXT
  RETM RET RET0 RET1 FORI JFORI FORL IFORL JFORL ITERL IITERL JITERL LOOP ILOOP JLOOP JMP]]

---@type (string|false)[] The name of each allowed instruction, at one past its number.
local allowed = {}
for minus, name in string.gmatch(INSTRUCTIONS, "(%-?)(%w+)") do
  allowed[#allowed + 1] = minus == "" and name
end

---@type table<function, boolean>
local harmless = { [type] = true, [ipairs] = true, [sandbox.globals.pairs] = true }
for _, library in ipairs { "math", "bit" } do
  for name, member in next, frozen.raw(sandbox.globals[library]) do
    harmless[member] = not name:find "^random"
  end
end

local purity = {}

---@class kernel.Inquiry
---@field seen table<any, boolean>
---@field methods table<string, function>[] Those of each view.
---@field writes table<string, boolean> The names of the fields that may be assigned.

local is_pure

---Whether nothing that can be reached from `value` has an effect.
---@param value any
---@param inquiry kernel.Inquiry
---@return boolean
local function is_inert(value, inquiry)
  local kind = type(value)
  if kind == "function" then
    return harmless[value] or is_pure(value, inquiry)
  elseif kind ~= "table" then
    return kind ~= "cdata" and kind ~= "thread"
  elseif inquiry.seen[value] then
    return true
  elseif hidden.scratch[value] or debug.getmetatable(value) and not frozen.guts(value) then
    return false
  end
  inquiry.seen[value] = true
  for key, item in next, frozen.raw(value) do
    if not (is_inert(key, inquiry) and is_inert(item, inquiry)) then
      return false
    end
  end
  return true
end

---@param fn function
---@param at integer
---@return string|false|nil name, integer a, integer b, integer c, integer d
local function decode(fn, at)
  local word = util.funcbc(fn, at) or 0xff
  local a, b, c = band(rshift(word, 8), 0xff), rshift(word, 24), band(rshift(word, 16), 0xff)
  return allowed[band(word, 0xff) + 1], a, b, c, rshift(word, 16)
end

---What the instruction at `at` loads: of `tm.dt` or `math.floor`, only that member.
---@param fn function
---@param at integer
---@param value any
---@return any
local function narrowed(fn, at, value)
  local _, register = decode(fn, at)
  local name, a, b, c = decode(fn, at + 1)
  if name == "TGETS" and a == register and b == register and frozen.guts(value) then
    return rawget(frozen.raw(value), util.funck(fn, -c - 1))
  end
  return value
end

---@param fn function
---@param at integer
---@param info { params: integer }
---@param inquiry kernel.Inquiry
---@return boolean
local function is_pure_instruction(fn, at, info, inquiry)
  local name, a, b, c, d = decode(fn, at)
  if name == "UGET" then
    return is_inert(narrowed(fn, at, (select(2, debug.getupvalue(fn, d + 1)))), inquiry)
  elseif name == "GGET" then
    return is_inert(narrowed(fn, at, sandbox.globals[util.funck(fn, -d - 1)]), inquiry)
  elseif name == "TSETS" then
    inquiry.writes[util.funck(fn, -c - 1)] = true
    return b < info.params
  elseif name == "TGETS" or name == "TGETV" then
    for _, methods in ipairs(inquiry.methods) do
      if not is_inert(name == "TGETV" and methods or methods[util.funck(fn, -c - 1)], inquiry) then
        return false
      end
    end
  elseif name == "ISEQV" or name == "ISNEV" then
    -- Views of one entity are equal; their rows are not.
    return a >= info.params or d >= info.params
  end
  return not not name
end

---@param fn function
---@param inquiry kernel.Inquiry
---@return boolean
function is_pure(fn, inquiry)
  if inquiry.seen[fn] then
    return true
  end
  inquiry.seen[fn] = true
  local info = util.funcinfo(fn)
  if not info.bytecodes or info.source:sub(1, 1) ~= "@" then
    return false
  end
  for at = 1, info.bytecodes - 1 do
    if not is_pure_instruction(fn, at, info, inquiry) then
      return false
    end
  end
  return true
end

---The names that `fn` may assign on its views, or nil if it may do more than read and assign their fields.
---@param fn function
---@param methods table<string, function>[]
---@return table<string, boolean>?
function purity.examine(fn, methods)
  local inquiry = { seen = {}, methods = methods, writes = {} }
  return is_pure(fn, inquiry) and inquiry.writes or nil
end

return purity

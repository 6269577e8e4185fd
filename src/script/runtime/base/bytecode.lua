-- Reads the bytecode of scripts' functions.

local util = require "jit.util"

local band, rshift = bit.band, bit.rshift

-- LuaJIT's instructions, in the order of their numbers.
local INSTRUCTIONS = [[
  ISLT ISGE ISLE ISGT ISEQV ISNEV ISEQS ISNES ISEQN ISNEN ISEQP ISNEP ISTC ISFC IST ISF ISTYPE ISNUM MOV NOT UNM LEN
  ADDVN SUBVN MULVN DIVVN MODVN ADDNV SUBNV MULNV DIVNV MODNV ADDVV SUBVV MULVV DIVVV MODVV POW CAT
  KSTR KCDATA KSHORT KNUM KPRI KNIL UGET USETV USETS USETN USETP UCLO FNEW TNEW TDUP GGET GSET
  TGETV TGETS TGETB TGETR TSETV TSETS TSETB TSETM TSETR CALLM CALL CALLMT CALLT ITERC ITERN VARG ISNEXT
  RETM RET RET0 RET1 FORI JFORI FORL IFORL JFORL ITERL IITERL JITERL LOOP ILOOP JLOOP JMP]]

---@type string[] Each instruction's name, at one past its number.
local names = {}
for name in string.gmatch(INSTRUCTIONS, "%w+") do
  names[#names + 1] = name
end

local bytecode = {}

---@param fn any A function, or the prototype of one.
---@param at integer
---@return string? name, integer a, integer b, integer c, integer d
function bytecode.decode(fn, at)
  local word = util.funcbc(fn, at) or 0xff
  local a, b, c = band(rshift(word, 8), 0xff), rshift(word, 24), band(rshift(word, 16), 0xff)
  return names[band(word, 0xff) + 1], a, b, c, rshift(word, 16)
end

---Visits each instruction of the function, and of those that are defined inside it.
---@param fn any As for `decode`.
---@param visit fun(fn: any, at: integer)
function bytecode.walk(fn, visit)
  local info = util.funcinfo(fn)
  for at = 1, info.bytecodes - 1 do
    visit(fn, at)
  end
  for position = 1, info.children and info.gcconsts or 0 do
    local constant = util.funck(fn, -position)
    if type(constant) == "proto" then
      bytecode.walk(constant, visit)
    end
  end
end

return bytecode

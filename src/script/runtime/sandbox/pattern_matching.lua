-- Matches patterns in Lua, where the time limit can stop it, with the results and errors of the native functions.

local syntax = require "pattern_syntax"

local byte, sub = string.byte, string.sub
local native_find, native_match, native_gmatch = string.find, string.match, string.gmatch
local concat, modf, tobit = table.concat, math.modf, bit.tobit
local error, tonumber, type, unpack = error, tonumber, type, unpack

-- LuaJIT's own limit.
local MAX_DEPTH = 200

local ONE, OPTIONAL, STAR, PLUS, LAZY, MARK, BALANCE, FRONTIER, REPEAT, END, FAULT = unpack(syntax.KINDS)

local matching = {}

---Matches the items from `index` on at position `at`, and notes the captures' bounds in `marks`.
---@param pattern Pattern
---@param subject string
---@param marks integer[]
---@return integer|string|nil result The position after the match, or an error's message.
local function attempt(pattern, index, subject, at, marks, depth)
  local length = #subject
  while depth <= MAX_DEPTH do
    local item = pattern[index]
    if not item then
      return at
    end
    local kind, set = item.kind, item.set
    index = index + 1
    if kind == ONE or kind == PLUS then
      if at > length or not set[byte(subject, at)] then
        return nil
      end
      at = at + 1
    end
    if kind == MARK then
      marks[item.slot], depth = at, depth + 1
    elseif kind == STAR or kind == PLUS or (kind == LAZY and item.decided) then
      local last = at
      while last <= length and set[byte(subject, last)] do
        last = last + 1
      end
      depth = depth + 1
      for rest = last, item.decided and last + 1 or at + 1, -1 do
        local result = attempt(pattern, index, subject, rest, marks, depth)
        if result then
          return result
        end
      end
      at = item.decided and last or at
    elseif kind == LAZY then
      depth = depth + 1
      while at <= length and set[byte(subject, at)] do
        local result = attempt(pattern, index, subject, at, marks, depth)
        if result then
          return result
        end
        at = at + 1
      end
    elseif kind == OPTIONAL then
      local result = at <= length
        and set[byte(subject, at)]
        and attempt(pattern, index, subject, at + 1, marks, depth + 1)
      if result then
        return result
      end
    elseif kind == BALANCE then
      local open = byte(subject, at) == item.open and 1 or 0
      if open == 0 then
        return nil
      end
      while open > 0 do
        at = at + 1
        if at > length then
          return nil
        end
        local code = byte(subject, at)
        open = open + (code == item.close and -1 or code == item.open and 1 or 0)
      end
      at = at + 1
    elseif kind == FRONTIER then
      if set[at > 1 and byte(subject, at - 1) or 0] or not set[byte(subject, at) or 0] then
        return nil
      end
    elseif kind == REPEAT then
      local text = sub(subject, marks[item.slot], marks[item.slot + 1] - 1)
      if sub(subject, at, at + #text - 1) ~= text then
        return nil
      end
      at = at + #text
    elseif kind == FAULT or (kind == END and at <= length) then
      return item.fault
    end
  end
  return "pattern too complex"
end

---The first match from position `from` on. Its bounds go to `marks[-1]` and `marks[0]`, as capture 0.
---@param pattern Pattern
---@param subject string
---@param marks integer[]
local function search(pattern, subject, from, marks)
  local first = pattern.first
  for at = from, pattern.anchored and from or #subject + 1 do
    if not first or first[byte(subject, at)] then
      local result = attempt(pattern, 1, subject, at, marks, 1)
      if type(result) == "string" then
        error(result, 3)
      elseif result then
        marks[-1], marks[0] = at, result
        return true
      end
    end
  end
  return false
end

---@param pattern Pattern
---@param level integer How far up the stack an error belongs.
---@return string|integer
local function capture(pattern, subject, marks, index, level)
  local kind = pattern.captures[index]
  if kind == "position" then
    return marks[2 * index - 1]
  elseif kind == "open" or (not kind and index > 1) then
    error(kind and "unfinished capture" or "invalid capture index", level)
  end
  index = kind and index or 0
  return sub(subject, marks[2 * index - 1], marks[2 * index] - 1)
end

---A list of every capture or, if there are none, of the whole match.
---@param pattern Pattern
local function all_captures(pattern, subject, marks)
  local list = { capture(pattern, subject, marks, 1, 4) }
  for index = 2, #pattern.captures do
    list[index] = capture(pattern, subject, marks, index, 4)
  end
  return list
end

function matching.plain_find(subject, text, init)
  local lead = sub(text, 1, 16)
  local at = native_find(subject, lead, init, true)
  while at and sub(subject, at, at + #text - 1) ~= text do
    at = native_find(subject, lead, at + 1, true)
  end
  if at then
    return at, at + #text - 1
  end
  return nil
end

---@param pattern Pattern
function matching.find(pattern, subject, init, with_bounds)
  local from, marks = native_match(subject, "()", init), {}
  if not (from and search(pattern, subject, from, marks)) then
    return nil
  elseif not with_bounds then
    return unpack(all_captures(pattern, subject, marks))
  end
  return marks[-1], marks[0] - 1, unpack(pattern.captures[1] and all_captures(pattern, subject, marks) or {})
end

---@param pattern Pattern
function matching.gmatch(pattern, subject)
  local from, marks = 1, {}
  return function()
    if search(pattern, subject, from, marks) then
      from = marks[0] > marks[-1] and marks[0] or marks[0] + 1
      return unpack(all_captures(pattern, subject, marks))
    end
  end
end

---A replacement text as a list of literal texts and capture numbers.
---@param text string
local function split_replacement(text)
  local pieces = {}
  for literal, escape, code in native_gmatch(text, "([^%%]*)(%%?)(.?)") do
    pieces[#pieces + 1] = literal ~= "" and literal or nil
    pieces[#pieces + 1] = escape ~= "" and (tonumber(code) or code == "" and "\0" or code) or nil
  end
  return pieces
end

---@param pattern Pattern
function matching.gsub(pattern, subject, replacement, most)
  local pieces = type(replacement) == "string" and split_replacement(replacement)
  local out, marks, count, copied, from = {}, {}, 0, 1, 1
  local whole = most and modf(assert(tonumber(most)))
  most = whole and tobit(whole) or #subject + 1
  while count < most and search(pattern, subject, from, marks) do
    count = count + 1
    out[#out + 1] = sub(subject, copied, marks[-1] - 1)
    if pieces then
      for index = 1, #pieces do
        local piece = pieces[index]
        out[#out + 1] = type(piece) == "string" and piece or capture(pattern, subject, marks, piece, 3)
      end
    else
      local value
      if type(replacement) == "table" then
        value = replacement[capture(pattern, subject, marks, 1, 3)]
      else
        value = replacement(unpack(all_captures(pattern, subject, marks)))
      end
      if value and type(value) ~= "string" and type(value) ~= "number" then
        error("invalid replacement value (a " .. type(value) .. ")", 2)
      end
      out[#out + 1] = value or sub(subject, marks[-1], marks[0] - 1)
    end
    copied, from = marks[0], marks[0] > marks[-1] and marks[0] or marks[0] + 1
    if pattern.anchored then
      break
    end
  end
  out[#out + 1] = sub(subject, copied)
  return concat(out), count
end

return matching

-- `string.find`, `match`, `gmatch` and `gsub` that the time limit can stop.
--
-- The native functions run in C, where no hook fires. A call goes to them when its worst case is short, and is
-- otherwise matched here, with the same results and errors. Tail calls keep errors on the script's line.

local byte, char, sub = string.byte, string.char, string.sub
local native_find, native_match = string.find, string.match
local native_gmatch, native_gsub = string.gmatch, string.gsub
local concat, modf, tobit = table.concat, math.modf, bit.tobit
local error, tonumber, tostring, type, unpack = error, tonumber, tostring, type, unpack

-- The most steps that one native call may take: a few tenths of a second.
local BUDGET = 1e8
local CACHE_ENTRIES, CACHE_KEY_LENGTH = 256, 256
-- LuaJIT's own limits.
local MAX_CAPTURES, MAX_DEPTH = 32, 200

local ONE, OPTIONAL, STAR, PLUS, LAZY, MARK, BALANCE, FRONTIER, REPEAT, END, FAULT =
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
local QUANTIFIERS = { ["?"] = OPTIONAL, ["*"] = STAR, ["+"] = PLUS, ["-"] = LAZY }

---Remembers what `make` returns for short keys, and forgets everything when it is full.
---@generic T
---@param make fun(key: string): T
---@return fun(key: string): T
local function cached(make)
  local known, count = {}, 0
  return function(key)
    local value = known[key]
    if value then
      return value
    end
    value = make(key)
    if #key <= CACHE_KEY_LENGTH then
      if count == CACHE_ENTRIES then
        known, count = {}, 0
      end
      known[key], count = value, count + 1
    end
    return value
  end
end

---The bytes that a class such as `x`, `%a` or `[^,]` matches, as keys.
local set_of = cached(function(class)
  if #class == 1 and class ~= "." then
    return { [byte(class)] = true }
  end
  local set, anchored = {}, "^" .. class
  for code = 0, 255 do
    set[code] = native_find(char(code), anchored) ~= nil
  end
  return set
end)

---The class at position `at`, or nil and what is wrong with it.
---@param text string
---@param at integer
---@return string?, string?
local function class_at(text, at)
  local first = sub(text, at, at)
  if first == "%" and at == #text then
    return nil, "malformed pattern (ends with '%')"
  elseif first ~= "[" then
    return first == "%" and sub(text, at, at + 1) or first
  end
  local last = sub(text, at + 1, at + 1) == "^" and at + 2 or at + 1
  repeat
    if last > #text then
      return nil, "malformed pattern (missing ']')"
    end
    last = last + (sub(text, last, last) == "%" and 2 or 1)
  until sub(text, last, last) == "]"
  return sub(text, at, last)
end

---@class PatternItem
---@field kind integer
---@field size integer Its length in the pattern, which also bounds the cost of testing one byte.
---@field set table<integer, boolean> For the kinds that test a byte.
---@field open? integer
---@field close? integer
---@field slot? integer Where a capture's start or end is kept: 2n - 1 and 2n for capture n.
---@field fault? string A mistake is raised only if matching reaches it.
---@field decided? boolean No byte that it repeats can start the rest, so only one length can match.

---@class Pattern
---@field [integer] PatternItem
---@field captures ("open"|"text"|"position")[]
---@field anchored boolean
---@field plain boolean
---@field first? table<integer, boolean> The bytes that a match can start with, if it needs one.
---@field proven integer The longest subject that is known to be within the budget.

---@param text string
---@param at integer
---@param captures string[]
---@return PatternItem
local function item_at(text, at, captures)
  local first, pair = sub(text, at, at), sub(text, at, at + 1)
  local class, fault
  if first == "(" then
    captures[#captures + 1] = pair == "()" and "position" or "open"
    if #captures <= MAX_CAPTURES then
      return { kind = MARK, size = pair == "()" and 2 or 1, slot = 2 * #captures - 1 }
    end
    fault = "too many captures"
  elseif first == ")" then
    for index = #captures, 1, -1 do
      if captures[index] == "open" then
        captures[index] = "text"
        return { kind = MARK, size = 1, slot = 2 * index }
      end
    end
    fault = "invalid pattern capture"
  elseif pair == "$" then
    return { kind = END, size = 1, set = {} }
  elseif pair == "%b" then
    if at + 3 <= #text then
      return { kind = BALANCE, size = 4, open = byte(text, at + 2), close = byte(text, at + 3) }
    end
    fault = "unbalanced pattern"
  elseif pair == "%f" then
    fault = "missing '[' after '%f' in pattern"
    if sub(text, at + 2, at + 2) == "[" then
      class, fault = class_at(text, at + 2)
    end
    if class then
      return { kind = FRONTIER, size = 2 + #class, set = set_of(class) }
    end
  elseif native_find(pair, "^%%%d") then
    local index = tonumber(sub(pair, 2))
    if captures[index] == "text" then
      return { kind = REPEAT, size = 2, slot = 2 * index - 1 }
    elseif captures[index] == "position" then
      return { kind = ONE, size = 2, set = {} }
    end
    fault = "invalid capture index"
  else
    class, fault = class_at(text, at)
    if class then
      local kind = QUANTIFIERS[sub(text, at + #class, at + #class)]
      return { kind = kind or ONE, size = kind and #class + 1 or #class, set = set_of(class) }
    end
  end
  return { kind = FAULT, size = #text, fault = fault }
end

---@param a table<integer, boolean>
---@param b table<integer, boolean>
local function disjoint(a, b)
  for code = 0, 255 do
    if a[code] and b[code] then
      return false
    end
  end
  return true
end

---@type fun(text: string): Pattern
local compile = cached(function(text)
  local plain, anchored = not native_find(text, "[%^$*+?.(%[%%-]"), sub(text, 1, 1) == "^"
  local pattern = { captures = {}, anchored = anchored, plain = plain, proven = -1 }
  text = native_match(text, "^%Z*")
  local at = anchored and 2 or 1
  while at <= #text do
    pattern[#pattern + 1] = item_at(text, at, pattern.captures)
    at = at + pattern[#pattern].size
  end
  local following
  for index = #pattern, 1, -1 do
    local item = pattern[index]
    local kind = item.kind
    item.decided = kind >= OPTIONAL
      and kind <= LAZY
      and following ~= nil
      and disjoint(item.set, following.set)
    if kind ~= MARK then
      following = (kind == ONE or kind == PLUS or kind == END) and item or nil
    end
  end
  pattern.first = following and following.kind ~= END and following.set or nil
  return pattern
end)

---Whether the native matcher is sure to get through a whole subject of this length within the budget.
---@param pattern Pattern
---@param length integer
local function is_short(pattern, length)
  if length <= pattern.proven then
    return true
  end
  -- For the items from here on: the most steps that one attempt spends on bytes that it does not end up
  -- consuming, and whether it cannot fail.
  local wasted, certain, size, places = 1, true, 1, length + 1
  for index = #pattern, 1, -1 do
    local item = pattern[index]
    local kind = item.kind
    size = size + item.size
    local tries = kind == OPTIONAL and 2 or places
    if kind == BALANCE or kind == REPEAT then
      wasted = wasted + places
    elseif kind < OPTIONAL or kind > LAZY or certain then
      wasted = wasted + item.size
    elseif item.decided then
      wasted = wasted + tries * size
    else
      wasted = tries * (wasted + item.size)
    end
    certain = certain and (kind == MARK or kind == OPTIONAL or kind == STAR or kind == LAZY)
  end
  if wasted * (pattern.anchored and 1 or places) + size * places > BUDGET then
    return false
  end
  pattern.proven = length
  return true
end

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

local function slow_plain_find(subject, text, init)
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
local function slow_find(pattern, subject, init, with_bounds)
  local from, marks = native_match(subject, "()", init), {}
  if not (from and search(pattern, subject, from, marks)) then
    return nil
  elseif not with_bounds then
    return unpack(all_captures(pattern, subject, marks))
  end
  return marks[-1], marks[0] - 1, unpack(pattern.captures[1] and all_captures(pattern, subject, marks) or {})
end

---@param pattern Pattern
local function slow_gmatch(pattern, subject)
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
local function slow_gsub(pattern, subject, replacement, most)
  local pieces = type(replacement) == "string" and split_replacement(replacement)
  local out, marks, count, copied, from = {}, {}, 0, 1, 1
  most = most and tobit(
    (
      modf(tonumber(most) --[[@as number]])
    )
  ) or #subject + 1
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

---The text that a native function would take `value` for, or nil if it would refuse it.
---@return string?
local function as_text(value)
  return type(value) == "string" and value or type(value) == "number" and tostring(value) or nil
end

local function is_optional_number(value)
  return type(value) == "nil" or tonumber(as_text(value) or "") ~= nil
end

-- Bad arguments go to the native functions too, which word the error.
local patterns = {}

function patterns.find(s, p, init, plain)
  local subject, text = as_text(s), as_text(p)
  if subject and text then
    local pattern = not plain and compile(text)
    if pattern and not pattern.plain then
      if not is_short(pattern, #subject) and is_optional_number(init) then
        return slow_find(pattern, subject, init, true)
      end
    elseif #subject * #text > BUDGET and is_optional_number(init) then
      return slow_plain_find(subject, text, init)
    end
  end
  return native_find(s, p, init, plain)
end

function patterns.match(s, p, init)
  local subject, text = as_text(s), as_text(p)
  local pattern = subject and text and compile(text)
  if pattern and not is_short(pattern, #subject) and is_optional_number(init) then
    return slow_find(pattern, subject, init, false)
  end
  return native_match(s, p, init)
end

function patterns.gmatch(s, p)
  local subject, text = as_text(s), as_text(p)
  -- Here a leading `^` is an ordinary character.
  local pattern = subject and text and compile(sub(text, 1, 1) == "^" and "%" .. text or text)
  if pattern and not is_short(pattern, #subject) then
    return slow_gmatch(pattern, subject)
  end
  return native_gmatch(s, p)
end

function patterns.gsub(s, p, replacement, most)
  local subject, text, filler = as_text(s), as_text(p), as_text(replacement)
  if subject and text and (filler or type(replacement) == "table" or type(replacement) == "function") then
    local pattern = compile(text)
    local short = is_short(pattern, #subject) and (not filler or #subject * #filler <= BUDGET)
    if not short and is_optional_number(most) then
      return slow_gsub(pattern, subject, filler or replacement, most)
    end
  end
  return native_gsub(s, p, replacement, most)
end

return patterns

-- Reads a Lua pattern into a list of items, and bounds the work of matching it.

local byte, char, sub, native_find, native_match =
  string.byte, string.char, string.sub, string.find, string.match

-- The most steps that one native call may take: a few tenths of a second.
local BUDGET = 1e8
local CACHE_ENTRIES, CACHE_KEY_LENGTH = 256, 256
-- LuaJIT's own limit.
local MAX_CAPTURES = 32

local KINDS = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 }
local ONE, OPTIONAL, STAR, PLUS, LAZY, MARK, BALANCE, FRONTIER, REPEAT, END, FAULT = unpack(KINDS)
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

return { BUDGET = BUDGET, KINDS = KINDS, compile = compile, is_short = is_short }

-- `string.find`, `match`, `gmatch` and `gsub` that the time limit can stop.
--
-- The native functions run in C, where no hook fires. A call goes to them when its worst case is short, and is
-- otherwise matched in Lua. Tail calls keep errors on the script's line.

local matching = require "pattern_matching"
local syntax = require "pattern_syntax"

local sub, native_find, native_match = string.sub, string.find, string.match
local native_gmatch, native_gsub = string.gmatch, string.gsub
local tonumber, tostring, type = tonumber, tostring, type
local compile, is_short, BUDGET = syntax.compile, syntax.is_short, syntax.BUDGET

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
        return matching.find(pattern, subject, init, true)
      end
    elseif #subject * #text > BUDGET and is_optional_number(init) then
      return matching.plain_find(subject, text, init)
    end
  end
  return native_find(s, p, init, plain)
end

function patterns.match(s, p, init)
  local subject, text = as_text(s), as_text(p)
  local pattern = subject and text and compile(text)
  if pattern and not is_short(pattern, #subject) and is_optional_number(init) then
    return matching.find(pattern, subject, init, false)
  end
  return native_match(s, p, init)
end

function patterns.gmatch(s, p)
  local subject, text = as_text(s), as_text(p)
  -- Here a leading `^` is an ordinary character.
  local pattern = subject and text and compile(sub(text, 1, 1) == "^" and "%" .. text or text)
  if pattern and not is_short(pattern, #subject) then
    return matching.gmatch(pattern, subject)
  end
  return native_gmatch(s, p)
end

function patterns.gsub(s, p, replacement, most)
  local subject, text, filler = as_text(s), as_text(p), as_text(replacement)
  if subject and text and (filler or type(replacement) == "table" or type(replacement) == "function") then
    local pattern = compile(text)
    local short = is_short(pattern, #subject) and (not filler or #subject * #filler <= BUDGET)
    if not short and is_optional_number(most) then
      return matching.gsub(pattern, subject, filler or replacement, most)
    end
  end
  return native_gsub(s, p, replacement, most)
end

return patterns

-- Turning values into text without showing an address, and the `string` library that scripts get.

local errors = require "errors"
local host = require "host"
local patterns = require "patterns"
local running = require "running"

local raw_tostring, raw_format, rep, type, select = tostring, string.format, string.rep, type, select
local metatable_of = debug.getmetatable

local text = {}

---@param value any
---@return string
local function to_text(value)
  local kind = type(value)
  if kind == "table" then
    local metatable = metatable_of(value)
    local convert = metatable and rawget(metatable, "__tostring")
    local result = convert and convert(value) or kind
    errors.expect(type(result) == "string", "the result of __tostring", "text", result)
    return result
  elseif kind == "function" or kind == "thread" then
    return kind
  elseif kind == "userdata" then
    return "null"
  end
  -- Every cdata that a script can hold is a number or has a __tostring of the kernel's.
  return raw_tostring(value)
end
text.tostring = to_text

local function plain(value)
  local kind = type(value)
  if kind == "string" or kind == "number" then
    return value
  end
  return to_text(value)
end

local function all_plain(...)
  local count, values = select("#", ...), { ... }
  for index = 1, count do
    values[index] = plain(values[index])
  end
  return unpack(values, 1, count)
end

---@type table<string, boolean> Formats that are known to have no `%p`.
local safe_formats = {}
local safe_count = 0

---@param format any
local function check_format(format)
  errors.expect(type(format) == "string" or type(format) == "number", "a format", "text", format)
  for conversion in string.gmatch(format, "%%[-+ #.%d]*(.?)") do
    if conversion == "p" then
      errors.fail("the format %p would show an address, which differs from run to run")
    end
  end
  safe_count = safe_count + 1
  if safe_count > 1000 then
    safe_formats, safe_count = {}, 0
  end
  safe_formats[format] = true
end

local library = {
  byte = string.byte,
  char = string.char,
  len = string.len,
  lower = string.lower,
  reverse = string.reverse,
  sub = string.sub,
  upper = string.upper,
  find = patterns.find,
  match = patterns.match,
  gmatch = patterns.gmatch,
}
text.library = library

---@param format string
---@return string
function library.format(format, ...)
  if not safe_formats[format] then
    check_format(format)
  end
  local count, a, b, c = select("#", ...), ...
  if count == 1 then
    return raw_format(format, plain(a))
  elseif count == 2 then
    return raw_format(format, plain(a), (plain(b)))
  elseif count == 3 then
    return raw_format(format, plain(a), plain(b), (plain(c)))
  end
  return raw_format(format, all_plain(...))
end

---@param piece string
---@param count integer
---@param separator string?
---@return string
function library.rep(piece, count, separator)
  -- Repeating nothing takes no memory, so no limit would stop the loop in C.
  if piece == "" and (separator or "") == "" then
    return ""
  elseif type(count) == "number" and count >= 2 ^ 31 then
    -- LuaJIT would take the count for a negative one.
    errors.fail "string.rep cannot make text of more than 2 GiB"
  end
  return rep(piece, count, separator)
end

---@param subject string
---@param pattern string
---@param replacement string|table|function
---@param most integer?
---@return string, integer
function library.gsub(subject, pattern, replacement, most)
  if type(replacement) == "string" then
    return patterns.gsub(subject, pattern, replacement, most)
  end
  running.descend("string.gsub")
  return running.ascend(patterns.gsub(subject, pattern, replacement, most))
end

function text.print(...)
  host.print(table.concat({ all_plain(...) }, "\t"))
end

return text

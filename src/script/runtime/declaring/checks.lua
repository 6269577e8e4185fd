-- The quick yes for values that scripts assign, and their copies. The reason for a no comes from Rust.

local errors = require "errors"
local frozen = require "frozen"
local generate = require "generate"
local host = require "host"
local new_table = require "table.new"
local order = require "order"
local unrolled = require "unrolled"

local next, type, metatable_of, guts = next, type, debug.getmetatable, frozen.guts
local NULL, MAX_DEPTH = host.null, host.max_depth

---Stands for a refused value. It is a function because the JIT folds those to constants.
local function BAD() end

local checks = {
  BAD = BAD,
  ---@type table<string|integer, table> The templates by id.
  templates = {},
}

---The entries of a plain or read-only table; nil for any other value.
---@param value any
---@return table?
local function entries_of(value)
  if type(value) ~= "table" then
    return nil
  elseif metatable_of(value) == nil then
    return value
  end
  local metatable = guts(value)
  return metatable and metatable.__index
end
checks.entries_of = entries_of

local copy_any

---@param key any
---@param item any
---@return boolean
local function is_flat_entry(key, item)
  local kind = type(item)
  return type(key) == "string"
    and (kind == "number" and item == item or kind == "string" or kind == "boolean")
end

---A copy of up to four named scalars, as most events carry. It has no loop, so the caller's trace goes on.
---@param entries table
---@return table?
local function copy_flat(entries)
  local a, first = next(entries)
  if not is_flat_entry(a, first) then
    return nil
  end
  local b, second = next(entries, a)
  if not is_flat_entry(b, second) then
    return b == nil and { [a] = first } or nil
  end
  local c, third = next(entries, b)
  if not is_flat_entry(c, third) then
    return c == nil and { [a] = first, [b] = second } or nil
  end
  local d, fourth = next(entries, c)
  if not is_flat_entry(d, fourth) then
    return d == nil and { [a] = first, [b] = second, [c] = third } or nil
  end
  return next(entries, d) == nil and { [a] = first, [b] = second, [c] = third, [d] = fourth } or nil
end

---@param value any
---@param depth integer
---@return any
local function copy_table(value, depth)
  local entries = entries_of(value)
  if not entries or depth >= MAX_DEPTH then
    return BAD
  end
  local copy = copy_flat(entries)
  if copy then
    return copy
  end
  copy = {}
  for key, item in next, entries do
    local kind = type(key)
    item = copy_any(item, depth + 1)
    if item == BAD or kind ~= "string" and kind ~= "number" and kind ~= "boolean" then
      return BAD
    end
    copy[key] = item
  end
  return copy
end

---A copy of plain data, or `BAD`.
---@param value any
---@param depth integer How many tables it lies in.
---@return any
function copy_any(value, depth)
  local kind = type(value)
  if kind == "table" then
    return (copy_table(value, depth))
  elseif kind == "number" and value == value or kind == "string" or kind == "boolean" or kind == "nil" then
    return value
  end
  return kind == "userdata" and NULL or BAD
end
checks.copy_any = copy_any

---Raises the reason why `value` is not of the type.
---@param root string What the value was meant for.
---@param declared kernel.Type
---@param value any
function checks.reject(root, declared, value)
  errors.fail(host.explain(root, declared, value))
end

---@param number number
---@return string
local function literal(number)
  return math.abs(number) == math.huge and (number > 0 and "1/0" or "-1/0") or string.format("%.17g", number)
end
checks.number_literal = literal

local INTEGER = "type(value) == 'number' and value == floor(value) and value >= %s and value <= %s"
local MAX_INTEGER = 2 ^ 53 - 1

---An expression that is true when `value` is of a scalar type; nil for the other types.
---@param declared kernel.Type
---@return string?
function checks.test(declared)
  local kind, low, high = declared.kind, declared.min, declared.max
  if kind == "number" then
    -- NaN fails any comparison, and this one takes one branch where `value == value` takes two.
    local above = "value >= " .. literal(low or -math.huge)
    return "type(value) == 'number' and " .. above .. (high and " and value <= " .. literal(high) or "")
  elseif kind == "int" or kind == "key" then
    low, high = math.max(low or -MAX_INTEGER, -MAX_INTEGER), math.min(high or MAX_INTEGER, MAX_INTEGER)
    return (kind == "key" and "type(value) == 'string' or " or "")
      .. INTEGER:format(literal(low), literal(high))
  elseif kind == "entity" then
    return "value == nil or " .. INTEGER:format(1, "2^46 - 1") .. " and value % 2^24 ~= 0"
  end
  local simple = { bool = "type(value) == 'boolean'", text = "type(value) == 'string'" }
  return simple[kind]
end

---Each of an enum's values, with its position.
---@param declared kernel.Type
---@return table<string|integer, integer>
function checks.positions(declared)
  local positions = {}
  for position, value in ipairs(declared.values) do
    positions[value] = position
  end
  return positions
end

local BODIES = {
  scalar = "if $test then return $value end return BAD",
  choice = "if known[value] ~= nil or $nil_allowed and value == nil then return $value end return BAD",
  any = "return (copy_any(value, $depth))",
  optional = "if value == nil then return nil end return (item(value))",
  list = [[
    local entries = entries_of(value)
    if not entries then return BAD end
    local length, count = #entries, 0
    local copy = new_table(length, 0)
    for index = 1, length do
      local checked = item(entries[index])
      if checked == BAD or checked == nil then return BAD end
      copy[index] = checked
    end
    for _ in next, entries do count = count + 1 end
    return count == length and copy or BAD]],
  map = [[
    local entries = entries_of(value)
    if not entries then return BAD end
    local copy = {}
    for name, entry in next, entries do
      local checked = item(entry)
      if checked == BAD or key(name) == BAD then return BAD end
      copy[name] = checked
    end
    return copy]],
  record = [[
    local entries = entries_of(value)
    if not entries then return BAD end
    if not all(entries, is_key_of, fields) then return BAD end
    local copy, field = { $slots }
    $fields
    return copy]],
}

local RECORD_FIELD = [[
    field = entries[$name]
    if field == nil then field = defaults[$name] end
    if field == nil and $required then return BAD end
    field = fields[$name](field)
    if field == BAD then return BAD end
    copy[$name] = field
]]

---A function that returns a copy of a value of the type, with records' defaults filled in, or else `BAD`.
---@param declared kernel.Type
---@param depth integer? How many tables the value lies in.
---@return fun(value: any): any
function checks.copier(declared, depth)
  depth = depth or 0
  local kind, test = declared.kind, checks.test(declared)
  local values = { test = test, depth = depth, nil_allowed = tostring(kind == "template") }
  -- Adding zero turns -0 into 0, the only one that integers have.
  values.value = kind == "number" and "value" or "type(value) == 'number' and value + 0 or value"
  local names = { BAD = BAD, copy_any = copy_any, entries_of = entries_of, new_table = new_table }
  names.all, names.is_key_of = unrolled.all, unrolled.is_key_of
  if kind == "enum" or kind == "template" then
    kind, names.known = "choice", kind == "enum" and checks.positions(declared) or checks.templates
  elseif kind == "record" then
    local steps, slots = {}, {}
    names.fields, names.defaults = {}, {}
    for name, field in order.pairs(declared.fields) do
      local quoted = string.format("%q", name)
      names.fields[name], names.defaults[name] = checks.copier(field, depth + 1), host.default_of(field)
      steps[#steps + 1] =
        generate.expand(RECORD_FIELD, { name = quoted, required = tostring(not not field.required) })
      slots[#slots + 1] = "[" .. quoted .. "] = false"
    end
    values.fields, values.slots = table.concat(steps), table.concat(slots, ", ")
  end
  names.key = declared.key and checks.copier(declared.key)
  names.item = declared.item and checks.copier(declared.item, kind == "optional" and depth or depth + 1)
  local body = generate.expand(BODIES[test and "scalar" or kind], values)
  return (generate.run("return function(value)\n" .. body .. "\nend", names))
end

return checks

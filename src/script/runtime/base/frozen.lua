-- Read-only tables. Each is an empty proxy, whose hidden metatable holds the data.

local errors = require "errors"
local host = require "host"

local metatable_of, rawget, type = debug.getmetatable, rawget, type

local frozen = {}

-- Marks the kernel's own metatables, for `convert.rs` too. It is a value that no script can get.
local SEAL = host.kernel

---The metatable of a read-only table; nil for any other value.
---@param value any
---@return table?
local function guts(value)
  local metatable = metatable_of(value)
  return metatable and rawget(metatable, "seal") == SEAL and metatable or nil
end
frozen.guts = guts

---The data behind a read-only table, or any other value as it is. Never hand the result to a script.
---@generic T
---@param value T
---@return T
function frozen.raw(value)
  local metatable = guts(value)
  return metatable and metatable.__index or value
end

---@param proxy table
local function refuse(proxy)
  local metatable = metatable_of(proxy)
  errors.fail(metatable.name .. " is read-only", metatable.help)
end

---@param value any
function frozen.check_writable(value)
  if guts(value) then
    refuse(value)
  end
end

local function length(proxy)
  return #metatable_of(proxy).__index
end

local function next_item(proxy, index)
  local item = proxy[index + 1]
  if item ~= nil then
    return index + 1, item
  end
end

local function items(proxy)
  return next_item, proxy, 0
end

---A read-only face for `data`. The tables inside it stay as they are.
---@generic T: table
---@param data T
---@param name string
---@param help string?
---@return T
function frozen.wrap(data, name, help)
  return setmetatable({}, {
    __index = data,
    __newindex = refuse,
    __len = length,
    __ipairs = items,
    __metatable = "read-only",
    seal = SEAL,
    name = name,
    help = help,
  })
end

---Makes plain data read-only all the way down. It takes over `value`.
---@generic T
---@param value T
---@param name string
---@param help string?
---@return T
function frozen.deep(value, name, help)
  if type(value) ~= "table" then
    return value
  end
  for key, item in next, value do
    value[key] = frozen.deep(item, name, help)
  end
  return frozen.wrap(value, name, help)
end

return frozen

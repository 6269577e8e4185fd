-- The `table` library that scripts get. It reads read-only tables and refuses to write them.

local clear = require "table.clear"
local errors = require "errors"
local frozen = require "frozen"
local sort = require "sorting"

local raw, check_writable, select, type = frozen.raw, frozen.check_writable, select, type
local concat, insert, remove, move, raw_unpack = table.concat, table.insert, table.remove, table.move, unpack

local library = { new = require "table.new", pack = table.pack }

---@param list any
---@param what string
local function check_target(list, what)
  if type(list) ~= "table" then
    errors.expect(false, "the table for " .. what, "a table", list)
  end
  check_writable(list)
end

local function ascending(a, b)
  return a < b
end

---@param list any[]
---@param less (fun(a: any, b: any): boolean)?
function library.sort(list, less)
  check_target(list, "table.sort")
  errors.expect(less == nil or type(less) == "function", "the order for table.sort", "a function", less)
  sort(list, less or ascending)
end

---@param list any[]
function library.insert(list, ...)
  check_target(list, "table.insert")
  local first, second = ...
  if select("#", ...) == 1 then
    insert(list, first)
  else
    local fits = type(first) == "number" and first >= 1 and first <= #list + 1
    errors.expect(fits, "the position for table.insert", "from 1 to one past the end", first)
    insert(list, first, second)
  end
end

---@param list any[]
---@param position integer?
---@return any
function library.remove(list, position)
  check_target(list, "table.remove")
  return remove(list, position)
end

---@param list table
function library.clear(list)
  check_target(list, "table.clear")
  clear(list)
end

---@param source any[]
---@param first integer
---@param last integer
---@param to integer
---@param target any[]?
---@return any[]
function library.move(source, first, last, to, target)
  check_target(target or source, "table.move")
  return move(raw(source), first, last, to, target or source)
end

---@param list any[]
---@param separator string?
---@param first integer?
---@param last integer?
---@return string
function library.concat(list, separator, first, last)
  return concat(raw(list), separator, first, last)
end

---@param list any[]
---@param first integer?
---@param last integer?
---@return any ...
function library.unpack(list, first, last)
  return raw_unpack(raw(list), first, last)
end

return library

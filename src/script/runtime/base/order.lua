-- `pairs` and `next` in key order: numbers, then text, then false and true. LuaJIT's own order differs
-- from one process to the next.

local errors = require "errors"
local frozen = require "frozen"
local native = require "native"
local new_table = require "table.new"
local shapes = require "shapes"
local sort = require "sorting"

local raw_next, rawget, type, guts, metatable_of = next, rawget, type, frozen.guts, debug.getmetatable
local signals = native.signals

local RANKS = { number = 1, string = 2, boolean = 3 }
-- So many are sorted faster than they are remembered.
local FEW_KEYS = 4

---@type table<table, any[]> The keys that each table had when it was last walked. A list is never edited.
local known_keys = setmetatable({}, { __mode = "k" })
---@type table<table, { keys: any[], at: integer, tick: number }> Where `next` stands in each table.
local cursors = setmetatable({}, { __mode = "k" })

local order = {}

---@param key any
local function check_key(key)
  if not RANKS[type(key)] then
    errors.fail(
      "a table whose keys are tables, functions or views has no stable order, so it cannot be walked",
      "key it by entity id, number or text, or keep a list beside it"
    )
  end
end

local function key_less(a, b)
  local kind = type(a)
  if kind ~= type(b) then
    return RANKS[kind] < RANKS[type(b)]
  elseif kind == "boolean" then
    return b and not a
  end
  return a < b
end

---@param t table
---@param room integer? How many keys to expect.
---@return any[]
local function sorted_keys(t, room)
  local keys, count = new_table(room or 0, 0), 0
  for key in raw_next, t do
    check_key(key)
    count = count + 1
    keys[count] = key
  end
  sort(keys, key_less)
  return keys
end

---@param t table
---@param count integer How many keys `t` has.
---@return any[]
local function cached_keys(t, count)
  if count <= FEW_KEYS then
    return (sorted_keys(t, count))
  end
  local keys = known_keys[t] --[[@as any]]
  if keys and #keys == count then
    for index = 1, count do
      if rawget(t, keys[index]) == nil then
        keys = nil
        break
      end
    end
    if keys then
      return keys
    end
  end
  keys = sorted_keys(t, count)
  known_keys[t] = keys
  return keys
end

---@param t table
---@return integer count
---@return boolean is_sequence Whether its keys came as 1 to `count`.
local function survey(t)
  local count, is_sequence = 0, true
  for key in raw_next, t do
    count = count + 1
    is_sequence = is_sequence and key == count
  end
  return count, is_sequence
end

---@param walk { [1]: table, [2]: any[]|false, [3]: integer, [4]: integer } Table, keys, count and position.
local function step(walk)
  local index = walk[4] + 1
  if index > walk[3] then
    return nil
  end
  walk[4] = index
  local keys = walk[2]
  local key = index --[[@as any]]
  if keys then
    key = keys[index]
  end
  local value = rawget(walk[1], key)
  if value == nil then
    return step(walk)
  end
  return key, value
end

---A read-only table never changes, so each key's successor is worked out once.
local function frozen_step(proxy, previous)
  local metatable = assert(guts(proxy))
  local data, successors = metatable.__index, metatable.successors
  if not successors then
    local keys = sorted_keys(data)
    -- A table that is not ready yet says so when it is read.
    local _ = keys[1] or data[1]
    successors = {}
    for index = 1, #keys - 1 do
      successors[keys[index]] = keys[index + 1]
    end
    metatable.first, metatable.successors = keys[1], successors
  end
  local key = metatable.first
  if previous ~= nil then
    key = successors[previous]
  end
  if key == nil then
    return nil
  end
  return key, data[key]
end

---@param t table
---@return function, any, any
function order.pairs(t)
  local metatable = metatable_of(t)
  if type(t) ~= "table" then
    errors.expect(false, "the argument of pairs", "a table", t)
  elseif guts(t) then
    return frozen_step, t, nil
  elseif metatable and rawget(metatable, "__pairs") then
    return metatable.__pairs(t)
  end
  local shape = shapes.of(t)
  if shape then
    return shape.step or shapes.teach(shape, sorted_keys(t)), t, nil
  end
  local count, is_sequence = survey(t)
  return step, { t, not is_sequence and cached_keys(t, count), count, 0 }, nil
end

---@param t table
local function first_entry(t)
  local least
  for key in raw_next, t do
    check_key(key)
    if least == nil or key_less(key, least) then
      least = key
    end
  end
  cursors[t] = nil
  if least == nil then
    return nil
  end
  return least, rawget(t, least)
end

---@param t table
---@param previous any
---@return any key, any value
function order.next(t, previous)
  errors.expect(type(t) == "table", "the first argument of next", "a table", t)
  if guts(t) then
    return frozen_step(t, previous)
  elseif previous == nil then
    return first_entry(t)
  end
  local cursor = cursors[t]
  -- A cursor from an earlier tick is not trusted, because a loaded game would not have it.
  if not (cursor and cursor.tick == signals.tick and cursor.keys[cursor.at] == previous) then
    check_key(previous)
    cursor = { keys = cached_keys(t, (survey(t))), at = 0, tick = signals.tick }
    cursors[t] = cursor
    while cursor.at < #cursor.keys and not key_less(previous, cursor.keys[cursor.at + 1]) do
      cursor.at = cursor.at + 1
    end
  end
  for index = cursor.at + 1, #cursor.keys do
    local key = cursor.keys[index]
    local value = rawget(t, key)
    if value ~= nil then
      cursor.at = index
      return key, value
    end
  end
  return nil
end

return order

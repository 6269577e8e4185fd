-- The world's questions about space: their arguments are checked here, and Rust answers them.

local checks = require "checks"
local components = require "components"
local errors = require "errors"
local native = require "native"
local new_table = require "table.new"
local order = require "order"
local queries = require "queries"
local running = require "running"
local unrolled = require "unrolled"

local type, floor, huge, expect = type, math.floor, math.huge, errors.expect
local kernel, refused, entries_of = native.kernel, running.refused, checks.entries_of
local answer, answer_length = native.bind "answer", native.bind "answer_length"
local nearest, within, path = native.bind "nearest", native.bind "within", native.bind "path"
local add_grid, set_cost, cost_at = native.bind "add_grid", native.bind "set_cost", native.bind "cost"

local NO_PATH, REFUSED = -1, -2
local NO_OPTIONS = {}
local PATH_OPTIONS = { adjacent = true, diagonal = true, height = true, max_cost = true, width = true }

local space = {}

---Flags the components whose writes move an entity. Comes before views are defined.
function space.prepare()
  for _, variant in ipairs(components.by_name.Position.variants) do
    variant.is_position = true
    for _, axis in ipairs { "x", "y" } do
      local kind = variant.state[axis] and variant.state[axis].kind
      if kind ~= "number" and kind ~= "int" then
        local message = ("`%s` must keep `%s` as a number in its state"):format(variant.name, axis)
        errors.report(variant.site, message, { help = "world:nearest and world:within read it there" })
      end
    end
  end
end

local function check_point(x, y)
  expect(type(x) == "number" and x == x, "x", "a number", x)
  expect(type(y) == "number" and y == y, "y", "a number", y)
end

local function check_circle(x, y, radius)
  check_point(x, y)
  expect(type(radius) == "number" and radius >= 0, "the radius", "a number from 0 to math.huge", radius)
end

local function check_name(name)
  expect(type(name) == "string", "a grid's name", "text", name)
end

local function is_whole(value, least, most)
  return type(value) == "number" and value >= least and value <= most and floor(value) == value
end

local function check_size(width, height)
  expect(is_whole(width, 1, 2 ^ 53), "the width", "a whole number from 1", width)
  expect(is_whole(height, 1, 2 ^ 53), "the height", "a whole number from 1", height)
end

local function check_cost(cost)
  expect(is_whole(cost, 0, 255), "a cell's cost", "a whole number from 1 to 255, or 0 to block it", cost)
end

local function or_default(value, default)
  if value == nil then
    return default
  end
  return value
end

---@return number[]
local function read_answer()
  local length, numbers = answer_length(kernel), answer(kernel)
  local list = new_table(length, 0)
  for position = 1, length do
    list[position] = numbers[position - 1]
  end
  return list
end

---@return tm.Entity?, number?
function space.nearest(x, y, radius, ...)
  check_circle(x, y, radius)
  local e = nearest(kernel, queries.find("Position", ...).id, x, y, radius)
  if e == 0 then
    return nil, nil
  end
  return e, answer(kernel)[0]
end

---@return tm.Entity[]
function space.within(x, y, radius, ...)
  check_circle(x, y, radius)
  within(kernel, queries.find("Position", ...).id, x, y, radius)
  return (read_answer())
end

function space.add_grid(name, width, height, cost)
  cost = or_default(cost, 1)
  check_name(name)
  check_size(width, height)
  check_cost(cost)
  if not add_grid(kernel, name, #name, width, height, cost) then
    refused()
  end
end

function space.set_cost(name, x, y, cost, width, height)
  width, height = or_default(width, 1), or_default(height, 1)
  check_name(name)
  check_point(x, y)
  check_cost(cost)
  if width ~= 0 and height ~= 0 then
    check_size(width, height)
    if not set_cost(kernel, name, #name, x, y, width, height, cost) then
      refused()
    end
  end
end

---@return integer
function space.cost(name, x, y)
  check_name(name)
  check_point(x, y)
  local cost = cost_at(kernel, name, #name, x, y)
  if cost == REFUSED then
    refused()
  end
  return cost
end

---Goes in key order, so that of several mistakes the same one is raised in every process.
---@param options table
local function reject_options(options)
  for key in order.pairs(options) do
    if not PATH_OPTIONS[key] then
      errors.fail(
        ("world:path has no option `%s`"):format(errors.label(key)),
        errors.suggest(key, PATH_OPTIONS)
      )
    end
  end
end

---@param given any
---@return table
local function path_options(given)
  if given == nil then
    return NO_OPTIONS
  end
  local options = entries_of(given) --[[@as table]]
  expect(options, "the options for world:path", "a table", given)
  if not unrolled.all(options, unrolled.is_key_of, PATH_OPTIONS) then
    reject_options(options)
  end
  return options
end

---@return integer[]?, number?
function space.path(name, x0, y0, x1, y1, given)
  check_name(name)
  check_point(x0, y0)
  check_point(x1, y1)
  local options = path_options(given)
  local width, height = or_default(options.width, 1), or_default(options.height, 1)
  local diagonal, adjacent = or_default(options.diagonal, true), or_default(options.adjacent, false)
  local max_cost = or_default(options.max_cost, huge)
  check_size(width, height)
  expect(type(diagonal) == "boolean", "`diagonal`", "true or false", diagonal)
  expect(type(adjacent) == "boolean", "`adjacent`", "true or false", adjacent)
  expect(type(max_cost) == "number" and max_cost >= 0, "`max_cost`", "a number from 0", max_cost)
  local cost = path(kernel, name, #name, x0, y0, x1, y1, width, height, diagonal, adjacent, max_cost)
  if cost == REFUSED then
    refused()
  elseif cost == NO_PATH then
    return nil, nil
  end
  return read_answer(), cost
end

return space

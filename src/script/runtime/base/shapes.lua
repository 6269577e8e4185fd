-- Iterators for small tables, shared by all that have the same keys. Finding one takes no loop and allocates
-- nothing, so `pairs` stays inside its caller's trace.

local next, rawget, type = next, rawget, type

local MOST_KEYS = 8
local LARGEST_NUMBER = 100
local MOST_SHAPES = 20000

---The keys met so far, in LuaJIT's own order.
---@class kernel.Shape
---@field longer table<any, kernel.Shape>
---@field step function?

local shapes = {}

---@type kernel.Shape
local empty, count = { longer = {} }, 0

---@param shape kernel.Shape
---@param key any
---@return kernel.Shape?
local function extend(shape, key)
  -- Other keys have no order, or are ids and amounts, which seldom come together twice.
  if
    not (
      type(key) == "string" and #key <= 256
      or type(key) == "number" and key >= 0 and key <= LARGEST_NUMBER and key % 1 == 0
    )
  then
    return nil
  end
  local longer = { longer = {} }
  shape.longer[key], count = longer, count + 1
  if count > MOST_SHAPES then
    empty.longer, count = {}, 0
  end
  return longer
end

local STEP = [[
  key = next(t, key)
  if key == nil then return shape end
  shape = shape.longer[key] or extend(shape, key)
  if not shape then return nil end
]]
local SOURCE = [[
local next, extend, empty = ...
return function(t)
  local shape, key = empty, nil
  %s
  return next(t, key) == nil and shape or nil
end]]

---The table's shape; nil if it has many keys, or unusual ones.
---@type fun(t: table): kernel.Shape?
shapes.of = assert(load(SOURCE:format(STEP:rep(MOST_KEYS)), "=[kernel]/shapes"))(next, extend, empty)

---Gives the shape its iterator.
---@param shape kernel.Shape
---@param keys any[] In order.
---@return function
function shapes.teach(shape, keys)
  local first, successors = keys[1], {}
  for index = 1, #keys - 1 do
    successors[keys[index]] = keys[index + 1]
  end
  local function step(t, key)
    if key == nil then
      key = first
    else
      key = successors[key]
    end
    if key == nil then
      return nil
    end
    local value = rawget(t, key)
    if value == nil then
      return step(t, key)
    end
    return key, value
  end
  shape.step = step
  return step
end

return shapes

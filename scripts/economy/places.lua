-- Where things stand. An entity covers `size_x` by `size_y` cells, from its Position rightwards and down.
local tm = require "tidemill"
local owned = require "economy.owned"
local world = tm.world

local places = {}

---@param template string|integer|nil
---@return integer width
---@return integer height
function places.size(template)
  local properties = template and tm.templates[template]
  return properties and properties.size_x or 1, properties and properties.size_y or 1
end

---@param e tm.Entity It has a Position.
---@return integer x
---@return integer y
---@return integer width
---@return integer height
function places.footprint(e)
  local position = world:get(e, "Position")
  return math.floor(position.x), math.floor(position.y), places.size(world:template(e))
end

---@param e tm.Entity It has a Position.
---@param x number
---@param y number
---@return number
function places.distance_to(e, x, y)
  local position = world:get(e, "Position")
  return math.sqrt((position.x - x) ^ 2 + (position.y - y) ^ 2)
end

---@param a tm.Entity
---@param b tm.Entity
---@return number
function places.distance(a, b)
  local position = world:get(b, "Position")
  return places.distance_to(a, position.x, position.y)
end

---The cheapest open cell of `grid` along the sides of a rectangle, if there is one.
---@param grid string
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return integer? x
---@return integer? y
function places.door(grid, x, y, width, height)
  local door_x, door_y, cheapest = nil, nil, math.huge
  for row = y - 1, y + height do
    local first, last, step = x, x + width - 1, 1
    if row >= y and row < y + height then
      first, last, step = x - 1, x + width, width + 1
    end
    for column = first, last, step do
      local cost = world:cost(grid, column, row)
      if cost > 0 and cost < cheapest then
        door_x, door_y, cheapest = column, row, cost
      end
    end
  end
  return door_x, door_y
end

---Puts a unit at the door of `home`, on the grid that it walks.
---@param unit tm.Entity It has a Walker and a Position.
---@param home tm.Entity
---@return boolean found Whether `home` has such a door.
function places.put_at_door(unit, home)
  local x, y = places.door(world:get(unit, "Walker").grid, places.footprint(home))
  if x and y then
    local position = world:get(unit, "Position")
    position.x, position.y = x, y
  end
  return x ~= nil
end

---Spawns a unit with the owners of `home`, at its door.
---@param home tm.Entity
---@param template string|integer
---@return tm.Entity
function places.spawn_beside(home, template)
  local at = world:get(home, "Position")
  local unit = world:spawn(template, { Owned = owned.like(home), Position = at and { x = at.x, y = at.y } })
  if at and world:has(unit, "Walker") then
    places.put_at_door(unit, home)
  end
  return unit
end

return places

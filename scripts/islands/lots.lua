-- The street plan leaves blocks of four lots, each of two by two cells and each beside a street.
local tm = require "tidemill"
local chart = require "islands.chart"
local ground = require "islands.ground"
local places = require "economy.places"
local world = tm.world

local SIZE = 2
local FARTHEST = 50

---From a street crossing to the lots around it, nearest first.
---@type { x: integer, y: integer, distance: number }[]
local OFFSETS = {}
for y = -FARTHEST, FARTHEST do
  for x = -FARTHEST, FARTHEST do
    local distance = math.sqrt((x + 0.5) ^ 2 + (y + 0.5) ^ 2)
    if x % ground.BLOCK % SIZE == 1 and y % ground.BLOCK % SIZE == 1 and distance <= FARTHEST then
      table.insert(OFFSETS, { x = x, y = y, distance = distance })
    end
  end
end
table.sort(OFFSETS, function(a, b)
  if a.distance ~= b.distance then
    return a.distance < b.distance
  end
  return a.y < b.y or a.y == b.y and a.x < b.x
end)

local lots = { SIZE = SIZE }

---The free lot of an island that is nearest to a point, and that `suits` accepts.
---@param island Island
---@param x number
---@param y number
---@param suits? fun(x: integer, y: integer, context: any): any
---@param context any For `suits`, which so need not be a closure.
---@return integer? x
---@return integer? y
function lots.near(island, x, y, suits, context)
  local tile = chart.tile(island.x, island.y)
  local crossing_x = math.floor(x / ground.BLOCK + 0.5) * ground.BLOCK
  local crossing_y = math.floor(y / ground.BLOCK + 0.5) * ground.BLOCK
  for _, offset in ipairs(OFFSETS) do
    local lot_x, lot_y = crossing_x + offset.x, crossing_y + offset.y
    if chart.tile(lot_x, lot_y) == tile and ground.is_free(lot_x, lot_y, SIZE, SIZE) then
      if not suits or suits(lot_x, lot_y, context) then
        return lot_x, lot_y
      end
    end
  end
end

---@param x integer
---@param y integer
---@return boolean
function lots.on_coast(x, y)
  return places.door("sea", x, y, SIZE, SIZE) ~= nil
end

---@param x integer
---@param y integer
---@param island Island
---@return boolean
local function suits_harbour(x, y, island)
  local door_x, door_y = places.door("paving", x, y, SIZE, SIZE)
  if not (door_x and door_y and lots.on_coast(x, y)) then
    return false
  end
  -- A way dearer than this has left the streets, and buildings could close it.
  local max_cost = 2 * (math.abs(door_x - island.x) + math.abs(door_y - island.y))
  local options = { diagonal = false, max_cost = max_cost }
  return world:path("paving", door_x, door_y, island.x, island.y, options) ~= nil
end

---The lot on the coast nearest to a point, with a street that leads inland.
---@param island Island
---@param x number
---@param y number
---@return integer? x
---@return integer? y
function lots.for_harbour(island, x, y)
  return lots.near(island, x, y, suits_harbour, island)
end

return lots

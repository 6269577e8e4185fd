-- The map: an entity for each tile, and one for each empty cell beside a tile.
local tm = require "tidemill"
local kinds = require "tiles.kinds"
local shape = require "tiles.shape"
local world = tm.world

local SIDES = shape.SIDES

tm.component("Tile", {
  doc = "A tile on the map, linked to the tile on each side. Its template is its kind.",
  requires = { "Position" },
  state = {
    rotation = tm.int { min = 0, max = 3, doc = "Quarter turns clockwise." },
    meeple = tm.entity { doc = "The meeple that stands on it." },
    north = tm.entity(),
    east = tm.entity(),
    south = tm.entity(),
    west = tm.entity(),
  },
})

tm.component("Opening", {
  doc = "An empty cell that shares a side with a tile.",
  requires = { "Position" },
  state = { bans = tm.int { doc = "A bit for each terrain, on each side, that the neighbours rule out." } },
})

local board = {}

---@param x integer
---@param y integer
---@return tm.Entity?
function board.tile_at(x, y)
  return (world:nearest(x, y, 0, "Tile"))
end

local function opening_at(x, y)
  return (world:nearest(x, y, 0, "Opening"))
end

---A tile, and those on the eight cells around it.
---@param tile tm.Entity
---@return tm.Entity[]
function board.block_around(tile)
  local at = world:get(tile, "Position")
  return world:within(at.x, at.y, 1.5, "Tile")
end

---@param tile tm.Entity
---@param side integer
---@return tm.Entity?
function board.neighbour(tile, side)
  return world:get(tile, "Tile")[SIDES[side].name]
end

---Whether a segment of the tile leads to an empty cell.
---@param tile tm.Entity
---@param segment tiles.Segment
---@return boolean
function board.has_loose_end(tile, segment)
  for i = 1, #segment.exits do
    if not board.neighbour(tile, segment.exits[i].side) then
      return true
    end
  end
  return false
end

---@param tile tm.Entity
---@return integer
function board.count_neighbours(tile)
  local links = world:get(tile, "Tile")
  return (links.north and 1 or 0)
    + (links.east and 1 or 0)
    + (links.south and 1 or 0)
    + (links.west and 1 or 0)
end

---@param tile tm.Entity
---@return tiles.Shape
function board.shape(tile)
  return kinds.shape(world:template(tile) --[[@as tm.Key]], world:get(tile, "Tile").rotation)
end

---@param bans integer an opening's
---@param turned tiles.Shape
---@return boolean
function board.fits(bans, turned)
  return bit.band(bans, turned.edges) == 0
end

---@param kind string|integer
---@return boolean
function board.has_room_for(kind)
  for _, opening in world:query("Opening", "Position") do
    for _, turned in ipairs(kinds.distinct_shapes(kind)) do
      if board.fits(opening.bans, turned) then
        return true
      end
    end
  end
  return false
end

---Why a tile cannot go on a cell, or nil when it can.
---@param turned tiles.Shape
---@param x integer
---@param y integer
---@return string?
function board.objection(turned, x, y)
  local opening = opening_at(x, y)
  if not opening then
    local problem = board.tile_at(x, y) and "already holds a tile" or "shares no side with a tile"
    return ("the cell %d, %d %s"):format(x, y, problem)
  elseif board.fits(world:get(opening, "Opening").bans, turned) then
    return nil
  end
  for _, side in ipairs(SIDES) do
    local other = board.tile_at(x + side.dx, y + side.dy)
    local ours = turned.terrain[side.zone]
    local theirs = other and board.shape(other).terrain[SIDES[side.opposite].zone]
    if other and ours ~= theirs then
      local message = "the tile's %s side is %s, but meets the %s of the tile at %d, %d"
      return message:format(side.name, ours, theirs, x + side.dx, y + side.dy)
    end
  end
end

---@param kind string|integer
---@param x integer
---@param y integer
---@param rotation integer
---@return tm.Entity tile
function board.place(kind, x, y, rotation)
  local bans = kinds.shape(kind, rotation).bans
  world:despawn(opening_at(x, y))
  local tile = world:spawn(kind, { Position = { x = x, y = y }, Tile = { rotation = rotation } })
  for i, side in ipairs(SIDES) do
    local nx, ny = x + side.dx, y + side.dy
    local other = board.tile_at(nx, ny)
    if other then
      world:get(tile, "Tile")[side.name] = other
      world:get(other, "Tile")[SIDES[side.opposite].name] = tile
    else
      local e = opening_at(nx, ny) or world:spawn("opening", { Position = { x = nx, y = ny } })
      local opening = world:get(e, "Opening")
      opening.bans = bit.bor(opening.bans, bans[i])
    end
  end
  return tile
end

return board

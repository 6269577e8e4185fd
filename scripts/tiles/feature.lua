-- A feature is the segments that join across tiles. None is stored: it is traced when it is needed.
local tm = require "tidemill"
local board = require "tiles.board"
local world = tm.world

---@class tiles.Feature
---@field terrain string
---@field parts integer how many of `tiles` and `segments` count
---@field tiles tm.Entity[] beside `segments`: the tile of each
---@field segments tiles.Segment[]
---@field flags table<tm.Entity, integer> by tile: the flags of its segments that belong
---@field size integer distinct tiles; for a monastery, those around it too
---@field emblems integer
---@field closed boolean
---@field meeples tm.Entity[]

local feature = {}

local FULL_MONASTERY = 9
local POINTS_PER_CITY = 3
-- Tables that start with this much room seldom have to grow.
local USUAL_SIZE = 4

---@param found tiles.Feature
---@param tile tm.Entity
---@param segment tiles.Segment
---@return boolean
function feature.includes(found, tile, segment)
  return bit.band(found.flags[tile] or 0, segment.flag) ~= 0
end

local function include(found, tile, segment)
  local flags, n = found.flags[tile], found.parts + 1
  found.flags[tile] = (flags or 0) + segment.flag
  found.parts, found.tiles[n], found.segments[n] = n, tile, segment
  found.size = found.size + (flags and 0 or 1)
end

local function tally(found, tile, segment)
  found.emblems = found.emblems + (segment.emblem and 1 or 0)
  local meeple = world:get(tile, "Tile").meeple
  if meeple and board.shape(tile).segment_at[world:get(meeple, "Meeple").zone] == segment then
    found.meeples[#found.meeples + 1] = meeple
  end
end

local function follow(found, tile, exit)
  local other = board.neighbour(tile, exit.side)
  if not other then
    found.closed = false
    return
  end
  local segment = board.shape(other).segment_at[exit.zone]
  if segment and segment.terrain == found.terrain and not feature.includes(found, other, segment) then
    include(found, other, segment)
  end
end

---@return tiles.Feature
local function new_feature()
  return {
    terrain = "",
    parts = 0,
    tiles = table.new(USUAL_SIZE, 0),
    segments = table.new(USUAL_SIZE, 0),
    flags = table.new(0, USUAL_SIZE),
    size = 0,
    emblems = 0,
    closed = false,
    meeples = {},
  }
end

---@param found tiles.Feature one with no flags and no meeples
---@param tile tm.Entity
---@param segment tiles.Segment
---@param enough number of meeples, at which it stops
local function fill(found, tile, segment, enough)
  found.terrain, found.closed = segment.terrain, segment.terrain ~= "field"
  found.parts, found.size, found.emblems = 0, 0, 0
  include(found, tile, segment)
  -- One loop over all exits of all parts: the JIT gives up on a loop around one that is often this short.
  local part, way = 1, 1
  while part <= found.parts and #found.meeples < enough do
    local exit = found.segments[part].ways[way]
    if exit then
      follow(found, found.tiles[part], exit)
      way = way + 1
    else
      tally(found, found.tiles[part], found.segments[part])
      part, way = part + 1, 1
    end
  end
end

---The whole feature that a segment belongs to.
---@param tile tm.Entity
---@param segment tiles.Segment
---@return tiles.Feature
function feature.trace(tile, segment)
  local found = new_feature()
  fill(found, tile, segment, math.huge)
  if found.terrain == "monastery" then
    found.size = #board.block_around(tile)
    found.closed = found.size == FULL_MONASTERY
  end
  return found
end

local spare = tm.scratch()
spare.feature = new_feature()

---The first meeple found on the feature that a segment belongs to.
---@param tile tm.Entity
---@param segment tiles.Segment
---@return tm.Entity?
function feature.holder(tile, segment)
  local found = spare.feature
  table.clear(found.flags)
  table.clear(found.meeples)
  fill(found, tile, segment, 1)
  return found.meeples[1]
end

local function any_includes(features, tile, segment)
  for _, found in ipairs(features) do
    if feature.includes(found, tile, segment) then
      return true
    end
  end
  return false
end

local function count_closed_cities(field)
  local cities, closed = {}, 0
  for i = 1, field.parts do
    local tile = field.tiles[i]
    for _, segment in ipairs(field.segments[i].cities) do
      if not board.has_loose_end(tile, segment) and not any_includes(cities, tile, segment) then
        local city = feature.trace(tile, segment)
        table.insert(cities, city)
        closed = closed + (city.closed and 1 or 0)
      end
    end
  end
  return closed
end

---The points for a feature as it stands: on closing, or else at the end of the game.
---@param found tiles.Feature
---@return integer
function feature.points(found)
  if found.terrain == "field" then
    return POINTS_PER_CITY * count_closed_cities(found)
  elseif found.terrain == "city" then
    return (found.size + found.emblems) * (found.closed and 2 or 1)
  end
  return found.size
end

---The seats with the most meeples on a feature.
---@param found tiles.Feature
---@return integer[]
function feature.owners(found)
  local counts, most, owners = {}, 0, {}
  for _, e in ipairs(found.meeples) do
    local seat = world:get(e, "Meeple").seat
    counts[seat] = (counts[seat] or 0) + 1
    most = math.max(most, counts[seat])
  end
  for seat = 1, world:seats() do
    if counts[seat] == most then
      table.insert(owners, seat)
    end
  end
  return owners
end

---Every feature that holds a meeple, each once.
---@return tiles.Feature[]
function feature.claimed()
  local features, counted = {}, {}
  for e, meeple in world:query("Meeple") do
    if not counted[e] then
      local found = feature.trace(meeple.tile, board.shape(meeple.tile).segment_at[meeple.zone])
      table.insert(features, found)
      for _, other in ipairs(found.meeples) do
        counted[other] = true
      end
    end
  end
  return features
end

return feature

-- Derives all that the rules need to know about a tile from its nine zones.
local shape = {
  ZONES = { "C", "N", "E", "S", "W", "NE", "SE", "SW", "NW" },
  ---Clockwise. x grows east and y grows south.
  SIDES = {
    { zone = "N", name = "north", dx = 0, dy = -1, opposite = 3 },
    { zone = "E", name = "east", dx = 1, dy = 0, opposite = 4 },
    { zone = "S", name = "south", dx = 0, dy = 1, opposite = 1 },
    { zone = "W", name = "west", dx = -1, dy = 0, opposite = 2 },
  },
  ---Zones by row and column.
  GRID = { { "NW", "N", "NE" }, { "W", "C", "E" }, { "SW", "S", "SE" } },
}

-- Sides have the odd places, and corners the even ones.
local RING = { "N", "NE", "E", "SE", "S", "SW", "W", "NW" }
-- Each side has three bits of a shape's `edges`.
local EDGE_BIT = { city = 1, road = 2, field = 4 }

local COLUMN, ROW = {}, {}
for row, zones in ipairs(shape.GRID) do
  for column, zone in ipairs(zones) do
    COLUMN[zone], ROW[zone] = column, row
  end
end

---@class tiles.Exit Where a segment goes on.
---@field side integer
---@field zone string the one that it meets in the tile beyond

---@class tiles.Segment One connected piece of terrain on a tile.
---@field terrain string
---@field flag integer a bit of its own among the tile's segments
---@field zones string[]
---@field spot string the zone where a meeple is offered
---@field exits tiles.Exit[]
---@field ways tiles.Exit[] the exits worth following: the corners of a field side lead where its middle does
---@field cities tiles.Segment[] the cities that a field touches
---@field emblem boolean

---@class tiles.Shape A kind of tile, turned.
---@field rotation integer
---@field terrain table<string, string> by zone
---@field segments tiles.Segment[]
---@field segment_at table<string, tiles.Segment?> by zone
---@field edges integer for each side, the bit of its terrain
---@field bans integer[] by side: the bits of `edges` that the tile beyond must not have

local function ring(place)
  return RING[(place - 1) % 8 + 1]
end

---@type tiles.Exit[][] By side, clockwise along it.
local EXITS = {}
for side = 1, #shape.SIDES do
  EXITS[side] = {}
  for offset = -1, 1 do
    EXITS[side][offset + 2] = { side = side, zone = ring(2 * side + 3 - offset) }
  end
end

local function turn(zones, rotation)
  local terrain = { C = zones.C }
  for place, zone in ipairs(RING) do
    terrain[ring(place + 2 * rotation)] = zones[zone]
  end
  return terrain
end

---Between a city wall and a road that passes it lies a strip of field too thin to have a zone.
local function has_strips(terrain)
  local roads = 0
  for _, side in ipairs(shape.SIDES) do
    roads = roads + (terrain[side.zone] == "road" and 1 or 0)
  end
  return terrain.C == "none" or (terrain.C == "road" and roads >= 2)
end

---Gives the zones of each segment one label.
local function label_zones(terrain)
  local labels = {}
  for i, zone in ipairs(shape.ZONES) do
    labels[zone] = i
  end
  local function join_if_alike(a, b)
    local kept, dropped = labels[a], labels[b]
    for _, zone in ipairs(shape.ZONES) do
      if terrain[a] == terrain[b] and labels[zone] == dropped then
        labels[zone] = kept
      end
    end
  end
  for place, zone in ipairs(RING) do
    join_if_alike(zone, "C")
    join_if_alike(zone, ring(place + 1))
    if place % 2 == 0 and terrain[zone] == "field" and has_strips(terrain) then
      for wall = place + 1, place + 5, 2 do
        if terrain[ring(wall)] ~= "city" then
          break
        end
        join_if_alike(zone, ring(wall + 1))
      end
    end
  end
  return labels
end

local function middle_zone(zones)
  local middle, least = nil, math.huge
  for _, zone in ipairs(zones) do
    local spread = 0
    for _, other in ipairs(zones) do
      spread = spread + (COLUMN[zone] - COLUMN[other]) ^ 2 + (ROW[zone] - ROW[other]) ^ 2
    end
    if spread < least then
      middle, least = zone, spread
    end
  end
  return middle
end

local function add_segments(tile, emblem)
  local labels, by_label = label_zones(tile.terrain), {}
  for _, zone in ipairs(shape.ZONES) do
    local terrain, label = tile.terrain[zone], labels[zone]
    if terrain ~= "none" then
      if not by_label[label] then
        local flag = bit.lshift(1, #tile.segments)
        by_label[label] = { terrain = terrain, flag = flag, zones = {}, exits = {}, ways = {}, cities = {} }
        table.insert(tile.segments, by_label[label])
      end
      tile.segment_at[zone] = by_label[label]
      table.insert(by_label[label].zones, zone)
    end
  end
  for _, segment in ipairs(tile.segments) do
    segment.spot = middle_zone(segment.zones)
    -- The emblem belongs to the first city.
    segment.emblem = emblem and segment.terrain == "city"
    emblem = emblem and not segment.emblem
  end
end

local function add_exits(tile, side)
  local place = 2 * side - 1
  local terrain = tile.terrain[ring(place)]
  for offset = -1, 1 do
    local segment = tile.segment_at[ring(place + offset)]
    -- Beside a road, each field corner meets its mirror image. A city fills its whole side.
    if offset == 0 or (terrain ~= "city" and segment and segment.terrain == "field") then
      table.insert(segment.exits, EXITS[side][offset + 2])
      if offset == 0 or terrain == "road" then
        table.insert(segment.ways, EXITS[side][offset + 2])
      end
    end
  end
  tile.edges = tile.edges + bit.lshift(EDGE_BIT[terrain], 3 * (side - 1))
  tile.bans[side] = bit.lshift(7 - EDGE_BIT[terrain], 3 * (shape.SIDES[side].opposite - 1))
end

local function note_contact(field, city)
  if field and city and field.terrain == "field" and city.terrain == "city" then
    for _, known in ipairs(field.cities) do
      if known == city then
        return
      end
    end
    table.insert(field.cities, city)
  end
end

local function add_contacts(tile)
  local at = tile.segment_at
  for place, zone in ipairs(RING) do
    note_contact(at[zone], at[ring(place + 1)])
    note_contact(at[zone], at[ring(place - 1)])
    if place % 2 == 1 then
      note_contact(at[zone], at.C)
      note_contact(at.C, at[zone])
    end
  end
end

---@param zones table<string, string> the terrain of each zone, before turning
---@param emblem boolean
---@param rotation integer quarter turns clockwise
---@return tiles.Shape
function shape.derive(zones, emblem, rotation)
  local terrain = turn(zones, rotation)
  local tile =
    { rotation = rotation, terrain = terrain, segments = {}, segment_at = {}, edges = 0, bans = {} }
  add_segments(tile, emblem)
  for side = 1, #shape.SIDES do
    add_exits(tile, side)
  end
  add_contacts(tile)
  return tile
end

---@param a tiles.Shape
---@param b tiles.Shape
---@return boolean
function shape.alike(a, b)
  for _, zone in ipairs(shape.ZONES) do
    local one, other = a.segment_at[zone], b.segment_at[zone]
    if a.terrain[zone] ~= b.terrain[zone] or (one and other and one.emblem ~= other.emblem) then
      return false
    end
  end
  return true
end

return shape

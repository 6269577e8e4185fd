-- Turns "a sawmill, please" into the next move towards one: a storehouse in reach, a road, or the sawmill.
local tm = require "tidemill"
local build_road = require "islands.commands.build_road"
local chart = require "islands.chart"
local lots = require "islands.lots"
local places = require "economy.places"
local world = tm.world

local TREES_FOR_A_WOODCUTTER = 30
local WOODCUTTERS_APART = 7

-- Quarters of an island, from its centre: how far towards the harbour, and how far to the side.
local QUARTERS =
  { town = { 0.55, 0 }, works = { -0.1, -0.35 }, fields = { -0.1, 0.5 }, woods = { -0.6, -0.2 } }
local QUARTER_OF = {
  house = "town",
  chapel = "town",
  tavern = "town",
  potato_field = "fields",
  wheat_field = "fields",
  pasture = "fields",
  woodcutter = "woods",
}

-- What must have a building in reach, where that is not a storehouse.
local SERVED_BY = { potato_field = "farm", wheat_field = "farm", pasture = "farm" }

---@param x integer
---@param y integer
---@param radius number
---@param kind tm.Key?
---@param component string
---@return tm.Entity?
local function find_near(x, y, radius, kind, component)
  for _, e in ipairs(world:within(x, y, radius, component)) do
    if world:template(e) == kind then
      return e
    end
  end
end

local function has_trees(x, y)
  return not find_near(x, y, WOODCUTTERS_APART, "woodcutter", "Building")
    and #world:within(x, y, tm.templates.woodcutter.radius, "Tree") >= TREES_FOR_A_WOODCUTTER
end

local function has_fish(x, y)
  return not find_near(x, y, tm.templates.fishery.radius, "fishery", "Building")
end

local HAS_WORK = { woodcutter = has_trees, fishery = has_fish }

---The road that a building would lack on a lot, as arguments for `build_road`. Fields need none.
---@param town Town
---@param kind string
---@param x integer
---@param y integer
---@return RoadArgs?
local function missing_road(town, kind, x, y)
  if not SERVED_BY[kind] and not places.door("roads", x, y, lots.SIZE, lots.SIZE) then
    local from_x, from_y = places.door("paving", x, y, lots.SIZE, lots.SIZE)
    local to_x, to_y = places.door("roads", places.footprint(town.harbour))
    return { x = from_x or x, y = from_y or y, to_x = to_x or x, to_y = to_y or y }
  end
end

---@param x integer
---@param y integer
---@param wish { town: Town, kind: string }
---@return boolean
local function suits(x, y, wish)
  local town, kind = wish.town, wish.kind
  if tm.templates[kind].site == "coast" and not lots.on_coast(x, y) then
    return false
  elseif HAS_WORK[kind] and not HAS_WORK[kind](x, y) then
    return false
  end
  local road = missing_road(town, kind, x, y)
  return not road or build_road.check(town.seat, road)
end

---@param town Town
---@param kind string
---@param x number
---@param y number
---@return integer? x
---@return integer? y
local function lot_for(town, kind, x, y)
  return lots.near(town.island, x, y, suits, { town = town, kind = kind })
end

---@param town Town
---@param kind string
---@return integer? x
---@return integer? y
local function site_for(town, kind)
  local template, island, harbour = tm.templates[kind], town.island, world:get(town.harbour, "Position")
  if template.site == "deposit" then
    local deposit = find_near(island.x, island.y, chart.TILE / 2, template.built_on, "Deposit")
    if deposit then
      local x, y = places.footprint(deposit)
      return x, y
    end
    return nil
  elseif template.site == "coast" then
    return lot_for(town, kind, harbour.x, harbour.y)
  end
  local quarter, dx, dy = QUARTERS[QUARTER_OF[kind] or "works"], harbour.x - island.x, harbour.y - island.y
  local ahead, aside = quarter[1], quarter[2]
  return lot_for(town, kind, island.x + ahead * dx - aside * dy, island.y + ahead * dy + aside * dx)
end

---@param town Town
---@param kind string
---@param x integer?
---@param y integer?
---@return tm.Move?
local function move_towards(town, kind, x, y)
  if not (x and y) then
    return nil
  end
  local server = SERVED_BY[kind] or "storehouse"
  local reach = assert(tm.templates[server].radius)
  local served = kind == server
    or find_near(x, y, reach, server, "Collecting")
    or server == "storehouse" and places.distance_to(town.harbour, x, y) <= tm.templates.harbour.radius
  if not served then
    local server_x, server_y = lot_for(town, server, x, y)
    local would_serve = server_x and (server_x - x) ^ 2 + (server_y - y) ^ 2 <= reach ^ 2
    return would_serve and move_towards(town, server, server_x, server_y) or nil
  end
  local road = missing_road(town, kind, x, y)
  if road then
    return build_road.check(town.seat, road) and { command = "build_road", args = road } or nil
  end
  return { command = "build", args = { kind = kind, x = x, y = y } }
end

---@param town Town
---@param kind string
---@return tm.Move? move None if the island has no place for it.
return function(town, kind)
  return move_towards(town, kind, site_for(town, kind))
end

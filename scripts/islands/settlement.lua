local tm = require "tidemill"
local chart = require "islands.chart"
local places = require "economy.places"
local world = tm.world

tm.component("Settlement", {
  doc = "A player's town on one island.",
  requires = { "Owned", "TradePost" },
  config = { starting_gold = tm.int { min = 0, doc = "What its owner gets if it is there from the start." } },
  state = {
    island = tm.entity { doc = "Where it is." },
    buildings = tm.map(tm.template(), tm.int(), { doc = "How many it has of each kind." }),
    ships = tm.list(tm.entity(), { doc = "The ships whose home it is." }),
  },
})

local settlements = {}

---Founds a settlement on a free island, with a harbour and its first cell of road.
---@param faction tm.Entity
---@param kind string The harbour's template.
---@param x integer
---@param y integer
---@return tm.Entity settlement
function settlements.found(faction, kind, x, y)
  local island = assert(chart.island_at(x, y))
  local e =
    world:spawn("settlement", { Owned = { faction = faction }, Settlement = { island = island.entity } })
  local owners = { faction = faction, settlement = e }
  island.settlement = e
  table.insert(world:get(faction, "Seat").settlements, e)
  local road_x, road_y = places.door("paving", x, y, places.size(kind))
  if road_x then
    world:spawn("road", { Position = { x = road_x, y = road_y }, Owned = owners })
  end
  world:get(e, "TradePost").harbour = world:spawn(kind, { Position = { x = x, y = y }, Owned = owners })
  return e
end

---@param settlement tm.Entity
---@return tm.Entity
function settlements.harbour(settlement)
  return world:get(settlement, "TradePost").harbour
end

return settlements

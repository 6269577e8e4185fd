local tm = require "tidemill"
local chart = require "islands.chart"
local lots = require "islands.lots"
local settlements = require "islands.settlement"
local world = tm.world

local helpers = {}

---Starts a game, and returns the first seat's settlement.
function helpers.start(t, seats)
  t.seats(seats or 2)
  t.setup()
  return helpers.town(1)
end

function helpers.town(seat)
  local faction = chart.faction(seat)
  local e = world:get(faction, "Seat").settlements[1]
  local settlement = world:get(e, "Settlement")
  return {
    e = e,
    faction = world:get(faction, "Faction"),
    storage = world:get(e, "Storage"),
    island = world:get(settlement.island, "Island"),
    harbour = settlements.harbour(e),
    cog = settlement.ships[1],
  }
end

---Builds for the first seat on the lot nearest to its harbour.
function helpers.build(town, kind, suits)
  local harbour = world:get(town.harbour, "Position")
  local x, y = lots.near(town.island, harbour.x, harbour.y, suits)
  assert(world:command(1, "build", { kind = kind, x = x, y = y }))
  return world:nearest(x, y, 0, "Building"), x, y
end

function helpers.refused(t, reason, seat, command, args)
  t.equal({ world:command(seat, command, args) }, { false, reason })
end

return helpers

-- Who and what is where. The map is a lattice of square tiles, each with at most one island.
local tm = require "tidemill"
local world = tm.world

tm.component("Island", {
  doc = "An island, which has room for one settlement.",
  state = {
    x = tm.int { doc = "Its centre." },
    y = tm.int { doc = "Its centre." },
    is_home = tm.bool { doc = "Whether a player starts on it." },
    settlement = tm.entity { doc = "Absent while the island is free." },
  },
})

tm.component("Seat", {
  doc = "The faction of one player.",
  requires = { "Faction" },
  state = {
    seat = tm.int { doc = "The player's number, from 1." },
    settlements = tm.list(tm.entity(), { doc = "In the order of their founding." }),
    sales = tm.int { doc = "The gold that trade has brought in." },
  },
})

tm.resource("Seats", {
  doc = "The sides in the game.",
  state = { factions = tm.list(tm.entity(), { doc = "By seat." }), pirates = tm.entity() },
})

tm.resource("Chart", {
  doc = "The map.",
  state = {
    width = tm.int { doc = "In cells." },
    height = tm.int { doc = "In cells." },
    islands = tm.map(tm.int(), tm.entity(), { doc = "By tile." }),
  },
})

local chart = { TILE = 70 }
local MAX_COLUMNS = 1000

---@param x number
---@param y number
---@return integer
function chart.tile(x, y)
  return math.floor(y / chart.TILE) * MAX_COLUMNS + math.floor(x / chart.TILE)
end

---The island of the tile that a cell is in.
---@param x number
---@param y number
---@return Island?
function chart.island_at(x, y)
  return world:get(world:resource("Chart").islands[chart.tile(x, y)], "Island")
end

---The islands of the eight tiles around a cell's own.
---@param x number
---@param y number
---@return Island[]
function chart.islands_around(x, y)
  local islands = {}
  for dy = -1, 1 do
    for dx = -1, 1 do
      if dx ~= 0 or dy ~= 0 then
        islands[#islands + 1] = chart.island_at(x + dx * chart.TILE, y + dy * chart.TILE)
      end
    end
  end
  return islands
end

---@param seat integer
---@return tm.Entity
function chart.faction(seat)
  return world:resource("Seats").factions[seat]
end

---@param seat integer
---@param e tm.Entity
---@return boolean
function chart.owns(seat, e)
  local owner = world:get(e, "Owned")
  return owner ~= nil and owner.faction == chart.faction(seat)
end

return chart

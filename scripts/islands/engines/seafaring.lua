local tm = require "tidemill"
local chart = require "islands.chart"
local costs = require "islands.costs"
local lists = require "economy.lists"
local lots = require "islands.lots"
local places = require "economy.places"
local settlements = require "islands.settlement"
local ships = require "islands.ship"
local world = tm.world

---@param ship tm.Entity
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return tm.Move
local function sail_to(ship, x, y, width, height)
  local sea_x, sea_y = places.door("sea", x, y, width, height)
  return { command = "move", args = { ship = ship, x = sea_x, y = sea_y } }
end

---Sails for the first free island next to home, and there builds a harbour. A rival may get there first.
---@param town Town
---@param ship tm.Entity
---@return tm.Move?
local function colonise(town, ship)
  local home = town.island
  for _, island in ipairs(chart.islands_around(home.x, home.y)) do
    if not island.settlement then
      local x, y = lots.for_harbour(island, (home.x + island.x) / 2, (home.y + island.y) / 2)
      if x and y and places.distance_to(ship, x, y) > ships.MOORING then
        return sail_to(ship, x, y, places.size("harbour"))
      elseif x then
        town.notes.colonies = town.notes.colonies + 1
        return { command = "build", args = { kind = "harbour", x = x, y = y } }
      end
    end
  end
end

---From home to a rival's harbour nearby, and back.
---@param town Town
---@param ship tm.Entity
---@return tm.Move?
local function ply(town, ship)
  if ships.port(ship) ~= town.settlement then
    return sail_to(ship, places.footprint(town.harbour))
  end
  local ports = {}
  for _, island in ipairs(chart.islands_around(town.island.x, town.island.y)) do
    if island.settlement and not chart.owns(town.seat, island.settlement) then
      table.insert(ports, settlements.harbour(island.settlement))
    end
  end
  return ports[1] and sail_to(ship, places.footprint(lists.pick(ports)))
end

---@param town Town
---@param kind string
---@return tm.Move?
local function order(town, kind)
  local yard = world:nearest(town.island.x, town.island.y, chart.TILE / 2, "ShipProducer")
  if yard and chart.owns(town.seat, yard) and #world:get(yard, "ShipProducer").queue == 0 then
    return { command = "order_ship", args = { shipyard = yard, kind = kind } }
  end
end

---Keeps the town's ships busy, and its fleet complete.
---@param town Town
---@param strategy Strategy
---@return tm.Move?
return function(town, strategy)
  local settlement, afloat = world:get(town.settlement, "Settlement"), {}
  for _, ship in ipairs(settlement.ships) do
    local kind, stance = assert(world:template(ship)), world:get(ship, "Stance")
    afloat[kind] = (afloat[kind] or 0) + 1
    if world:has(ship, "Weapon") and stance.stance ~= strategy.stance then
      return { command = "set_stance", args = { unit = ship, stance = strategy.stance } }
    elseif stance.activity == "idle" then
      local wants_colony = town.island.is_home
        and town.notes.colonies == 0
        and (settlement.buildings.house or 0) >= strategy.colonises_at
        and costs.can_pay(town.faction, nil, tm.templates.harbour.buildingcosts)
      local move = wants_colony and colonise(town, ship) or ply(town, ship)
      if move then
        return move
      end
    end
  end
  if (settlement.buildings.shipyard or 0) > 0 then
    for kind, wanted in pairs(strategy.fleet) do
      if (afloat[kind] or 0) < wanted then
        return order(town, kind)
      end
    end
  end
end

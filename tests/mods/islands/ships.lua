local tm = require "tidemill"
local census = require "islands.census"
local helpers = require "islands.tests.helpers"
local lots = require "islands.lots"
local places = require "economy.places"
local world = tm.world

local function clear_the_sea()
  for _, name in ipairs { "Pirate", "FreeTrader" } do
    for e in world:query(name) do
      world:despawn(e)
    end
  end
end

local function sail(t, ship, harbour)
  local x, y = places.door("sea", places.footprint(harbour))
  assert(world:command(1, "move", { ship = ship, x = x, y = y }))
  repeat
    t.step(16)
  until world:get(ship, "Stance").activity == "idle"
end

local function offer(seat, town, slot, direction, good, threshold)
  local args = { settlement = town.e, slot = slot, direction = direction, good = good, threshold = threshold }
  assert(world:command(seat, "set_trade", args))
end

tm.test("a cog carries goods between players, and gold goes the other way", function(t)
  local us = helpers.start(t)
  local them = helpers.town(2)
  clear_the_sea()
  offer(1, us, 1, "sell", "tools", 30)
  offer(1, us, 2, "buy", "food", 35)
  offer(2, them, 1, "buy", "tools", 46)
  offer(2, them, 2, "sell", "food", 0)
  sail(t, us.cog, us.harbour)
  sail(t, us.cog, them.harbour)
  t.equal(world:get(us.cog, "Storage").stock, { tools = 4, food = 5 })
  sail(t, us.cog, us.harbour)
  t.equal({ us.storage:amount("food"), them.storage:amount("tools") }, { 35, 46 })
  t.equal({ us.faction:gold(), them.faction:gold() }, { 5000 + 72 - 10, 5000 - 72 + 10 })
  local ours = census.take()[1]
  t.equal({ ours.sales, ours.score }, { 72, 72 + math.floor(ours.gold / 20) })
end)

tm.test("orders reach only a player's own ships and settlements", function(t)
  local us = helpers.start(t)
  helpers.refused(t, "that is not one of your ships", 2, "move", { ship = us.cog, x = 0, y = 0 })
  helpers.refused(t, "there is no sea there", 1, "move", { ship = us.cog, x = us.island.x, y = us.island.y })
  helpers.refused(
    t,
    "that is not one of your ships or towers",
    2,
    "set_stance",
    { unit = us.cog, stance = "none" }
  )
  local trade = { settlement = us.e, slot = 1, direction = "buy", good = "faith" }
  helpers.refused(t, "that is not one of your settlements", 2, "set_trade", trade)
  helpers.refused(t, "`faith` is not a good in trade", 1, "set_trade", trade)
  assert(world:command(1, "set_stance", { unit = us.cog, stance = "none" }))
  t.equal(world:get(us.cog, "Stance").stance, "none")
end)

tm.test("a shipyard launches what is ordered", function(t)
  local us = helpers.start(t)
  clear_the_sea()
  local yard = helpers.build(us, "shipyard", lots.on_coast)
  helpers.refused(t, "a shipyard does not build `tree`", 1, "order_ship", { shipyard = yard, kind = "tree" })
  us.storage:create("cloth", 3)
  assert(world:command(1, "order_ship", { shipyard = yard, kind = "cog" }))
  t.step(3000)
  local ships = world:get(us.e, "Settlement").ships
  t.equal(#ships, 2)
  local at = world:get(ships[2], "Position")
  t.equal(world:cost("sea", at.x, at.y), 1)
end)

tm.test("the pirate sinks a ship that stays, and another comes when it is sunk itself", function(t)
  local us = helpers.start(t)
  local pirate = world:nearest(0, 0, 1000, "Pirate")
  local at, lair = world:get(us.cog, "Position"), world:get(pirate, "Position")
  at.x, at.y = lair.x + 3, lair.y
  world:command(1, "set_stance", { unit = us.cog, stance = "none" })
  t.step(16 * 50)
  t.equal({ world:alive(us.cog), world:get(us.e, "Settlement").ships }, { false, {} })
  world:get(pirate, "Health"):damage(1000)
  t.step(16 * 300 - 1)
  t.equal(world:count("Pirate"), 0)
  t.step(1)
  t.equal(world:count("Pirate"), 1)
end)

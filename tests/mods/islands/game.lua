local tm = require "tidemill"
local helpers = require "islands.tests.helpers"
local world = tm.world

for seats = 2, 4 do
  tm.test(seats .. " seats get an island, a harbour and a cog each, and two islands are free", function(t)
    helpers.start(t, seats)
    t.equal(
      { world:count("Island"), world:count("Building"), world:count("Merchant") },
      { seats + 2, seats, seats }
    )
  end)
end

tm.test("the game ends after an hour, and the highest score wins", function(t)
  helpers.start(t)
  helpers.town(2).faction:earn(20)
  t.step(60 * 60 * 16 - 1)
  t.equal(world:result(), nil)
  t.step(1)
  t.equal(world:result(), { winners = { 2 }, scores = { 250, 251 }, reason = "time is up" })
end)

for _, engine in ipairs { "builder", "trader" } do
  tm.test(engine .. " makes only legal moves, and has a working town in five minutes", function(t)
    local town = helpers.start(t)
    for _ = 1, 5 * 60 do
      local move = t.think(engine, 1)
      if move then
        assert(world:command(1, move.command, move.args))
      end
      t.step(16)
    end
    local produced = world:resource("Ledger").produced
    assert(world:get(town.e, "Settlement").buildings.house >= 8)
    assert(produced.boards > 0 and produced.food > 0 and produced.happiness > 0)
  end)
end

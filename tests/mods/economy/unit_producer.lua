local tm = require "tidemill"
local world = tm.world

local function yard(gold, owned)
  local player = world:spawn("player", { Storage = { stock = { gold = gold } } })
  local line = { consumes = { { "gold", -500 }, { "boards", -4 } }, produces = { { "ship", 1 } }, time = 10 }
  local e = world:spawn(nil, {
    Storage = {},
    ShipProducer = { productionlines = { line } },
    Owned = { faction = owned and player or nil },
  })
  world:get(e, "Producer"):enqueue(1)
  return world:get(e, "Producer"), world:get(e, "Storage"), world:get(player, "Faction")
end

local function ships_of(faction)
  local count = 0
  for e, owner in world:query("Owned") do
    count = count + (world:template(e) == "ship" and owner.faction == faction.entity and 1 or 0)
  end
  return count
end

tm.test("it takes goods piecemeal, works in proportion, and spawns the unit", function(t)
  local producer, storage, faction = yard(600, true)
  storage:alter("boards", 1)
  t.equal({ faction:gold(), storage.stock, producer:status() }, { 100, {}, "producing" })
  t.step(40)
  t.equal(producer:status(), "waiting_for_res")
  t.step(500)
  storage:alter("boards", 5)
  t.step(119)
  t.equal(ships_of(faction), 0)
  t.step(1)
  t.equal({ ships_of(faction), storage.stock, producer.queue }, { 1, { boards = 2 }, {} })
end)

tm.test("it waits for its owner's gold", function(t)
  local _, storage, faction = yard(100, true)
  storage:alter("boards", 4)
  t.step(500)
  t.equal(ships_of(faction), 0)
  faction:earn(450)
  t.step(16 + 160)
  t.equal({ ships_of(faction), faction:gold() }, { 1, 50 })
end)

tm.test("without an owner it idles", function(t)
  local producer, storage = yard(600, false)
  storage:alter("boards", 4)
  t.step(500)
  t.equal({ storage.stock, producer.queue }, { { boards = 4 }, { 1 } })
end)

local tm = require "tidemill"
local world = tm.world

---A brickyard on the cells 0..1 by 0..3 of a strip whose only open row is y = 0, so its door is at 2, 0.
local function brickyard(collectors, rows)
  world:add_grid("land", 40, rows or 1, 1)
  world:set_cost("land", 0, 0, 0, 2, math.min(4, rows or 1))
  local e = world:spawn("brickyard", {
    Position = { x = 0, y = 0 },
    Owned = { faction = world:spawn("player") },
    Collecting = { collectors = collectors or { carrier = 1 }, radius = 20 },
  })
  local unit = world:get(e, "Collecting").units[1]
  return world:get(e, "Storage"), world:get(unit, "Collector")
end

local function heap(x, clay, faction)
  local e = world:spawn("heap", {
    Position = { x = x, y = 0 },
    Owned = { faction = faction },
    Storage = { stock = { clay = clay } },
  })
  return world:get(e, "Storage")
end

local function step_to(t, tick)
  t.step(tick - world:tick())
end

-- Unknown Horizons walks five steps out and four back, and unloads at 127. Here both ways end at the door.
tm.test("oracle 11: a collector claims, walks five steps, works, returns and unloads", function(t)
  local home, collector = brickyard()
  local source = heap(8, 20)
  t.step(1)
  t.equal({ collector.claim, source.outgoing, home.incoming }, { 4, { clay = 4 }, { clay = 4 } })
  step_to(t, 61)
  t.equal(collector.phase, "fetching")
  t.step(1)
  t.equal({ collector.phase, world:get(collector.entity, "Position").x }, { "working", 7 })
  step_to(t, 77)
  t.equal(source:amount("clay"), 20)
  t.step(1)
  t.equal({ source:amount("clay"), source.outgoing }, { 16, {} })
  step_to(t, 138)
  t.equal(home.stock, {})
  t.step(1)
  t.equal({ home.stock, home.incoming }, { { clay = 3 }, {} })
  step_to(t, 139 + 240)
  t.equal(home:amount("bricks"), 1)
end)

tm.test("colleagues claim neither the same goods nor the same room", function(t)
  local home = brickyard { carrier = 3 }
  local near, far = heap(8, 3), heap(12, 20)
  t.step(1)
  t.equal({ near.outgoing, far.outgoing, home.incoming }, { { clay = 3 }, { clay = 1 }, { clay = 4 } })
end)

tm.test("rivals' sources, and those out of reach, are left alone until a good one comes", function(t)
  local _, collector = brickyard()
  heap(5, 20, world:spawn("player"))
  heap(21, 20)
  t.step(40)
  t.equal(collector.phase, "sleeping")
  local source = heap(20, 20)
  step_to(t, 64)
  t.equal(collector.phase, "resting")
  t.step(1)
  t.equal(collector.source, source.entity)
end)

tm.test("a source behind a wall is no job", function(t)
  local _, collector = brickyard()
  heap(8, 20)
  world:set_cost("land", 5, 0, 0)
  t.step(1)
  t.equal(collector.phase, "resting")
end)

tm.test("a collector may prefer the fullest source", function(t)
  local _, collector = brickyard { picky_carrier = 1 }
  heap(5, 5)
  local full = heap(15, 20)
  t.step(1)
  t.equal(collector.source, full.entity)
end)

tm.test("one that prefers full sources fetches what has run out before what is plentiful", function(t)
  world:add_grid("land", 40, 3, 1)
  local town = world:spawn("town", { Storage = { stock = { tools = 28 } } })
  local depot = world:spawn("depot", {
    Position = { x = 0, y = 0 },
    Owned = { faction = world:spawn("player"), settlement = town },
    Collecting = { collectors = { picky_carrier = 1 }, radius = 20 },
  })
  local lines = { dig = { produces = { { "tools", 1 } } } }
  local smithy = world:spawn("heap", { Position = { x = 5 }, Producer = { productionlines = lines } })
  world:get(smithy, "Storage"):alter("tools", 20)
  heap(9, 0):alter("bricks", 15)
  t.step(1)
  t.equal(world:get(world:get(depot, "Collecting").units[1], "Collector").good, "bricks")
end)

tm.test("a collector may choose at random", function(t)
  brickyard { aimless_carrier = 1 }
  local near, far = heap(4, 20), heap(6, 20)
  t.step(4000)
  assert(near:amount("clay") < 20 and far:amount("clay") < 20)
end)

tm.test("a collector whose way closes comes home and finds another", function(t)
  local home, collector = brickyard(nil, 6)
  local source = heap(12, 4)
  t.step(20)
  world:set_cost("land", 8, 0, 0, 1, 5)
  t.step(600)
  t.equal({ source.stock, source.outgoing, home.incoming, collector.phase }, { {}, {}, {}, "resting" })
  t.equal(world:resource("Ledger").balance.clay, home:amount("clay"))
  assert(home:amount("clay") >= 2)
end)

tm.test("a source that vanishes yields nothing", function(t)
  local home, collector = brickyard()
  local source = heap(8, 20)
  t.step(30)
  world:despawn(source.entity)
  t.step(200)
  t.equal({ home.stock, home.incoming, collector.phase }, { {}, {}, "resting" })
end)

tm.test("collectors go with their building, and give up their claims", function(t)
  local home, collector = brickyard()
  local source, unit = heap(8, 20), collector.entity
  t.step(30)
  world:despawn(home.entity)
  t.equal({ world:alive(unit), source.outgoing }, { false, {} })
end)

tm.test("a storage building gathers goods in trade, but not from its own kind", function(t)
  world:add_grid("land", 40, 3, 1)
  local owners = { faction = world:spawn("player"), settlement = world:spawn("town") }
  local collecting = { collectors = { carrier = 1 }, radius = 20 }
  world:spawn("depot", { Position = { x = 0, y = 0 }, Owned = owners, Collecting = collecting })
  world:spawn("depot", { Position = { x = 3, y = 0 }, Owned = owners })
  local source = heap(8, 20)
  source:alter("bricks", 11)
  t.step(1000)
  t.equal({ source.stock, world:get(owners.settlement, "Storage").stock }, { { clay = 20 }, { bricks = 11 } })
end)

tm.test("without a position it keeps no collectors", function(t)
  local e = world:spawn("brickyard", { Owned = {}, Collecting = { collectors = { carrier = 1 } } })
  t.step(100)
  t.equal(world:get(e, "Collecting").units, {})
end)

tm.test("a collector sleeps while its home is full, and wakes in step with its searches", function(t)
  local home, collector = brickyard()
  heap(8, 20)
  home:alter("bricks", 10)
  home:alter("clay", 4)
  t.step(100)
  t.equal(collector.phase, "sleeping")
  home:alter("clay", -1)
  step_to(t, 128)
  t.equal(collector.claim, 0)
  t.step(1)
  t.equal(collector.claim, 1)
end)

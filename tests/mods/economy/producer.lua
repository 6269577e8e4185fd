local tm = require "tidemill"
local world = tm.world

local function spawn(template, components)
  local e = world:spawn(template, components)
  return world:get(e, "Producer"), world:get(e, "Storage")
end

local function workshop(lines, slot_sizes, more)
  local producer = more or {}
  producer.productionlines = lines
  return spawn(nil, { Producer = producer, Storage = { SlotsStorage = { slot_sizes = slot_sizes } } })
end

local function step_to(t, tick)
  t.step(tick - world:tick())
end

local function clay_and_bricks(storage)
  return { storage:amount("clay"), storage:amount("bricks") }
end

tm.test("oracle 1: a brick every 240 ticks", function(t)
  local producer, storage = spawn("brickyard")
  storage:alter("clay", 4)
  t.equal(clay_and_bricks(storage), { 3, 0 })
  for bricks, clay in ipairs { 2, 1, 0, 0 } do
    step_to(t, 240 * bricks - 1)
    t.equal(storage:amount("bricks"), bricks - 1)
    t.step(1)
    t.equal(clay_and_bricks(storage), { clay, bricks })
  end
  t.equal(producer:status(), "waiting_for_res")
end)

tm.test("oracle 2: full output stops the line until there is room", function(t)
  local producer, storage = spawn("brickyard", { Storage = { stock = { bricks = 9 } } })
  storage:alter("clay", 3)
  step_to(t, 240)
  t.equal({ clay_and_bricks(storage), producer:status() }, { { 2, 10 }, "inventory_full" })
  step_to(t, 300)
  storage:alter("bricks", -1)
  t.equal({ clay_and_bricks(storage), producer:status() }, { { 1, 9 }, "producing" })
  step_to(t, 539)
  t.equal(clay_and_bricks(storage), { 1, 9 })
  t.step(1)
  t.equal(clay_and_bricks(storage), { 1, 10 })
end)

tm.test("oracle 3: a pause keeps the remaining ticks", function(t)
  local producer, storage = spawn("brickyard")
  storage:alter("clay", 1)
  step_to(t, 100)
  producer:pause()
  t.equal(producer:status(), "paused")
  step_to(t, 200)
  producer:resume()
  step_to(t, 339)
  t.equal(storage:amount("bricks"), 0)
  t.step(1)
  t.equal(storage:amount("bricks"), 1)
end)

tm.test("oracle 4: output that no longer fits is lost", function(t)
  local producer, storage = workshop({
    [55] = { consumes = { { "cattle", -1 } }, produces = { { "food", 2 } }, time = 15 },
    [56] = { consumes = { { "pigs", -1 } }, produces = { { "food", 2 } }, time = 15 },
  }, { cattle = 4, pigs = 6, food = 12 })
  storage:alter("food", 10)
  storage:alter("cattle", 2)
  storage:alter("pigs", 2)
  t.equal({ producer:line_status(55), producer:line_status(56) }, { "producing", "producing" })
  t.step(240)
  t.equal(storage.stock, { food = 12, cattle = 1, pigs = 1 })
  t.equal(world:resource("Ledger").produced.food, 4)
end)

tm.test("oracle 5: rival lines take turns", function(t)
  local _, storage = workshop({
    { consumes = { { "wood", -1 } }, produces = { { "chairs", 1 } } },
    { consumes = { { "wood", -1 } }, produces = { { "tables", 1 } } },
  }, { wood = 5, chairs = 5, tables = 5 })
  storage:alter("wood", 1)
  step_to(t, 16)
  t.equal(storage.stock, { chairs = 1 })
  step_to(t, 40)
  storage:alter("wood", 1)
  step_to(t, 55)
  t.equal(storage.stock, { chairs = 1 })
  t.step(1)
  t.equal(storage.stock, { chairs = 1, tables = 1 })
end)

tm.test("a rival cannot take one input from between another line's two", function(t)
  local producer, storage = workshop({
    { consumes = { { "a", -1 }, { "b", -1 } } },
    { consumes = { { "b", -1 } } },
  }, { a = 1, b = 1 })
  storage:alter("a", 1)
  storage:alter("b", 1)
  t.equal({ producer:line_status(1), producer:line_status(2) }, { "producing", "waiting_for_res" })
end)

tm.test("room that the inputs would free does not count", function(t)
  local producer, storage = workshop({ { consumes = { { "a", -2 } }, produces = { { "a", 1 } } } }, { a = 2 })
  storage:alter("a", 2)
  t.equal(producer:status(), "inventory_full")
end)

tm.test("levels choose the lines, and a single-use line ends as done", function(t)
  local producer, storage = workshop({
    low = { produces = { { "a", 1 } }, enabled_by_default = false, level = { 0 } },
    high = { produces = { { "b", 1 } }, enabled_by_default = false, level = { 1, 2 } },
    gift = { produces = { { "c", 1 } }, enabled_by_default = false },
  }, { a = 9, b = 9, c = 9 })
  t.equal(producer:status(), "none")
  producer:set_level(0)
  producer:add_line("gift", true)
  t.step(24)
  producer:set_level(2)
  t.step(32)
  t.equal({ storage.stock, producer:status() }, { { a = 1, b = 2, c = 1 }, "done" })
  t.fails(function()
    producer:add_line("middle")
  end, "no line `middle`")
end)

tm.test("start_finished gives a batch, and the status ignores unanimated lines", function(t)
  local lines = { { produces = { { "a", 2 } } }, { produces = { { "b", 1 } }, changes_animation = false } }
  local producer, storage = workshop(lines, { a = 2, b = 5 }, { start_finished = true })
  t.equal({ storage.stock, producer:status() }, { { a = 2, b = 1 }, "inventory_full" })
end)

tm.test("a mine pauses when its input runs out", function(t)
  local producer, storage = spawn("brickyard", { Producer = { is_mine_for = "heap" } })
  storage:alter("clay", 2)
  t.step(479)
  t.equal(producer:status(), "producing")
  t.step(1)
  t.equal({ storage:amount("bricks"), producer:status() }, { 2, "paused" })
end)

tm.test("a mine whose last batch fills its storage pauses too", function(t)
  local mine = { Producer = { is_mine_for = "heap" }, Storage = { stock = { clay = 1, bricks = 9 } } }
  local producer = spawn("brickyard", mine)
  t.step(240)
  t.equal(producer:status(), "paused")
end)

tm.test("a line of no time makes one batch a tick", function(t)
  local _, storage = workshop({ { produces = { { "a", 1 } }, time = 0 } }, { a = 1000 })
  t.step(5)
  t.equal(storage:amount("a"), 5)
end)

tm.test("a removed producer refunds nothing, and its batch never ends", function(t)
  local producer, storage = spawn("brickyard", { Storage = { stock = { clay = 1 } } })
  local e = producer.entity
  world:remove(e, "Producer")
  world:add(
    e,
    "Producer",
    { productionlines = { [33] = { consumes = { { "clay", -1 } }, produces = { { "bricks", 1 } } } } }
  )
  t.step(300)
  t.equal(storage.stock, {})
end)

tm.test("a producer on a shared storage wakes when the settlement's stock changes", function(t)
  local town = world:spawn("town")
  local lines = { { consumes = { { "clay", -1 } }, produces = { { "bricks", 1 } } } }
  spawn("depot", { Owned = { settlement = town }, Producer = { productionlines = lines } })
  t.step(5)
  world:get(town, "Storage"):alter("clay", 1)
  t.step(16)
  t.equal(world:get(town, "Storage").stock, { bricks = 1 })
end)

tm.test("an amount with the wrong sign is refused", function(t)
  t.fails(function()
    workshop({ bake = { consumes = { { "flour", 1 } } } }, {})
  end, "line bake: item 1 of `consumes` must be a good and a negative amount")
end)

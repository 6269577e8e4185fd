local tm = require "tidemill"
local world = tm.world

tm.component("Tally", {
  state = { changes = 0 },
  on = {
    storage_changed = function(self)
      self.changes = self.changes + 1
    end,
  },
})

local function storage_of(data)
  return world:get(world:spawn(nil, { Storage = data }), "Storage")
end

---Each step is a good, a delta, and the part of it that must come back.
local function kind_test(name, data, steps)
  tm.test(name, function(t)
    local storage = storage_of(data)
    for i, step in ipairs(steps) do
      local before = storage:amount(step[1])
      t.equal({ i, storage:alter(step[1], step[2]) }, { i, step[3] })
      t.equal(storage:amount(step[1]), before + step[2] - step[3])
    end
  end)
end

kind_test(
  "oracle 6: slots",
  { SlotsStorage = { slot_sizes = { clay = 4, bricks = 10 } } },
  { { "clay", 6, 2 }, { "clay", -5, -1 }, { "boards", 3, 3 }, { "boards", -3, -3 } }
)
kind_test("oracle 7: a ship's hold", { PositiveTotalNumSlotsStorage = { limit = 120, slotnum = 4 } }, {
  { "A", 100, 0 },
  { "B", 10, 0 },
  { "C", 5, 0 },
  { "D", 2, 0 },
  { "E", 1, 1 },
  { "D", 10, 7 },
  { "C", -9, -4 },
  { "E", 1, 0 },
})
kind_test("positive", { PositiveStorage = {} }, { { 1, 1e9, 0 }, { 1, -1e9 - 5, -5 } })
kind_test("sized", { PositiveSizedSlotStorage = { limit = 8 } }, { { 1, 9, 1 }, { 2, 8, 0 }, { 3, -1, -1 } })
kind_test("generic", { GenericStorage = {} }, { { 1, -7, 0 }, { 1, 1e9, 0 } })
kind_test(
  "specialized",
  { SpecializedStorage = { resources = { 1 } } },
  { { 1, -7, 0 }, { 1, 1e9, 0 }, { 2, 1, 1 }, { 2, -1, -1 } }
)
kind_test(
  "sized specialized",
  { SizedSpecializedStorage = { slot_sizes = { a = 4 } } },
  { { "a", -7, 0 }, { "a", 12, 1 }, { "b", -1, -1 } }
)
kind_test("total", { TotalStorage = { limit = 10 } }, { { 1, 11, 1 }, { 2, -3, 0 }, { 1, 4, 1 } })
kind_test(
  "positive total",
  { PositiveTotalStorage = { limit = 10 } },
  { { 1, 7, 0 }, { 2, -3, -3 }, { 2, 4, 1 } }
)
local PER_GOOD_WITH_TWO_SLOTS = { { 1, 6, 1 }, { 2, 5, 0 }, { 3, 1, 1 }, { 1, -5, 0 }, { 3, 1, 0 } }
kind_test(
  "sized with slots",
  { PositiveSizedNumSlotStorage = { limit = 5, slotnum = 2 } },
  PER_GOOD_WITH_TWO_SLOTS
)
kind_test(
  "the 2011 spelling limits each good",
  { inventory = { PositiveTotalNumSlotStorage = { limit = 5, slotnum = 2 } } },
  PER_GOOD_WITH_TWO_SLOTS
)
kind_test("without a kind it holds 30 of each", {}, { { 1, 31, 1 }, { 2, 30, 0 } })
kind_test(
  "a shared storage without a settlement holds nothing",
  { SettlementStorage = {} },
  { { 1, 3, 3 }, { 1, -3, -3 } }
)

tm.test("two kinds and fractions are refused", function(t)
  t.fails(function()
    storage_of { PositiveStorage = {}, inventory = { GenericStorage = {} } }
  end, "one kind")
  t.fails(function()
    storage_of({}):alter("clay", 0.5)
  end, "whole amounts")
end)

tm.test("listeners are told inside the call, and only of changes", function(t)
  local e = world:spawn("ship", { Tally = {} })
  world:get(e, "Storage"):alter("clay", -1)
  t.equal(world:get(e, "Tally").changes, 0)
  world:get(e, "Storage"):alter("clay", 1)
  t.equal(world:get(e, "Tally").changes, 1)
end)

tm.test("a shared storage is its settlement's, and leaves it whole when it goes", function(t)
  local town = world:spawn("town")
  local depot = world:spawn("depot", { Owned = { settlement = town }, Tally = {} })
  t.equal(world:get(depot, "Storage"):alter("clay", 32), 2)
  local heard = world:get(depot, "Tally").changes
  world:get(town, "Storage"):alter("clay", -1)
  t.equal(world:get(depot, "Tally").changes, heard + 1)
  world:despawn(depot)
  t.equal(world:get(town, "Storage"):amount("clay"), 29)
  t.equal(world:get(town, "Storage").sharers, {})
end)

tm.test("lowering the limit trims each good, and stops at 0", function(t)
  local storage = storage_of { PositiveSizedSlotStorage = { limit = 10 }, stock = { a = 12, b = 3 } }
  t.equal(storage.stock, { a = 10, b = 3 })
  storage:adjust_limit(-5)
  t.equal(storage.stock, { a = 5, b = 3 })
  storage:adjust_limit(-50)
  storage:adjust_limit(2)
  t.equal({ storage:limit(), storage.stock }, { 2, {} })
end)

tm.test("the ledger follows goods into the world, between storages and out of it", function(t)
  local from, to =
    storage_of { stock = { clay = 20 } }, storage_of { PositiveSizedSlotStorage = { limit = 8 } }
  from:create("clay", 15)
  t.equal(from:give(to, "clay", 10), 8)
  t.equal(world:resource("Ledger").balance.clay, 30)
  world:despawn(to.entity)
  t.equal(world:resource("Ledger").balance.clay, 22)
end)

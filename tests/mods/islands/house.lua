local tm = require "tidemill"
local helpers = require "islands.tests.helpers"
local world = tm.world

local MONTH = 480

local function live(t, e, months, goods)
  for _ = 1, months do
    for _, good in ipairs(goods) do
      world:get(e, "Storage"):create(good, 1)
    end
    t.step(MONTH)
  end
end

tm.test("a house pays taxes, fills up and rises while its needs are met", function(t)
  local town = helpers.start(t)
  local e = helpers.build(town, "house")
  local house = world:get(e, "House")
  live(t, e, 1, { "food", "faith" })
  t.equal({ town.faction:gold(), house.inhabitants }, { 4963, 2 })
  live(t, e, 8, { "food", "faith" })
  t.equal({ house.tier, town.storage:amount("boards") }, { 2, 56 })
  t.equal(world:get(e, "Producer"):inputs(), { food = true, faith = true, cloth = true, bread = true })
end)

tm.test("a neglected house empties and falls back", function(t)
  local town = helpers.start(t)
  local e = helpers.build(town, "house")
  local house = world:get(e, "House")
  live(t, e, 9, { "food", "faith" })
  town.storage:create("food", -1000)
  live(t, e, 40, {})
  t.equal({ house.tier, house.inhabitants }, { 1, 1 })
end)

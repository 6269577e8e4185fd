local tm = require "tidemill"
local world = tm.world

tm.test("the garden has ten seeds, each with a rate of its own", function(t)
  t.scenario("default")
  local rates = {}
  for _, crop in world:query("Crop") do
    t.equal(crop.stage, "seed")
    assert(crop.rate >= 0.1 and crop.rate <= 0.5 and not rates[crop.rate])
    rates[crop.rate] = true
  end
  t.equal(world:count("Crop"), 10)
end)

tm.test("a crop passes through its stages and stops when ripe", function(t)
  local e = world:spawn("wheat", { Crop = { slowest = 1, fastest = 1 } })
  local crop = world:get(e, "Crop")
  t.step(tm.ticks(1.5))
  t.equal(crop.stage, "sprout")
  t.step(tm.ticks(2))
  t.equal(crop.stage, "ripe")
  t.equal(world:has(e, "Growing"), false)
end)

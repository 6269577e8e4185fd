local tm = require "tidemill"
local world = tm.world

tm.test("a campfire burns for three seconds", function(t)
  local e = world:spawn("campfire")
  t.step(tm.ticks(2.9))
  t.equal(world:alive(e), true)
  t.step(tm.ticks(0.2))
  t.equal(world:alive(e), false)
end)

tm.test("a bonfire starts with four times the fuel", function(t)
  t.equal(world:get(world:spawn("bonfire"), "Fire").fuel, 12)
end)

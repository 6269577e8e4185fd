local tm = require "tidemill"
local world = tm.world

local function faction(fields)
  return world:get(world:spawn("player", { Faction = fields }), "Faction")
end

tm.test("one side is enough for a war, and outlaws fight everyone else", function(t)
  local a, b, outlaw = faction {}, faction {}, faction { outlaw = true }
  t.equal({ a:at_war_with(b), a:at_war_with(outlaw), outlaw:at_war_with(outlaw) }, { false, true, false })
  b.enemies[a.entity] = true
  t.equal({ a:at_war_with(b), b:at_war_with(a) }, { true, true })
end)

tm.test("gold never goes below 0", function(t)
  local a, b = faction {}, faction {}
  a:pay(b, 300)
  t.equal(a:earn(-800), -100)
  t.equal({ a:gold(), b:gold() }, { 0, 1300 })
end)

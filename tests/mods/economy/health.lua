local tm = require "tidemill"
local world = tm.world

tm.component("Scars", {
  state = { left = tm.list(tm.number()) },
  on = {
    damaged = function(self, hit)
      table.insert(self.left, hit.health)
    end,
  },
})

tm.test("oracle 9: damage subtracts, healing has no ceiling, and 0 removes", function(t)
  local e = world:spawn(nil, { Health = { maxhealth = 1000 } })
  local health = world:get(e, "Health")
  t.equal(health.health, 1000)
  health:damage(300)
  t.equal(health.health, 700)
  health:damage(-500)
  t.equal(health.health, 1200)
  t.equal(health:damage(5000), 0)
  t.equal(world:alive(e), false)
end)

tm.test("the entity hears of damage at once", function(t)
  local e = world:spawn(nil, { Health = { maxhealth = 10, health = 4 }, Scars = {} })
  world:get(e, "Health"):damage(1.5)
  t.equal(world:get(e, "Scars").left, { 2.5 })
end)

tm.test("maxhealth is mandatory", function(t)
  t.fails(function()
    world:spawn(nil, { Health = {} })
  end, "maxhealth")
end)

local tm = require "tidemill"
local world = tm.world

tm.test("a weapon fires within its range, and then reloads", function(t)
  local weapon = world:get(world:spawn("soldier"), "Weapon")
  local near = world:spawn("soldier", { Position = { x = 3, y = 0 } })
  local far = world:spawn("soldier", { Position = { x = 3, y = 1 } })
  t.equal({ weapon:fire(far), weapon:fire(near), weapon:fire(near) }, { false, true, false })
  t.step(15)
  t.equal(weapon:fire(near), false)
  t.step(1)
  t.equal({ weapon:fire(near), world:get(near, "Health").health }, { true, 80 })
end)

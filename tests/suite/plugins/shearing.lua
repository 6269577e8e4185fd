local tm = require "tidemill"
local world = tm.world

tm.test("shearing takes all the wool", function(t)
  local e = world:spawn "sheep"
  t.equal(world:get(e, "Sheep").wool, 3)
  t.run "shear"
  t.equal(world:get(e, "Sheep").wool, 0)
end)

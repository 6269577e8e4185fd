local tm = require "tidemill"
local world = tm.world

tm.setup(function()
  world:spawn(nil, { Position = { x = 5, y = 4 } })
end)

tm.system("walk", {
  query = { "Position" },
  each = function(at, e)
    if world:tick() == 2 then
      world:despawn(e)
      world:spawn(nil, { Position = { x = 0.5 } })
    else
      at.y = at.y + 1
    end
    if world:tick() == 3 then
      tm.log("arrived", { say = "two\nlines" })
    end
  end,
})

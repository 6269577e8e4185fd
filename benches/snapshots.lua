-- Entities of four numeric components, with a mix of fractions and whole numbers.

local tm = require "tidemill"
local world = tm.world

tm.component("Velocity", { state = { x = 0, y = 0 } })
tm.component("Health", { state = { current = 0, most = 0 } })
tm.component("Heat", { state = { degrees = 0, fuel = 0 } })

tm.system("move", {
  query = { "Position", "Velocity" },
  each = function(position, velocity)
    position.x, position.y = position.x + velocity.x, position.y + velocity.y
  end,
})

tm.setup(function()
  local random = math.random
  for _ = 1, tm.settings.entities do
    world:spawn(nil, {
      Position = { x = random(), y = random() },
      Velocity = { x = random(), y = random() },
      Health = { current = random(100), most = 100 },
      Heat = { degrees = random(), fuel = random(50) },
    })
  end
end)

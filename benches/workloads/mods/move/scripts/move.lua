local tm = require "tidemill"
local world = tm.world

tm.component("Velocity", { state = { x = 0, y = 0 } })

tm.system("move", {
  query = { "Position", "Velocity" },
  each = function(position, velocity)
    position.x = position.x + velocity.x * 0.5
    position.y = position.y + velocity.y * 0.5
  end,
})

tm.setup(function()
  for n = 1, tm.settings.count do
    world:spawn(nil, { Position = {}, Velocity = { x = n % 7, y = n % 5 } })
  end
end)

---@return number
return function()
  local sum = 0
  for _, position in world:query "Position" do
    sum = sum + position.x + position.y
  end
  return sum
end

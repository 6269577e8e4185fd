local tm = require "tidemill"

tm.setup(function()
  for i = 1, tm.settings.count do
    local at = { x = math.random() * 1000, y = math.random() * 600 }
    tm.world:spawn(i % 20000 == 0 and "leader" or "walker", { Position = at })
  end
end)

tm.system("drift", {
  query = { "Position" },
  each = function(at)
    at.x = (at.x + 0.1) % 1000
  end,
})

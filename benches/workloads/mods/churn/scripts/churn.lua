local tm = require "tidemill"
local world = tm.world

tm.component("Velocity", { state = { x = 0, y = 0 } })

tm.system("in_batches", {
  enabled = tm.settings.batched,
  pre = function()
    if world:tick() % 2 == 1 then
      world:spawn_many(tm.settings.count, "spark")
    else
      world:despawn_all "Velocity"
    end
  end,
})

tm.system("clear", {
  enabled = not tm.settings.batched,
  query = { "Velocity" },
  each = function(_, e)
    world:despawn(e)
  end,
})

tm.system("fill", {
  enabled = not tm.settings.batched,
  pre = function()
    if world:tick() % 2 == 1 then
      for _ = 1, tm.settings.count do
        world:spawn "spark"
      end
    end
  end,
})

---@return number
return function()
  return world:count("Position", "Velocity")
end

local tm = require "tidemill"
local world = tm.world

tm.component("Velocity", { state = { x = 0, y = 0 } })
tm.component("Burning", { state = { heat = 1 } })

tm.system("in_batches", {
  enabled = tm.settings.batched,
  pre = function()
    if world:tick() % 2 == 1 then
      world:add_all("Burning", "Velocity")
    else
      world:remove_all "Burning"
    end
  end,
})

tm.system("toggle", {
  enabled = not tm.settings.batched,
  query = { "Velocity" },
  each = function(_, e)
    if world:tick() % 2 == 1 then
      world:add(e, "Burning")
    else
      world:remove(e, "Burning")
    end
  end,
})

tm.setup(function()
  for _ = 1, tm.settings.count do
    world:spawn(nil, { Position = {}, Velocity = {} })
  end
end)

---@return number
return function()
  return world:count "Burning"
end

local tm = require "tidemill"
local world = tm.world

local TAGS = { "A", "B", "C", "D", "E" }
for _, tag in ipairs(TAGS) do
  tm.component(tag)
end

---@return tm.Entity[]
local function shuffled_entities()
  local all = {}
  for e in world:query() do
    local at = math.random(#all + 1)
    all[#all + 1] = all[at] or e
    all[at] = e
  end
  return all
end

-- Leaves the free slots in a random order.
tm.setup(function()
  for _ = 1, tm.settings.scrambled and tm.settings.count or 0 do
    world:spawn()
  end
  for _, e in ipairs(shuffled_entities()) do
    world:despawn(e)
  end
end)

---Moves each entity through random archetypes.
return function()
  for _, tag in ipairs(tm.settings.scrambled and TAGS or {}) do
    for _, e in ipairs(shuffled_entities()) do
      if math.random(2) == 1 then
        world:add(e, tag)
      end
    end
  end
end

-- Mixes changes to whole archetypes with changes to single entities, and compares every row with a plain model.

local tm = require "tidemill"
local world = tm.world

local NAMES = { "A", "B", "C" }
tm.component("A", { state = { n = 0 } })
tm.component("B", { state = { n = 0, padding = 0 } })
tm.component("C", { state = { n = 0, padding = 0, more = 0 } })

local model = tm.scratch()

local function pick(list)
  return list[math.random(#list)]
end

local function spawn()
  for _ = 1, math.random(8) do
    model[world:spawn(nil, NAMES)] = { A = 0, B = 0, C = 0 }
  end
end

local function toggle_one(name)
  local e = next(model)
  if e and model[e][name] then
    world:remove(e, name)
    model[e][name] = nil
  elseif e then
    world:add(e, name)
    model[e][name] = 0
  end
end

local function add_all(name)
  world:add_all(name)
  for _, values in pairs(model) do
    values[name] = values[name] or 0
  end
end

local function remove_all(name)
  world:remove_all(name)
  for _, values in pairs(model) do
    values[name] = nil
  end
end

local function despawn_all(name)
  world:despawn_all(name)
  for e, values in pairs(model) do
    model[e] = not values[name] and values or nil
  end
end

local CHANGES = { spawn, spawn, toggle_one, add_all, add_all, add_all, remove_all, remove_all, despawn_all }

tm.system("change", {
  pre = function()
    pick(CHANGES)(pick(NAMES))
    for e, values in pairs(model) do
      for _, name in ipairs(NAMES) do
        local view = world:get(e, name)
        assert((view and view.n) == values[name], name)
        values[name] = view and view.n + e
      end
    end
  end,
})

for _, name in ipairs(NAMES) do
  tm.system("raise_" .. name, {
    query = { name },
    each = function(view, e)
      view.n = view.n + e
    end,
  })
end

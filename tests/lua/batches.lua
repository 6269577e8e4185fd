-- Random changes to many entities. The setting `batched` picks the batch calls, or loops over the single ones.

local tm = require "tidemill"
local world = tm.world

tm.resource("Log", { state = { hooks = tm.list(tm.text()), near = tm.list(tm.entity()), seen = 0 } })

local function hook(word)
  return function(view)
    table.insert(world:resource("Log").hooks, word .. view.entity)
  end
end

tm.component("Tag")
tm.component("Bag", { config = { size = 1 }, state = { worth = 2, items = tm.list(tm.int()), label = "" } })
tm.component("Strap", { requires = { "Bag" } })
tm.component("Hooked", { init = hook "init", remove = hook "remove" })
tm.component("Watched")
tm.component("Name", { state = { n = 0 } })
tm.component("Nickname", { extends = "Name", state = { extra = 7 } })

tm.system("watch", { query = { "Watched" }, enter = hook "enter", exit = hook "exit" })
tm.system("notice", {
  query = { "Bag" },
  changed = { "Bag" },
  interval = 3,
  each = function(_, e)
    world:resource("Log").seen = world:resource("Log").seen + e
  end,
})

local loops = {}

function loops.spawn_many(_, count, template, overrides)
  for _ = 1, count do
    world:spawn(template, overrides)
  end
end

function loops.despawn_all(_, ...)
  for e in world:query(...) do
    world:despawn(e)
  end
end

function loops.add_all(_, name, ...)
  for e in world:query(...) do
    if not world:has(e, name) then
      world:add(e, name)
    end
  end
end

function loops.remove_all(_, name, ...)
  for e in world:query(name, ...) do
    world:remove(e, name)
  end
end

local NAMES = { "Tag", "Tag", "Bag", "Bag", "Strap", "Position", "Hooked", "Watched", "Name", "Nickname" }
local TEMPLATES = { "mule", "mule", "scout", "ghost" }
local calls = tm.settings.batched and world or loops

local function pick(list)
  return list[math.random(#list)]
end

local function change()
  local names = { pick(NAMES), math.random(2) == 1 and pick(NAMES) or nil }
  local call = pick { "spawn_many", "despawn_all", "add_all", "add_all", "remove_all", "remove_all" }
  if call == "spawn_many" then
    names = { math.random(0, 9), pick(TEMPLATES), math.random(4) == 1 and { Tag = true } or nil }
  end
  local ok, problem = pcall(calls[call], world, unpack(names))
  assert(ok or problem:find "requires" or problem:find "only one", problem)
end

tm.system("stir", {
  pre = function()
    local log = world:resource "Log"
    log.hooks = {}
    change()
    world:try(change)
    change()
    for e, bag in world:query "Bag" do
      if math.random(4) == 1 then
        bag.worth, bag.items[1], bag.label = math.random(9), e, tostring(e)
        world:after(math.random(5), e, "ring")
      end
    end
    log.near = world:within(0, 0, 9, "Tag")
  end,
})

-- Makes every kind of change at random, from systems, hooks, handlers, timers, commands and trials.

local tm = require "tidemill"
local world, random = tm.world, math.random

local NAMES = { "Position", "Body", "Bag", "Satchel", "Tag" }
local WORDS = { "a", "b", "two words", "line\nbreak", "\255", "$map" }
local NUMBERS = { 0, -0.0, 1, -2.5, 1e300, 1 / 0, 2 ^ 53 - 1 }

local function pick(list)
  return list[random(#list)]
end

local function someone()
  local known = world:resource("Census").known
  return known[random(#known + 1)]
end

local function spawn()
  local overrides = random(2) == 1 and { Body = { weight = random(9), mood = "calm" } } or nil
  local known = world:resource("Census").known
  known[math.min(#known + 1, random(30))] = world:spawn(random(2) == 1 and "thing" or nil, overrides)
end

local function edit(bag)
  local choice = random(7)
  if choice == 1 then
    table.insert(bag.items, pick(WORDS))
  elseif choice == 2 then
    table.remove(bag.items)
  elseif choice == 3 then
    bag.counts[random(3)] = random(2) == 1 and random(9) or nil
  elseif choice == 4 then
    bag.junk = { [pick(WORDS)] = { pick(NUMBERS) }, [random(2)] = true }
  elseif choice == 5 then
    table.insert(bag.label.parts, random(9))
  elseif choice == 6 then
    bag.items, bag.name = { pick(WORDS) }, pick(WORDS)
  else
    bag.size = random(3)
  end
end

local function act()
  local e, choice = someone(), random(14)
  local bag, body, name = world:get(e, "Bag"), world:get(e, "Body"), pick(NAMES)
  if choice <= 2 or not world:alive(e) then
    spawn()
  elseif choice == 3 then
    world:despawn(e)
  elseif choice == 4 then
    world:remove(e, name)
  elseif choice == 5 then
    pcall(world.add, world, e, name)
  elseif choice == 6 and body then
    body.speed, body.friend, body.is_awake = pick(NUMBERS), someone(), random(2) == 1
    body.mood = pick { "calm", "wild" }
  elseif choice == 7 and bag then
    local items = bag.items
    pcall(world.call, world, e, "poke")
    items[#items + 1] = "kept"
  elseif choice == 8 then
    world:after(random(0, 2), e, "nudge")
  elseif choice == 9 then
    world:try(act)
  elseif choice == 10 then
    world:command(1, "stir", { n = random(3) })
  elseif choice == 11 then
    world:emit("news")
  elseif bag then
    edit(bag)
  end
end

tm.resource("Census", { state = { known = tm.list(tm.entity()), news = 0 } })
tm.component("Tag", {})
tm.component("Body", {
  config = { weight = 1 },
  state = { speed = 0, friend = tm.entity(), is_awake = false, mood = tm.enum { "calm", "wild" } },
})
tm.component("Bag", {
  state = {
    size = 0,
    name = "",
    items = tm.list(tm.text()),
    counts = tm.map(tm.int(), tm.int()),
    label = tm.record { parts = tm.list(tm.int()) },
    junk = tm.any(),
  },
  init = edit,
  remove = edit,
  on = {
    nudge = edit,
    poke = function(self)
      edit(self)
      act()
      assert(random(3) > 1, "ouch")
    end,
  },
})
tm.component("Satchel", { extends = "Bag", state = { strap = 1 } })

tm.on("news", function()
  local census = world:resource "Census"
  census.news = census.news + 1
end)
tm.command("stir", {
  args = { n = tm.int() },
  check = function(_, args)
    return args.n > 1
  end,
  apply = act,
})

tm.system("chaos", {
  pre = function()
    for _ = 1, 20 do
      act()
    end
  end,
})
tm.system("drift", {
  query = { "Position", "Bag" },
  enter = function(_, bag)
    edit(bag)
  end,
  each = function(at, bag)
    at.x = at.x + #bag.items
  end,
})
tm.system("settle", {
  query = { "Position" },
  changed = { "Position" },
  each = function(at)
    at.y = at.x % 3
  end,
})

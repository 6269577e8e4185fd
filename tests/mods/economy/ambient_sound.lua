local tm = require "tidemill"
local ambient_sound = require "economy.ambient_sound"
local world = tm.world

local function bell(x, faction)
  return world:spawn(nil, {
    AmbientSound = { soundfiles = { "bell.ogg", "choir.ogg" } },
    Position = { x = x, y = 0 },
    Owned = { faction = faction },
  })
end

tm.test("a faction hears its own sounds nearby, each with a fixed pause", function(t)
  local us, them = world:spawn("player"), world:spawn("player")
  local e = bell(3, us)
  bell(2, them)
  bell(30, us)
  local heard = ambient_sound.heard_by(us, 0, 0, 10)
  local pause = heard[1].pause
  assert(pause >= 20 and pause <= 35)
  t.equal(heard, { { entity = e, files = { "bell.ogg", "choir.ogg" }, x = 3, y = 0, pause = pause } })
  t.step(100)
  t.equal(ambient_sound.heard_by(us, 0, 0, 10), heard)
  world:despawn(e)
  t.equal(ambient_sound.heard_by(us, 0, 0, 10), {})
end)

tm.test("a collector plays its first file, while it works", function(t)
  local e = world:spawn("picky_carrier", { Position = { x = 1, y = 2 } })
  t.equal(world:get(e, "AmbientSound"):sound(), nil)
  world:get(e, "Collector").phase = "working"
  t.equal(world:get(e, "AmbientSound"):sound(), { entity = e, files = { "axe.ogg" }, x = 1, y = 2 })
end)

tm.test("without a position there is no sound", function(t)
  t.equal(world:get(world:spawn("carrier"), "AmbientSound"):sound(), nil)
end)

-- Many components of one kind, each with a system, a watcher and a handler for an event that all share.

local tm = require "tidemill"
local world = tm.world

local PERIOD = 40

for n = 0, tm.settings.components - 1 do
  tm.component("C" .. n, {
    config = { rate = 1 },
    state = { level = 0, label = "", log = tm.list(tm.int()) },
    on = {
      ring = function(part)
        part.log[1] = world:tick()
        world:after(PERIOD, part.entity, "ring")
      end,
    },
  })
  tm.system("s" .. n, {
    query = { "C" .. n },
    enter = function(_, e)
      world:after(1 + e % PERIOD, e, "ring")
    end,
    each = function(part)
      part.level = part.level + part.rate
    end,
  })
end

local tm = require "tidemill"
local players = require "tiles.players"
local turns = require "tiles.turns"
local world = tm.world

local helpers = {}

function helpers.deal(t, settings, seats)
  t.seats(seats or 2)
  turns.deal { start = settings.start or "D", deck = settings.deck or "", counts = settings.counts or "" }
end

function helpers.place(x, y, rotation)
  assert(world:command(world:turn(), "place_tile", { x = x, y = y, rotation = rotation }))
end

-- Puts a meeple on `zone`, or skips when there is none.
function helpers.man(zone)
  assert(world:command(world:turn(), zone and "place_meeple" or "skip", { zone = zone }))
end

-- Plays turns of the form { x, y, rotation, zone? }.
function helpers.play(list)
  for _, turn in ipairs(list) do
    helpers.place(turn[1], turn[2], turn[3])
    helpers.man(turn[4])
  end
end

-- One field of every player, by seat.
function helpers.each(field)
  local values = {}
  for seat = 1, world:seats() do
    values[seat] = players.at(seat)[field]
  end
  return values
end

return helpers

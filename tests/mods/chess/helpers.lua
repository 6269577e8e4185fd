local tm = require "tidemill"
local fen = require "chess.fen"
local game = require "chess.game"
local position = require "chess.position"
local world = tm.world

local helpers = {}

-- Sends a move for the side whose turn it is.
function helpers.send(uci)
  return world:command(world:turn(), "move", { uci = uci })
end

function helpers.play(moves)
  for uci in moves:gmatch("%S+") do
    assert(helpers.send(uci))
  end
end

function helpers.start(t, start, moves)
  t.seats(2)
  game.start(start or fen.START)
  helpers.play(moves or "")
end

function helpers.fen()
  return fen.write(position.read())
end

return helpers

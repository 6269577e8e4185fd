local tm = require "tidemill"
local Board = require "chess.board"
local attacks = require "chess.attacks"
local fen = require "chess.fen"
local notation = require "chess.notation"
local position = require "chess.position"
local world = tm.world

tm.invariant("no two pieces share a square", function()
  local taken = {}
  for _, piece in world:query("Piece") do
    if taken[piece.square] then
      return false, "two pieces stand on " .. piece.square
    end
    taken[piece.square] = true
  end
  return true
end)

tm.invariant("no move leaves its own king in check", function()
  local board = world:resource("Chess").start ~= "" and position.read()
  return not (board and attacks.in_check(board, 3 - board.side)), "the side that is not to move is in check"
end)

tm.invariant("the final position follows from the moves", function()
  if not world:result() then
    return true
  end
  local game = world:resource("Chess")
  local replayed = assert(fen.read(game.start))
  for _, uci in ipairs(game.moves) do
    Board.make(replayed, assert(notation.read_uci(uci)))
  end
  local actual, expected = fen.write(position.read()), fen.write(replayed)
  return actual == expected, ("the pieces show %s, but the moves lead to %s"):format(actual, expected)
end)

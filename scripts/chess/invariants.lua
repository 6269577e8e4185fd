local tm = require "tidemill"
local Board = require "chess.board"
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

-- Reading a FEN also proves one king a side, no pawn on an end rank and no king left in check.
tm.invariant("the position is legal and follows from the moves", function()
  local game = world:resource("Chess")
  if game.start == "" then
    return true
  end
  local replayed, actual = assert(fen.read(game.start)), fen.write(position.read())
  for _, uci in ipairs(game.moves) do
    Board.make(replayed, assert(notation.read_uci(uci)))
  end
  if fen.write(replayed) ~= actual then
    return false, ("the pieces show %s, but the moves lead to %s"):format(actual, fen.write(replayed))
  end
  local board, problem = fen.read(actual)
  return board ~= nil, problem
end)

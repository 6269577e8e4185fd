-- The list of moves, and the sound of the last one.
local Board = require "chess.board"
local fen = require "chess.fen"
local notation = require "chess.notation"

---@param draw tm.Draw
---@param game Chess
return function(draw, game)
  local board, rows, last = assert(fen.read(game.start)), {}, nil
  for _, uci in ipairs(game.moves) do
    local move = assert(notation.read_uci(uci))
    if board.side == Board.WHITE or #rows == 0 then
      rows[#rows + 1] = { Board.move_number(board) .. ".", "…", "" }
    end
    last = notation.san(board, move)
    rows[#rows][board.side + 1] = last
    Board.make(board, move)
  end
  draw.heading { text = "Moves" }
  if last then
    draw.table { columns = { "", "White", "Black" }, rows = rows }
    local notes = last:find("[+#]") and { 523, 784 } or last:find("x") and { 196, 147 } or { 220 }
    draw.sound { id = #game.moves, notes = notes, seconds = 0.06 }
  else
    draw.note { text = "Click a piece, then where it goes." }
  end
end

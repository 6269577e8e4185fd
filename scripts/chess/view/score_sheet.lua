-- The list of moves, and the sound of the last one.
local Board = require "chess.board"
local pgn = require "chess.pgn"

---@param draw tm.Draw
---@param game Chess
return function(draw, game)
  local rows, last = {}, nil
  for _, move in ipairs(pgn.moves(game)) do
    if move.side == Board.WHITE or #rows == 0 then
      rows[#rows + 1] = { move.number .. ".", "…", "" }
    end
    rows[#rows][move.side + 1], last = move.san, move.san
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

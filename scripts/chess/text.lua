-- The board for a terminal.
local Board = require "chess.board"
local attacks = require "chess.attacks"
local fen = require "chess.fen"
local squares = require "chess.squares"

local text = {}

---@param board chess.Board
---@param last_move? string
---@param over boolean
---@return string
function text.board(board, last_move, over)
  local lines = {}
  for rank = 8, 1, -1 do
    local row = { rank .. " " }
    for file = 1, 8 do
      row[file + 1] = fen.letter(board.at[squares.at(file, rank)])
    end
    table.insert(lines, table.concat(row, " "))
  end
  table.insert(lines, "   a b c d e f g h")
  if last_move then
    table.insert(lines, "Last move: " .. last_move)
  end
  if not over then
    local side = board.side == Board.WHITE and "White (capitals)" or "Black (small letters)"
    local check = attacks.in_check(board, board.side) and ", in check" or ""
    table.insert(lines, ("Move %d: %s to play%s"):format(Board.move_number(board), side, check))
  end
  return table.concat(lines, "\n")
end

return text

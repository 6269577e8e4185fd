-- Says whether one move is legal, and in a player's words why not.
local Board = require "chess.board"
local attacks = require "chess.attacks"
local movegen = require "chess.movegen"
local squares = require "chess.squares"

local NAME = squares.NAME

local referee = {}

local function contains(list, count, move)
  for i = 1, count do
    if list[i] == move then
      return true
    end
  end
  return false
end

local function is_candidate(board, man, move)
  local candidates = {}
  return contains(candidates, movegen.candidates(board, man, candidates, 0), move)
end

local function why_no_candidate(board, man, to, promotion)
  local from = man.square
  if is_candidate(board, man, Board.move(from, to, Board.QUEEN)) then
    return ("a pawn on the last rank must become q, r, b or n, as in %s%sq"):format(NAME[from], NAME[to])
  elseif promotion ~= 0 and is_candidate(board, man, Board.move(from, to, 0)) then
    return "only a pawn that reaches the last rank is promoted"
  end
  for _, castle in ipairs(Board.CASTLES) do
    local at_home = man.kind == Board.KING and man.color == castle.color and from == castle.king
    if at_home and to == from + 2 * castle.step then
      return "you cannot castle: " .. movegen.castling_obstacle(board, castle)
    end
  end
  if to ~= from and board.at[to].color == man.color then
    return ("your own %s stands on %s"):format(Board.KINDS[board.at[to].kind], NAME[to])
  end
  return ("the %s on %s cannot reach %s"):format(Board.KINDS[man.kind], NAME[from], NAME[to])
end

---@param board chess.Board
---@param move integer
---@return string? objection nil for a legal move
function referee.objection(board, move)
  local count, legal = movegen.listed(board)
  if contains(legal, count, move) then
    return nil
  end
  local from, to, promotion = Board.unpack(move)
  local man = board.at[from]
  if man == Board.EMPTY then
    return ("there is no piece on %s"):format(NAME[from])
  elseif man.color ~= board.side then
    local kind, color = Board.KINDS[man.kind], Board.COLORS[man.color]
    return ("the %s on %s is %s, and %s is to move"):format(kind, NAME[from], color, Board.COLORS[board.side])
  elseif not is_candidate(board, man, move) then
    return why_no_candidate(board, man, to, promotion)
  end
  local already = man.kind ~= Board.KING and attacks.in_check(board, board.side)
  return already and "your king would still be in check" or "that would put your king in check"
end

return referee

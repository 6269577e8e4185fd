-- How a game ends, and the count that proves the move generator.
local Board = require "chess.board"
local attacks = require "chess.attacks"
local fen = require "chess.fen"
local movegen = require "chess.movegen"
local squares = require "chess.squares"

local make, unmake, legal = Board.make, Board.unmake, movegen.legal

local rules = { MAX_QUIET = 100 }

-- A fixed 46-bit number for each man on each square, so that the sum over any position is exact.
local KEYS, seed = {}, 1
local function next_23_bits()
  seed = seed * 48271 % 2147483647
  return bit.rshift(seed, 8)
end
for i = 1, 12 * 64 do
  KEYS[i] = next_23_bits() * 2 ^ 23 + next_23_bits()
end

---A number that two positions share when they count as the same for repetition.
---@param board chess.Board
---@return number
function rules.key(board)
  local passed = movegen.can_take_en_passant(board) and board.passed or 0
  local key = board.side + 2 * board.castling + 32 * passed
  local men = board.men
  for i = 1, men.count do
    local man = men[i]
    if not man.taken then
      key = key + KEYS[64 * (2 * man.kind - man.color) + squares.cell(man.square)]
    end
  end
  return key
end

---Whether no mate is possible: bare kings, one knight, or only bishops that all stand on one shade.
---@param board chess.Board
---@return boolean
function rules.lacks_material(board)
  local knights, shades = 0, 0 -- `shades` has a bit for each shade that a bishop stands on.
  local men = board.men
  for i = 1, men.count do
    local man = men[i]
    if not man.taken and man.kind ~= Board.KING then
      if man.kind == Board.KNIGHT then
        knights = knights + 1
      elseif man.kind == Board.BISHOP then
        shades = bit.bor(shades, 1 + (squares.file(man.square) + squares.rank(man.square)) % 2)
      else
        return false
      end
    end
  end
  return (knights == 0 and shades ~= 3) or (knights == 1 and shades == 0)
end

---Why the game is over, if it is. Draws need no claim.
---@param board chess.Board
---@param occurrences integer how often this position has stood, this time included
---@return string?
function rules.ending(board, occurrences)
  if rules.lacks_material(board) then
    return "insufficient material"
  elseif movegen.listed(board) == 0 then
    return attacks.in_check(board, board.side) and "checkmate" or "stalemate"
  elseif board.quiet >= rules.MAX_QUIET then
    return "fifty moves"
  elseif occurrences >= 3 then
    return "threefold repetition"
  end
end

local function count_leaves(board, depth, list, n)
  local leaves, last = 0, legal(board, list, n)
  for i = n + 1, last do
    local move = list[i]
    local victim, before = make(board, move)
    leaves = leaves + (depth == 1 and 1 or count_leaves(board, depth - 1, list, last))
    unmake(board, move, victim, before)
  end
  return leaves
end

---Counts the sequences of `depth` legal moves from a position, playing every one. Draws are ignored.
---@param position string a FEN
---@param depth integer
---@return integer
function rules.perft(position, depth)
  local board, problem = fen.read(position)
  if not board then
    error(problem, 2)
  elseif type(depth) ~= "number" or depth < 0 or depth % 1 ~= 0 then
    error(("the depth is a whole number from 0, not %s"):format(tostring(depth)), 2)
  end
  return depth == 0 and 1 or count_leaves(board, depth, {}, 0)
end

return rules

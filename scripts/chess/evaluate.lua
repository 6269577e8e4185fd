-- What the engine `search` thinks of a position, in hundredths of a pawn.
local tm = require "tidemill"
local Board = require "chess.board"
local squares = require "chess.squares"

local PAWN = Board.PAWN

tm.property(
  "worth",
  tm.int { min = 0, doc = "A chess piece's worth to the engine, in hundredths of a pawn." }
)

local evaluate = {}

-- With no more than this against it, a king should come out and fight.
local ENDGAME_MATERIAL = 1300
-- By kind, for each step towards the middle.
local CENTRE_BONUS = { 2, 8, 5, 1, 2, 0 }
-- By rank, counted from the pawn's own side.
local PAWN_BONUS = { 0, 0, 4, 12, 24, 45, 80, 0 }

-- From 0 in a corner to 6 in the middle.
local CENTRALITY = {}
for square = 1, squares.COUNT do
  CENTRALITY[square] = 7 - math.abs(squares.file(square) - 4.5) - math.abs(squares.rank(square) - 4.5)
end

---The worth of each kind, from its template. An empty square, kind 0, has none.
---@return integer[]
function evaluate.worths()
  local worths = { [0] = 0 }
  for kind, name in ipairs(Board.KINDS) do
    worths[kind] = tm.templates[name].worth
  end
  return worths
end

local function tally(army, worths)
  local material, placement = 0, 0
  for i = 1, army.count do
    local man = army[i]
    if not man.taken then
      material = material + worths[man.kind]
      placement = placement + CENTRE_BONUS[man.kind] * CENTRALITY[man.square]
      if man.kind == PAWN then
        local rank = squares.rank(man.square)
        placement = placement + PAWN_BONUS[man.color == Board.WHITE and rank or 9 - rank]
      end
    end
  end
  return material, placement
end

local function king_bonus(king, threat)
  return CENTRALITY[king.square] * (threat <= ENDGAME_MATERIAL and 10 or -8)
end

---@param board chess.Board
---@param worths integer[]
---@return number score for the side to move
function evaluate.position(board, worths)
  local ours, our_placement = tally(board.armies[board.side], worths)
  local theirs, their_placement = tally(board.armies[3 - board.side], worths)
  local king, other = board.kings[board.side], board.kings[3 - board.side]
  local our_total = ours + our_placement + king_bonus(king, theirs)
  local their_total = theirs + their_placement + king_bonus(other, ours)
  local score = our_total - their_total
  if ours ~= theirs and math.min(ours, theirs) <= worths[Board.ROOK] then
    -- A lone piece cannot mate: the stronger side's king has to walk up.
    local files = math.abs(squares.file(king.square) - squares.file(other.square))
    local ranks = math.abs(squares.rank(king.square) - squares.rank(other.square))
    score = score + (ours > theirs and -8 or 8) * (files + ranks)
  end
  return score
end

return evaluate

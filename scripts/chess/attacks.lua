-- How the men move, and who attacks what.
local Board = require "chess.board"
local squares = require "chess.squares"

local band, bor, lshift = bit.band, bit.bor, bit.lshift
local EMPTY, UP = Board.EMPTY, squares.UP

local ALL_ROUND = { UP, -UP, 1, -1, UP + 1, UP - 1, -UP + 1, -UP - 1 }

local attacks = {
  ANY = -1,
  ---The steps of each kind but the pawn.
  STEPS = {
    [Board.PAWN] = {},
    [Board.KNIGHT] = { 2 * UP + 1, 2 * UP - 1, UP + 2, UP - 2, -UP + 2, -UP - 2, -2 * UP + 1, -2 * UP - 1 },
    [Board.BISHOP] = { UP + 1, UP - 1, -UP + 1, -UP - 1 },
    [Board.ROOK] = { UP, -UP, 1, -1 },
    [Board.QUEEN] = ALL_ROUND,
    [Board.KING] = ALL_ROUND,
  },
  SLIDES = { [Board.BISHOP] = true, [Board.ROOK] = true, [Board.QUEEN] = true },
}

-- By `MIDDLE + to - from`: the step that leads there, and for each colour a bit for each kind that attacks
-- so on an empty board.
local MIDDLE = 120
local STEP, REACH = {}, { {}, {} }
for offset = 1, 2 * MIDDLE do
  STEP[offset], REACH[1][offset], REACH[2][offset] = 0, 0, 0
end
for color, reach in ipairs(REACH) do
  local forward = Board.FORWARD[color]
  for kind, steps in ipairs(attacks.STEPS) do
    for _, step in ipairs(kind == Board.PAWN and { forward - 1, forward + 1 } or steps) do
      for distance = 1, attacks.SLIDES[kind] and 7 or 1 do
        local offset = MIDDLE + step * distance
        STEP[offset], reach[offset] = step, bor(reach[offset], lshift(1, kind))
      end
    end
  end
end

local function reaches(man, target)
  return band(REACH[man.color][MIDDLE + target - man.square], lshift(1, man.kind)) ~= 0
end

---The first square after `from` that holds a man or the wall, or else `limit`.
local function first_stop(at, from, step, limit)
  local square = from + step
  while square ~= limit and at[square] == EMPTY do
    square = square + step
  end
  return square
end

---@param board chess.Board
---@param target integer
---@param color integer the attacker's
---@return boolean
function attacks.on(board, target, color)
  local army = board.armies[color]
  for i = 1, army.count do
    local man = army[i]
    if reaches(man, target) and not man.taken then
      if first_stop(board.at, man.square, STEP[MIDDLE + target - man.square], target) == target then
        return true
      end
    end
  end
  return false
end

---@param board chess.Board
---@param color integer
---@return boolean
function attacks.in_check(board, color)
  return attacks.on(board, board.kings[color].square, 3 - color)
end

---Which men of the side to move, beside the king, might leave it attacked by moving.
---@param board chess.Board
---@return integer square that of the one pinned man, or 0; `ANY` in check, and when several are pinned
function attacks.tied_square(board)
  local at, king, army = board.at, board.kings[board.side].square, board.armies[3 - board.side]
  local tied = 0
  for i = 1, army.count do
    local man = army[i]
    if reaches(man, king) and not man.taken then
      local step = STEP[MIDDLE + king - man.square]
      local shield = first_stop(at, man.square, step, king)
      if shield == king then
        return attacks.ANY
      elseif at[shield].color == board.side and first_stop(at, shield, step, king) == king then
        tied = tied == 0 and shield or attacks.ANY
      end
    end
  end
  return tied
end

return attacks

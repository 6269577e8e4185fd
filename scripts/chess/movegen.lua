-- The move generator. Its functions append to `list` after index `n` and return the new last index, so a
-- search keeps the moves of every ply in one table.
local Board = require "chess.board"
local attacks = require "chess.attacks"
local squares = require "chess.squares"

local band = bit.band
local new_move, make, unmake = Board.move, Board.make, Board.unmake
local in_check = attacks.in_check
local EMPTY, FORWARD, PAWN, KING = Board.EMPTY, Board.FORWARD, Board.PAWN, Board.KING
local STEPS, SLIDES = attacks.STEPS, attacks.SLIDES

local HOME_RANK, LAST_RANK = { 2, 7 }, { 8, 1 }

local movegen = {}

local function add_pawn_move(man, to, list, n)
  if squares.rank(to) ~= LAST_RANK[man.color] then
    list[n + 1] = new_move(man.square, to, 0)
    return n + 1
  end
  for kind = Board.QUEEN, Board.KNIGHT, -1 do
    n = n + 1
    list[n] = new_move(man.square, to, kind)
  end
  return n
end

local function add_pawn_capture(board, man, to, list, n)
  if board.at[to].color == 3 - man.color or to == board.passed then
    return add_pawn_move(man, to, list, n)
  end
  return n
end

local function add_pawn_moves(board, man, list, n)
  local at, forward = board.at, FORWARD[man.color]
  local ahead = man.square + forward
  if at[ahead] == EMPTY then
    n = add_pawn_move(man, ahead, list, n)
    if squares.rank(man.square) == HOME_RANK[man.color] and at[ahead + forward] == EMPTY then
      n = add_pawn_move(man, ahead + forward, list, n)
    end
  end
  n = add_pawn_capture(board, man, ahead - 1, list, n)
  return add_pawn_capture(board, man, ahead + 1, list, n)
end

local function add_steps(board, man, list, n)
  local at, from, color, steps = board.at, man.square, man.color, STEPS[man.kind]
  for i = 1, #steps do
    local to = from + steps[i]
    if band(at[to].color, color) == 0 then
      n = n + 1
      list[n] = new_move(from, to, 0)
    end
  end
  return n
end

local function add_slides(board, man, list, n)
  local at, from, color, steps = board.at, man.square, man.color, STEPS[man.kind]
  for i = 1, #steps do
    local to = from + steps[i]
    while at[to] == EMPTY do
      n = n + 1
      list[n] = new_move(from, to, 0)
      to = to + steps[i]
    end
    if band(at[to].color, color) == 0 then
      n = n + 1
      list[n] = new_move(from, to, 0)
    end
  end
  return n
end

---What stands in the way of castling, apart from an attack on the square where the king lands.
---@param board chess.Board
---@param castle table one of `Board.CASTLES`
---@return string?
function movegen.castling_obstacle(board, castle)
  if band(board.castling, castle.right) == 0 or board.at[castle.rook].kind ~= Board.ROOK then
    return "the king or that rook has moved"
  end
  for square = castle.king + castle.step, castle.rook - castle.step, castle.step do
    if board.at[square] ~= EMPTY then
      return "a piece stands between the king and the rook"
    end
  end
  if in_check(board, castle.color) then
    return "the king is in check"
  elseif attacks.on(board, castle.king + castle.step, 3 - castle.color) then
    return "the king would cross an attacked square"
  end
end

local function add_castle(board, king, castle, list, n)
  if king.square ~= castle.king or movegen.castling_obstacle(board, castle) then
    return n
  end
  list[n + 1] = new_move(king.square, king.square + 2 * castle.step, 0)
  return n + 1
end

---Appends one man's moves, with those that would leave its king attacked.
---@param board chess.Board
---@param man chess.Man
---@param list integer[]
---@param n integer
---@return integer n
function movegen.candidates(board, man, list, n)
  if man.kind == PAWN then
    return add_pawn_moves(board, man, list, n)
  elseif SLIDES[man.kind] then
    return add_slides(board, man, list, n)
  elseif man.kind == KING and board.castling ~= 0 then
    n = add_castle(board, man, Board.CASTLES[2 * man.color - 1], list, n)
    n = add_castle(board, man, Board.CASTLES[2 * man.color], list, n)
  end
  return add_steps(board, man, list, n)
end

---Whether a candidate leaves the mover's king unattacked.
---@param board chess.Board
---@param move integer
---@return boolean
function movegen.is_safe(board, move)
  local at, side = board.at, board.side
  local from, to = Board.unpack(move)
  local man = at[from]
  if man == board.kings[side] then
    -- Lifted, so that it does not shield the squares behind it.
    at[from] = EMPTY
    local attacked = attacks.on(board, to, 3 - side)
    at[from] = man
    return not attacked
  end
  local victim, before = make(board, move)
  local safe = not in_check(board, side)
  unmake(board, move, victim, before)
  return safe
end
local candidates, is_safe = movegen.candidates, movegen.is_safe

local function add_legal(board, man, tied, list, n)
  local last = candidates(board, man, list, n)
  -- Only these can expose the king: en passant may, because it empties two squares.
  local risky = tied == attacks.ANY
    or tied == man.square
    or man.kind == KING
    or (board.passed ~= 0 and man.kind == PAWN)
  if not risky then
    return last
  end
  for i = n + 1, last do
    if is_safe(board, list[i]) then
      n = n + 1
      list[n] = list[i]
    end
  end
  return n
end

---Appends every legal move of the side to move.
---@param board chess.Board
---@param list integer[]
---@param n integer
---@return integer n
function movegen.legal(board, list, n)
  local army, tied = board.armies[board.side], attacks.tied_square(board)
  for i = 1, army.count do
    local man = army[i]
    if not man.taken then
      n = add_legal(board, man, tied, list, n)
    end
  end
  return n
end

---The legal moves, found once for each position. The list is the board's own, and may run on past `count`.
---@param board chess.Board
---@return integer count
---@return integer[] moves
function movegen.listed(board)
  if board.listed == Board.UNLISTED then
    board.listed = movegen.legal(board, board.legal, 0)
  end
  return board.listed, board.legal
end

---Whether a pawn may really take en passant: only then is the passed square part of the position.
---@param board chess.Board
---@return boolean
function movegen.can_take_en_passant(board)
  if board.passed == 0 then
    return false
  end
  local pawn = board.passed - FORWARD[board.side]
  for from = pawn - 1, pawn + 1, 2 do
    local man = board.at[from]
    if man.kind == PAWN and man.color == board.side and is_safe(board, new_move(from, board.passed, 0)) then
      return true
    end
  end
  return false
end

return movegen

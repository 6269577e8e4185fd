-- A position as plain tables, on which moves are made and taken back far faster than on entities.
local squares = require "chess.squares"

local band, bor, lshift, rshift = bit.band, bit.bor, bit.lshift, bit.rshift
local UP, NAMED = squares.UP, squares.NAMED

local WHITE, BLACK = 1, 2
local PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = 1, 2, 3, 4, 5, 6
local UNLISTED = -1

---@class chess.Man
---@field color integer
---@field kind integer
---@field square integer
---@field taken boolean
---@field entity? tm.Entity

-- The wall has both colours' bits, so one test finds the squares that a side cannot enter.
local EMPTY = { color = 0, kind = 0 }
local WALL = { color = WHITE + BLACK, kind = 0 }

---@class chess.Board
---@field at chess.Man[] by square
---@field men { count: integer, [integer]: chess.Man }
---@field armies { count: integer, [integer]: chess.Man }[] by colour
---@field kings chess.Man[] by colour
---@field side integer the colour to move, which is also its seat
---@field castling integer the `right` bits of `CASTLES` that remain
---@field passed integer the square that a pawn has just passed over, or 0
---@field quiet integer plies since a capture or a pawn's move
---@field ply integer plies since White's first move
---@field legal integer[] the moves that `movegen.listed` keeps
---@field listed integer how many those are, or `UNLISTED`: every change to the board sets that
local Board = {
  WHITE = WHITE,
  BLACK = BLACK,
  PAWN = PAWN,
  KNIGHT = KNIGHT,
  BISHOP = BISHOP,
  ROOK = ROOK,
  QUEEN = QUEEN,
  KING = KING,
  EMPTY = EMPTY,
  UNLISTED = UNLISTED,
  COLORS = { "white", "black" },
  KINDS = { "pawn", "knight", "bishop", "rook", "queen", "king" },
  LETTERS = { "P", "N", "B", "R", "Q", "K" },
  KIND_OF = { P = PAWN, N = KNIGHT, B = BISHOP, R = ROOK, Q = QUEEN, K = KING },
  FORWARD = { UP, -UP },
  CASTLES = {
    { letter = "K", right = 1, color = WHITE, king = NAMED.e1, rook = NAMED.h1, step = 1 },
    { letter = "Q", right = 2, color = WHITE, king = NAMED.e1, rook = NAMED.a1, step = -1 },
    { letter = "k", right = 4, color = BLACK, king = NAMED.e8, rook = NAMED.h8, step = 1 },
    { letter = "q", right = 8, color = BLACK, king = NAMED.e8, rook = NAMED.a8, step = -1 },
  },
}
local FORWARD = Board.FORWARD

-- The castling rights that survive a move from or to each square.
local RIGHTS_KEPT = {}
for square = 1, squares.COUNT do
  RIGHTS_KEPT[square] = 15
end
for _, castle in ipairs(Board.CASTLES) do
  RIGHTS_KEPT[castle.king] = RIGHTS_KEPT[castle.king] - castle.right
  RIGHTS_KEPT[castle.rook] = RIGHTS_KEPT[castle.rook] - castle.right
end

---A move is one integer. Castling is the king's move.
---@param from integer
---@param to integer
---@param promotion integer a kind, or 0
---@return integer
function Board.move(from, to, promotion)
  return bor(from, lshift(to, 8), lshift(promotion, 16))
end

---@param move integer
---@return integer from, integer to, integer promotion
function Board.unpack(move)
  return band(move, 255), band(rshift(move, 8), 255), rshift(move, 16)
end
local unpack_move = Board.unpack

---@return chess.Board
function Board.new()
  local at = table.new(squares.COUNT, 0)
  for square = 1, squares.COUNT do
    at[square] = squares.NAME[square] and EMPTY or WALL
  end
  return {
    at = at,
    men = { count = 0 },
    armies = { { count = 0 }, { count = 0 } },
    kings = {},
    side = WHITE,
    castling = 0,
    passed = 0,
    quiet = 0,
    ply = 0,
    legal = {},
    listed = UNLISTED,
  }
end

---Takes every man off. Their tables stay in `men`, for `put` to use again.
---@param board chess.Board
function Board.clear(board)
  local at, all = board.at, squares.ALL
  for i = 1, #all do
    at[all[i]] = EMPTY
  end
  board.men.count, board.armies[WHITE].count, board.armies[BLACK].count = 0, 0, 0
  board.kings[WHITE], board.kings[BLACK], board.listed = nil, nil, UNLISTED
end

local function append(list, man)
  list.count = list.count + 1
  list[list.count] = man
end

---@param board chess.Board
---@param color integer
---@param kind integer
---@param square integer
---@param entity? tm.Entity
function Board.put(board, color, kind, square, entity)
  local man = board.men[board.men.count + 1] or {}
  man.color, man.kind, man.square, man.taken, man.entity = color, kind, square, false, entity
  append(board.men, man)
  append(board.armies[color], man)
  board.at[square], board.listed = man, UNLISTED
  if kind == KING then
    board.kings[color] = man
  end
end

---The man moves to just past the end, where `put` finds it.
local function remove(list, man)
  list.count = list.count - 1
  for i = 1, list.count do
    if list[i] == man then
      list[i], list[i + 1] = list[i + 1], man
    end
  end
end

---Drops a taken man for good, after a move that will not be taken back.
---@param board chess.Board
---@param man chess.Man
function Board.discard(board, man)
  remove(board.men, man)
  remove(board.armies[man.color], man)
end

---@param board chess.Board
---@return integer
function Board.move_number(board)
  return math.floor(board.ply / 2) + 1
end

local function shift(at, from, to)
  local man = at[from]
  at[from], at[to], man.square = EMPTY, man, to
end

---Where the rook starts and ends when the king castles between these squares.
---@param from integer
---@param to integer
---@return integer from, integer to
function Board.rook_path(from, to)
  return to > from and to + 1 or to - 2, rshift(from + to, 1)
end

---@param man chess.Man
---@param from integer
---@param to integer
---@return boolean
function Board.is_castling(man, from, to)
  return man.kind == KING and math.abs(to - from) == 2
end
local rook_path, is_castling = Board.rook_path, Board.is_castling

---Plays a move, and returns what `unmake` needs to take it back.
---@param board chess.Board
---@param move integer
---@return chess.Man victim `EMPTY` when nothing is taken
---@return integer before the castling rights, the passed square and the quiet plies, packed
function Board.make(board, move)
  local from, to, promotion = unpack_move(move)
  local at, side = board.at, board.side
  local man, victim = at[from], at[to]
  local before = bor(board.castling, lshift(board.passed, 4), lshift(board.quiet, 12))
  local passed, quiet = 0, board.quiet + 1
  if man.kind == PAWN then
    quiet = 0
    if to == board.passed then
      victim = at[to - FORWARD[side]]
      at[victim.square] = EMPTY
    elseif to - from == 2 * FORWARD[side] then
      passed = from + FORWARD[side]
    elseif promotion ~= 0 then
      man.kind = promotion
    end
  elseif is_castling(man, from, to) then
    shift(at, rook_path(from, to))
  end
  if victim ~= EMPTY then
    victim.taken, quiet = true, 0
  end
  shift(at, from, to)
  board.castling = band(board.castling, RIGHTS_KEPT[from], RIGHTS_KEPT[to])
  board.side, board.passed, board.quiet, board.ply = 3 - side, passed, quiet, board.ply + 1
  board.listed = UNLISTED
  return victim, before
end

---@param board chess.Board
---@param move integer
---@param victim chess.Man
---@param before integer
function Board.unmake(board, move, victim, before)
  local from, to, promotion = unpack_move(move)
  local at = board.at
  local man = at[to]
  shift(at, to, from)
  if victim ~= EMPTY then
    at[victim.square], victim.taken = victim, false
  end
  if promotion ~= 0 then
    man.kind = PAWN
  elseif is_castling(man, from, to) then
    local corner, beside = rook_path(from, to)
    shift(at, beside, corner)
  end
  board.castling = band(before, 15)
  board.passed = band(rshift(before, 4), 255)
  board.quiet = rshift(before, 12)
  board.side, board.ply, board.listed = 3 - board.side, board.ply - 1, UNLISTED
end

return Board

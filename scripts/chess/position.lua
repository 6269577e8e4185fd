-- The game as the world holds it: an entity for each piece, and one resource for the rest.
local tm = require "tidemill"
local Board = require "chess.board"
local fen = require "chess.fen"
local notation = require "chess.notation"
local rules = require "chess.rules"
local squares = require "chess.squares"
local world = tm.world

local NAME, NAMED = squares.NAME, squares.NAMED
local COLORS, KINDS = Board.COLORS, Board.KINDS

local SQUARE_NAMES, NUMBER_OF = {}, {}
for i, square in ipairs(squares.ALL) do
  SQUARE_NAMES[i] = NAME[square]
end
for _, names in ipairs { Board.COLORS, Board.KINDS } do
  for number, name in ipairs(names) do
    NUMBER_OF[name] = number
  end
end

tm.component("Piece", {
  doc = "A chess piece on the board.",
  config = { color = tm.enum(Board.COLORS), kind = tm.enum(Board.KINDS) },
  state = { square = tm.enum(SQUARE_NAMES) },
})

tm.resource("Chess", {
  doc = "What a chess game holds beside its pieces.",
  state = {
    side = tm.int { min = 1, max = 2, doc = "The seat to move: 1 is White." },
    castling = tm.int { min = 0, max = 15, doc = "The sum of the castling rights: K 1, Q 2, k 4, q 8." },
    passed = tm.int { doc = "The square that a pawn has just passed over, or 0." },
    quiet = tm.int { doc = "Plies since a capture or a pawn's move." },
    ply = tm.int { doc = "Plies since White's first move." },
    start = tm.text { doc = "The first position, as FEN." },
    moves = tm.list(tm.text(), { doc = "The moves played, in UCI notation." }),
    keys = tm.list(tm.number(), { doc = "The positions that could still repeat." }),
  },
})

local position = {}

local kept = tm.scratch()

local function copy_counters(from, to)
  to.side, to.castling, to.passed, to.quiet, to.ply =
    from.side, from.castling, from.passed, from.quiet, from.ply
end

local function same_counters(a, b)
  return a.side == b.side
    and a.castling == b.castling
    and a.passed == b.passed
    and a.quiet == b.quiet
    and a.ply == b.ply
end

---@param board chess.Board
local function fill(board)
  Board.clear(board)
  for e, piece in world:query("Piece") do
    Board.put(board, NUMBER_OF[piece.color], NUMBER_OF[piece.kind], NAMED[piece.square], e)
  end
  copy_counters(world:resource("Chess"), board)
end

---Comparing is faster than filling, and cannot be skipped: `world:try` or an edit may have changed any piece.
---@param board chess.Board
local function is_current(board)
  local men, at = board.men, board.at
  if men.count ~= world:count("Piece") or not same_counters(board, world:resource("Chess")) then
    return false
  end
  for i = 1, men.count do
    local man = men[i]
    local piece = world:get(man.entity, "Piece")
    local agrees = piece
      and piece.square == NAME[man.square]
      and piece.kind == KINDS[man.kind]
      and piece.color == COLORS[man.color]
      and at[man.square] == man
    if not agrees then
      return false
    end
  end
  return true
end

---The entities as a board. Without `board` it reuses one, which lasts until the next such call.
---@param board? chess.Board
---@return chess.Board
function position.read(board)
  kept.board = kept.board or Board.new()
  board = board or kept.board
  if not is_current(board) then
    fill(board)
  end
  if not (board.kings[Board.WHITE] and board.kings[Board.BLACK]) then
    error("chess needs a king of each colour on the board")
  end
  return board
end

local function spawn(color, kind, square)
  world:spawn(Board.COLORS[color] .. "_" .. Board.KINDS[kind], { Piece = { square = NAME[square] } })
end

---Stores the board's counters and key, and returns the game's result if this position ends it.
local function arrive(game, board)
  copy_counters(board, game)
  if board.quiet == 0 then
    game.keys = {}
  end
  local keys, key, occurrences = game.keys, rules.key(board), 1
  for i = #keys - 1, 1, -2 do
    if keys[i] == key then
      occurrences = occurrences + 1
    end
  end
  keys[#keys + 1] = key
  local reason = rules.ending(board, occurrences)
  if reason == "checkmate" then
    local winner = 3 - board.side
    return { winners = { winner }, scores = winner == Board.WHITE and { 1, 0 } or { 0, 1 }, reason = reason }
  end
  return reason and { winners = {}, scores = { 0.5, 0.5 }, reason = reason }
end

---Replaces the game with a position.
---@param board chess.Board
---@return table? result when that position is already the end
function position.start(board)
  for e in world:query("Piece") do
    world:despawn(e)
  end
  for _, square in ipairs(squares.ALL) do
    local man = board.at[square]
    if man ~= Board.EMPTY then
      spawn(man.color, man.kind, square)
    end
  end
  local game = world:resource("Chess")
  game.start, game.moves, game.keys = fen.write(board), {}, {}
  return arrive(game, board)
end

---Plays a legal move on a board from `read`, and on the entities.
---@param board chess.Board
---@param move integer
---@return table? result when the move ends the game
function position.play(board, move)
  local from, to, promotion = Board.unpack(move)
  local man, game = board.at[from], world:resource("Chess")
  local color, mover = man.color, man.entity
  if Board.is_castling(man, from, to) then
    local corner, beside = Board.rook_path(from, to)
    world:get(board.at[corner].entity, "Piece").square = NAME[beside]
  end
  world:get(mover, "Piece").square = NAME[to]
  game.moves[#game.moves + 1] = notation.uci(move)
  local taken = Board.make(board, move)
  local victim = taken.entity
  if victim then
    Board.discard(board, taken)
  end
  local result = arrive(game, board)
  -- Other mods' hooks run from here on and may read the position again, so the board is done with.
  if victim then
    world:despawn(victim)
  end
  if promotion ~= 0 then
    world:despawn(mover)
    spawn(color, promotion, to)
  end
  return result
end

return position

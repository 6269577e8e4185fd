-- Forsyth-Edwards Notation: a position as one line of text.
local Board = require "chess.board"
local attacks = require "chess.attacks"
local movegen = require "chess.movegen"
local squares = require "chess.squares"

local fen = { START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1" }

local MAX_COUNTER = 100000

---A capital for White, a small letter for Black, a dot for an empty square.
---@param man chess.Man
---@return string
function fen.letter(man)
  local letter = Board.LETTERS[man.kind] or "."
  return man.color == Board.WHITE and letter or letter:lower()
end

local function split(text, pattern)
  local parts = {}
  for part in text:gmatch(pattern) do
    parts[#parts + 1] = part
  end
  return parts
end

-- Each reader fills in part of the board, or returns what is wrong.

local function read_rank(board, rank, text)
  local file = 1
  for letter in text:gmatch("[^\128-\191][\128-\191]*") do
    local capital, gap = letter:upper(), tonumber(letter)
    local kind, color = Board.KIND_OF[capital], letter == capital and Board.WHITE or Board.BLACK
    if gap and gap >= 1 and gap <= 8 then
      file = file + gap
    elseif not kind then
      return ("'%s' on rank %d is neither a piece (KQRBNP, kqrbnp) nor a gap (1 to 8)"):format(letter, rank)
    elseif kind == Board.PAWN and (rank == 1 or rank == 8) then
      return ("a pawn cannot stand on rank %d"):format(rank)
    elseif kind == Board.KING and board.kings[color] then
      return ("%s has more than one king"):format(Board.COLORS[color])
    else
      if file <= 8 then
        Board.put(board, color, kind, squares.at(file, rank))
      end
      file = file + 1
    end
  end
  if file ~= 9 then
    return ("rank %d has %d squares, not 8"):format(rank, file - 1)
  end
end

local function read_men(board, text)
  local ranks = split(text .. "/", "([^/]*)/")
  if #ranks ~= 8 then
    return ("the board needs 8 ranks between slashes, and has %d"):format(#ranks)
  end
  for row, rank in ipairs(ranks) do
    local problem = read_rank(board, 9 - row, rank)
    if problem then
      return problem
    end
  end
  for color, name in ipairs(Board.COLORS) do
    if not board.kings[color] then
      return name .. " has no king"
    end
  end
end

local function read_side(board, text)
  if text ~= "w" and text ~= "b" then
    return ("the side to move is w or b, not '%s'"):format(text)
  end
  board.side = text == "w" and Board.WHITE or Board.BLACK
  if attacks.in_check(board, 3 - board.side) then
    return ("%s is in check, but it is not its move"):format(Board.COLORS[3 - board.side])
  end
end

local function holds(board, square, color, kind)
  return board.at[square].color == color and board.at[square].kind == kind
end

local function read_castling(board, text)
  if text ~= "-" and not text:find("^[KQkq]+$") then
    return ("castling rights are '-' or some of KQkq, not '%s'"):format(text)
  end
  for _, castle in ipairs(Board.CASTLES) do
    -- Board editors often leave KQkq standing, so a right whose king or rook is away just lapses.
    local at_home = holds(board, castle.king, castle.color, Board.KING)
      and holds(board, castle.rook, castle.color, Board.ROOK)
    if at_home and text:find(castle.letter) then
      board.castling = board.castling + castle.right
    end
  end
end

local function read_passed(board, text)
  if text == "-" then
    return
  end
  local square, forward = squares.NAMED[text], Board.FORWARD[board.side]
  local possible = square
    and squares.rank(square) == (board.side == Board.WHITE and 6 or 3)
    and holds(board, square - forward, 3 - board.side, Board.PAWN)
    and board.at[square] == Board.EMPTY
    and board.at[square + forward] == Board.EMPTY
  if not possible then
    return ("the en passant square is '-' or one that a pawn has just passed, not '%s'"):format(text)
  end
  board.passed = square
end

local function read_counters(board, quiet, number)
  for _, text in ipairs { quiet, number } do
    if not text:find("^%d+$") or tonumber(text) > MAX_COUNTER then
      return ("a move counter is a whole number up to %d, not '%s'"):format(MAX_COUNTER, text)
    end
  end
  board.quiet = tonumber(quiet)
  board.ply = 2 * math.max(tonumber(number) - 1, 0) + board.side - 1
end

---Reads a position. The two move counters may be left out.
---@param text string
---@return chess.Board? board
---@return string? problem
function fen.read(text)
  local board, fields = Board.new(), split(tostring(text), "%S+")
  local problem
  if #fields < 4 or #fields > 6 then
    problem = "it needs the board, the side to move, castling rights, the en passant square and two "
      .. ("optional counters, as in '%s'"):format(fen.START)
  end
  problem = problem
    or read_men(board, fields[1])
    or read_side(board, fields[2])
    or read_castling(board, fields[3])
    or read_passed(board, fields[4])
    or read_counters(board, fields[5] or "0", fields[6] or "1")
  if problem then
    return nil, ("'%s' is not a valid FEN: %s"):format(tostring(text), problem)
  end
  return board
end

---@param board chess.Board
---@return string
function fen.write(board)
  local ranks, rights = {}, ""
  for rank = 8, 1, -1 do
    local row = ""
    for file = 1, 8 do
      row = row .. fen.letter(board.at[squares.at(file, rank)])
    end
    ranks[9 - rank] = row:gsub("%.+", string.len)
  end
  for _, castle in ipairs(Board.CASTLES) do
    if bit.band(board.castling, castle.right) ~= 0 then
      rights = rights .. castle.letter
    end
  end
  return ("%s %s %s %s %d %d"):format(
    table.concat(ranks, "/"),
    board.side == Board.WHITE and "w" or "b",
    rights == "" and "-" or rights,
    movegen.can_take_en_passant(board) and squares.NAME[board.passed] or "-",
    board.quiet,
    Board.move_number(board)
  )
end

return fen

-- Moves as text: UCI (e2e4, e7e8q) and standard algebraic notation (Nf3, exd8=Q+).
local Board = require "chess.board"
local attacks = require "chess.attacks"
local movegen = require "chess.movegen"
local squares = require "chess.squares"

local NAME, NAMED = squares.NAME, squares.NAMED

local notation = {}

---@type table<integer, string[]> By the squares from and to, so that listing moves makes no strings.
local JOINED = {}
for _, from in ipairs(squares.ALL) do
  JOINED[from] = {}
  for _, to in ipairs(squares.ALL) do
    JOINED[from][to] = NAME[from] .. NAME[to]
  end
end

---@param move integer
---@return string
function notation.uci(move)
  local from, to, promotion = Board.unpack(move)
  return promotion == 0 and JOINED[from][to] or JOINED[from][to] .. Board.LETTERS[promotion]:lower()
end

---The move that a text spells, legal or not.
---@param text string
---@return integer?
function notation.read_uci(text)
  local from, to = NAMED[text:sub(1, 2)], NAMED[text:sub(3, 4)]
  local promotion = #text == 4 and 0 or Board.KIND_OF[text:sub(5):upper()]
  return from and to and promotion and Board.move(from, to, promotion)
end

---The legal moves that take a man of `kind` to `target`.
local function moves_to(board, kind, target)
  local found, count, all = {}, movegen.listed(board)
  for i = 1, count do
    local from, to = Board.unpack(all[i])
    if to == target and board.at[from].kind == kind then
      found[#found + 1] = all[i]
    end
  end
  return found
end

---As much of the starting square as tells this piece from the others that could go there.
local function origin(board, from, to)
  local rivals, same_file, same_rank = false, false, false
  for _, move in ipairs(moves_to(board, board.at[from].kind, to)) do
    local other = Board.unpack(move)
    if other ~= from then
      rivals = true
      same_file = same_file or squares.file(other) == squares.file(from)
      same_rank = same_rank or squares.rank(other) == squares.rank(from)
    end
  end
  if not rivals then
    return ""
  elseif not same_file then
    return NAME[from]:sub(1, 1)
  end
  return same_rank and NAME[from] or NAME[from]:sub(2)
end

---@param board chess.Board
---@param move integer a legal move
---@return string
function notation.san(board, move)
  local from, to, promotion = Board.unpack(move)
  local man, text = board.at[from], NAME[to]
  if Board.is_castling(man, from, to) then
    text = to > from and "O-O" or "O-O-O"
  elseif man.kind ~= Board.PAWN then
    local takes = board.at[to] == Board.EMPTY and "" or "x"
    text = Board.LETTERS[man.kind] .. origin(board, from, to) .. takes .. text
  elseif squares.file(from) ~= squares.file(to) then
    text = NAME[from]:sub(1, 1) .. "x" .. text
  end
  if promotion ~= 0 then
    text = text .. "=" .. Board.LETTERS[promotion]
  end
  local victim, before = Board.make(board, move)
  if attacks.in_check(board, board.side) then
    text = text .. (movegen.listed(board) > 0 and "+" or "#")
  end
  Board.unmake(board, move, victim, before)
  return text
end

local CASTLING_STEP = { OO = 2, OOO = -2 }

---Reads what a person types, in either notation. A move that names its squares may still be illegal.
---@param board chess.Board
---@param line string
---@return integer? move
---@return string? problem
function notation.read(board, line)
  local text = line:gsub("e%.p%.", ""):gsub("[%sx:=+#!?-]", "")
  local step = CASTLING_STEP[text:upper():gsub("0", "O")]
  if step then
    local home = board.side == Board.WHITE and NAMED.e1 or NAMED.e8
    if board.kings[board.side].square ~= home then
      return nil, "you cannot castle: the king has moved"
    end
    return Board.move(home, home + step, 0)
  end
  -- B4c3 names a bishop, though in small letters it would be a move from b4.
  local spelled = not text:find("^B%d%l") and notation.read_uci(text:lower())
  if spelled then
    return spelled
  end
  local letter, file, rank, target, promoted =
    text:match("^([KQRBNPkqrn]?)([a-h]?)([1-8]?)([a-h][1-8])([QRBNqrbn]?)$")
  if not letter then
    return nil, ("'%s' is not a move: write it as e2e4, Nf3, O-O or e8=Q"):format(line)
  end
  local kind, promotion = Board.KIND_OF[letter:upper()] or Board.PAWN, Board.KIND_OF[promoted:upper()] or 0
  if kind == Board.PAWN and file == "" then
    file = target:sub(1, 1)
  end
  local origins = {}
  for _, move in ipairs(moves_to(board, kind, NAMED[target])) do
    local name = NAME[Board.unpack(move)]
    if name:find(file .. rank, 1, true) and name ~= origins[#origins] then
      origins[#origins + 1] = name
    end
  end
  if #origins == 0 then
    local check = attacks.in_check(board, board.side) and ", and your king is in check" or ""
    return nil, ("no %s of yours can play %s%s"):format(Board.KINDS[kind], line, check)
  elseif #origins > 1 then
    table.sort(origins)
    return nil, ("%s could start from %s: say which"):format(line, table.concat(origins, " or "))
  end
  return Board.move(NAMED[origins[1]], NAMED[target], promotion)
end

return notation

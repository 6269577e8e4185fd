-- A game in Portable Game Notation.
local Board = require "chess.board"
local fen = require "chess.fen"
local notation = require "chess.notation"

local pgn = {}

local LINE_LENGTH = 79

-- The playroom's terminations that the PGN standard spells otherwise.
local TERMINATIONS = { ["resignation"] = "normal", ["engine error"] = "abandoned" }

local function tag(name, value)
  return ('[%s "%s"]'):format(name, (value:gsub('[\\"]', "\\%0"):gsub("%c", " ")))
end

local function score(result, termination)
  if result and #result.winners == 1 then
    return result.winners[1] == Board.WHITE and "1-0" or "0-1"
  end
  local unfinished = not result or termination == "abandoned" or termination == "unterminated"
  return unfinished and "*" or "1/2-1/2"
end

---The moves played so far, as a score sheet has them.
---@param game Chess
---@return { number: integer, side: integer, san: string }[]
function pgn.moves(game)
  local board, moves = assert(fen.read(game.start)), {}
  for i, uci in ipairs(game.moves) do
    local move = assert(notation.read_uci(uci))
    moves[i] = { number = Board.move_number(board), side = board.side, san = notation.san(board, move) }
    Board.make(board, move)
  end
  return moves
end

local function move_words(game)
  local words = {}
  for i, move in ipairs(pgn.moves(game)) do
    if move.side == Board.WHITE or i == 1 then
      table.insert(words, move.number .. (move.side == Board.WHITE and "." or "..."))
    end
    table.insert(words, move.san)
  end
  return words
end

---@param game Chess
---@param result? { winners: integer[], reason: string }
---@param info { players: string[], termination: string }
---@return string
function pgn.write(game, result, info)
  local outcome = score(result, info.termination)
  local lines = {
    tag("Event", "Tidemill game"),
    tag("Site", "?"),
    tag("Date", "????.??.??"),
    tag("Round", "?"),
    tag("White", info.players[Board.WHITE] or "?"),
    tag("Black", info.players[Board.BLACK] or "?"),
    tag("Result", outcome),
  }
  if game.start ~= fen.START then
    table.insert(lines, tag("SetUp", "1"))
    table.insert(lines, tag("FEN", game.start))
  end
  table.insert(lines, tag("Termination", TERMINATIONS[info.termination] or info.termination))
  table.insert(lines, "")

  local words = move_words(game)
  if result then
    table.insert(words, "{" .. result.reason:gsub("[{}%c]", " ") .. "}")
  end
  table.insert(words, outcome)
  for i, word in ipairs(words) do
    if i == 1 or #lines[#lines] + 1 + #word > LINE_LENGTH then
      table.insert(lines, word)
    else
      lines[#lines] = lines[#lines] .. " " .. word
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

return pgn

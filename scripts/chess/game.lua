-- Chess as the playroom sees it: two seats and one command.
local tm = require "tidemill"
local fen = require "chess.fen"
local movegen = require "chess.movegen"
local notation = require "chess.notation"
local pgn = require "chess.pgn"
local position = require "chess.position"
local referee = require "chess.referee"
local text = require "chess.text"
local world = tm.world

local game = {}

local commands = tm.scratch()

---A move in the form that `moves`, `parse` and engines return. Each is made once and shared: two new tables for
---every legal move would cost more than finding the moves.
---@param move integer
---@return tm.Move
function game.command(move)
  local command = commands[move]
  if not command then
    command = { command = "move", args = { uci = notation.uci(move) } }
    commands[move] = command
  end
  return command
end

local function finish_if_over(result)
  if result then
    tm.metric("plies", #world:resource("Chess").moves)
    tm.metric("pieces left", world:count("Piece"))
    world:finish(result)
  end
end

---Sets up a position in place of the present one.
---@param start string a FEN
function game.start(start)
  local board, problem = fen.read(start)
  if not board then
    error("setting fen: " .. problem, 0)
  end
  finish_if_over(position.start(board))
end

tm.setup(function()
  game.start(tm.settings.fen)
end)

tm.game {
  seats = { min = 2, max = 2 },
  turn = function()
    return world:resource("Chess").side
  end,
  moves = function()
    local count, legal = movegen.listed(position.read())
    local moves = table.new(count, 0)
    for i = 1, count do
      moves[i] = game.command(legal[i])
    end
    return moves
  end,
  parse = function(_, line)
    local move, problem = notation.read(position.read(), line)
    return move and game.command(move), problem
  end,
  text = function()
    local moves = world:resource("Chess").moves
    return text.board(position.read(), moves[#moves], world:result() ~= nil)
  end,
  transcript = function(info)
    return pgn.write(world:resource("Chess"), world:result(), info)
  end,
}

tm.command("move", {
  args = { uci = tm.text { doc = "From, to and any promotion: e2e4, e7e8q. Castling is the king's move." } },
  check = function(_, args)
    local move = notation.read_uci(args.uci)
    if not move then
      return false,
        ("'%s' is not a move: write two squares and any promotion, as in e2e4 or e7e8q"):format(args.uci)
    end
    local objection = referee.objection(position.read(), move)
    return not objection, objection
  end,
  apply = function(_, args)
    finish_if_over(position.play(position.read(), assert(notation.read_uci(args.uci))))
  end,
})

return game

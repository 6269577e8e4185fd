-- The engine `search`: alpha-beta, one ply deeper each round until its budget is spent.
local tm = require "tidemill"
local Board = require "chess.board"
local attacks = require "chess.attacks"
local evaluate = require "chess.evaluate"
local game = require "chess.game"
local movegen = require "chess.movegen"
local position = require "chess.position"
local rules = require "chess.rules"
local world = tm.world

local MATE, MAX_DEPTH, MAX_PLY = 1000000, 32, 64
local NODES_PER_BUDGET_CHECK = 64
-- The order of moves: captures and promotions, then a quiet move that was too good elsewhere at this ply.
local TACTICAL, KILLER = 2, 1

---@class chess.Search
---@field board chess.Board
---@field budget tm.Budget
---@field worths integer[]
---@field moves integer[] the moves of every ply on the present line
---@field promise number[] beside `moves`: the highest is tried first
---@field killers integer[] by ply
---@field seen table<number, boolean> keys of the positions in the game and on the present line
---@field nodes integer
---@field stopped boolean

local function rate_moves(search, first, last, ply)
  local at, worths = search.board.at, search.worths
  for i = first, last do
    local move = search.moves[i]
    local from, to, promotion = Board.unpack(move)
    if at[to] ~= Board.EMPTY or promotion == Board.QUEEN then
      -- The greatest gain first, and of equal gains the one by the cheapest man.
      local gain = worths[at[to].kind] + worths[promotion]
      search.promise[i] = TACTICAL + 8 * gain + Board.KING - at[from].kind
    else
      search.promise[i] = move == search.killers[ply] and KILLER or 0
    end
  end
end

---Brings the most promising move to `first`. Most nodes end after one or two, so a full sort would be wasted.
local function pick_move(search, first, last)
  local moves, promise, best = search.moves, search.promise, first
  for i = first + 1, last do
    if promise[i] > promise[best] then
      best = i
    end
  end
  moves[first], moves[best] = moves[best], moves[first]
  promise[first], promise[best] = promise[best], promise[first]
  return moves[first], promise[first]
end

local score_move

---The position's score for the side to move. Past `depth` only captures, promotions and escapes from check
---are followed. `n` is the last index of `search.moves` in use.
local function score_position(search, depth, ply, alpha, beta, n)
  local board = search.board
  local checked = attacks.in_check(board, board.side)
  local least_promise = 0
  if (depth <= 0 and not checked) or ply >= MAX_PLY then
    alpha, least_promise = math.max(alpha, evaluate.position(board, search.worths)), TACTICAL
    if alpha >= beta or ply >= MAX_PLY then
      return alpha
    end
  end
  local last = movegen.legal(board, search.moves, n)
  if last == n then
    return checked and ply - MATE or 0
  elseif board.quiet >= rules.MAX_QUIET then
    return 0
  end
  rate_moves(search, n + 1, last, ply)
  for i = n + 1, last do
    local move, promise = pick_move(search, i, last)
    if promise < least_promise or search.stopped then
      break
    end
    alpha = math.max(alpha, score_move(search, move, depth, ply, alpha, beta, last))
    if alpha >= beta then
      if promise < TACTICAL then
        search.killers[ply] = move
      end
      break
    end
  end
  return alpha
end

---A move's score for the side that makes it. Any repetition counts as a draw.
function score_move(search, move, depth, ply, alpha, beta, n)
  local board, score = search.board, 0
  search.nodes = search.nodes + 1
  if search.nodes % NODES_PER_BUDGET_CHECK == 0 and search.budget:exhausted(search.nodes) then
    search.stopped = true
  end
  local victim, before = Board.make(board, move)
  local key = rules.key(board)
  if not search.seen[key] and not rules.lacks_material(board) then
    search.seen[key] = true
    score = -score_position(search, depth - 1, ply + 1, -beta, -alpha, n)
    search.seen[key] = nil
  end
  Board.unmake(board, move, victim, before)
  return score
end

---Scores the first `count` moves to `depth`, keeping the best so far at the front.
local function search_root(search, count, depth)
  local moves, best = search.moves, -MATE
  for i = 1, count do
    local score = score_move(search, moves[i], depth, 0, best, MATE, count)
    if search.stopped then
      break
    elseif score > best then
      best = score
      table.insert(moves, 1, table.remove(moves, i))
    end
  end
  return best
end

tm.engine("search", {
  think = function(_, _, budget)
    ---@type chess.Search
    local search = {
      board = position.read(Board.new()),
      budget = budget,
      worths = evaluate.worths(),
      moves = {},
      promise = {},
      killers = {},
      seen = {},
      nodes = 0,
      stopped = false,
    }
    for _, key in ipairs(world:resource("Chess").keys) do
      search.seen[key] = true
    end
    local moves = search.moves
    local count = movegen.legal(search.board, moves, 0)
    -- Shuffled, so that the seed decides between equal moves.
    for i = count, 2, -1 do
      local other = math.random(i)
      moves[i], moves[other] = moves[other], moves[i]
    end
    for depth = 1, count > 1 and MAX_DEPTH or 0 do
      local score = search_root(search, count, depth)
      budget:report(search.stopped and depth - 1 or depth, search.nodes)
      if search.stopped or math.abs(score) >= MATE - depth then
        break
      end
    end
    return moves[1] and game.command(moves[1])
  end,
})

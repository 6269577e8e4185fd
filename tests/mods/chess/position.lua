-- The board and its moves are kept between calls, and must follow whatever happens to the entities.
local tm = require "tidemill"
local Board = require "chess.board"
local helpers = require "chess.tests.helpers"
local notation = require "chess.notation"
local position = require "chess.position"
local world = tm.world

local ROOK_ENDING = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"

local function piece_on(square)
  for e, piece in world:query("Piece") do
    if piece.square == square then
      return e
    end
  end
end

local function is_listed(uci)
  for _, move in ipairs(world:moves(assert(world:turn()))) do
    if move.args.uci == uci then
      return true
    end
  end
  return false
end

tm.test("the moves follow an edited piece", function(t)
  helpers.start(t, ROOK_ENDING)
  local e = piece_on("a1")
  t.equal(is_listed("a1a2"), true)
  world:get(e, "Piece").square = "b1"
  t.equal({ is_listed("a1a2"), is_listed("b1b2") }, { false, true })
  world:remove(e, "Piece")
  world:add(e, "Piece", { square = "b1", kind = "knight" })
  t.equal({ is_listed("b1b2"), is_listed("b1c3") }, { false, true })
  world:remove(e, "Piece")
  world:add(e, "Piece", { square = "b1", kind = "knight", color = "black" })
  t.equal(is_listed("b1c3"), false)
end)

tm.test("the moves follow pieces that come and go", function(t)
  helpers.start(t, ROOK_ENDING)
  t.equal(is_listed("e1c1"), true)
  local e = world:spawn("white_knight", { Piece = { square = "b1" } })
  t.equal(is_listed("e1c1"), false)
  world:despawn(e)
  t.equal(is_listed("e1c1"), true)
end)

tm.test("the moves follow edited counters", function(t)
  helpers.start(t, ROOK_ENDING)
  t.equal(is_listed("e1c1"), true)
  world:resource("Chess").castling = 0
  t.equal(is_listed("e1c1"), false)
  world:resource("Chess").side = Board.BLACK
  t.equal(is_listed("e8e7"), true)
end)

tm.test("a tried move leaves no trace", function(t)
  helpers.start(t, "r3k3/1P6/8/8/8/8/7P/4K3 w - - 0 1")
  local before = helpers.fen()
  local function try(uci)
    helpers.play(uci)
    return helpers.fen()
  end
  t.equal(world:try(try, "b7a8q"), "Q3k3/8/8/8/8/8/7P/4K3 b - - 0 1")
  t.equal(world:try(try, "b7a8n"), "N3k3/8/8/8/8/8/7P/4K3 b - - 0 1")
  world:try(helpers.play, "h2h4 a8a1")
  t.equal({ helpers.fen(), is_listed("b7a8q") }, { before, true })
end)

tm.test("a move on the plain board alone is forgotten", function(t)
  helpers.start(t, ROOK_ENDING)
  Board.make(position.read(), assert(notation.read_uci("a1a8")))
  t.equal({ helpers.fen(), is_listed("a1a8") }, { ROOK_ENDING, true })
end)

local tm = require "tidemill"
local fen = require "chess.fen"
local helpers = require "chess.tests.helpers"
local rules = require "chess.rules"
local world = tm.world

local CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"

tm.test("a game starts with 32 pieces and 20 moves for White", function(t)
  t.seats(2)
  t.setup()
  t.equal(world:count("Piece"), 32)
  t.equal(world:turn(), 1)
  t.equal(#world:moves(1), 20)
  t.equal(#world:moves(2), 0)
  t.equal(helpers.fen(), fen.START)
end)

tm.test("perft counts the sequences of legal moves", function(t)
  t.equal(rules.perft(fen.START, 0), 1)
  t.equal(rules.perft(fen.START, 3), 8902)
  t.equal(rules.perft("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 3), 97862)
  t.equal(rules.perft("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 4), 43238)
  t.fails(function()
    rules.perft(fen.START, -1)
  end, "whole number")
end)

tm.test("castling moves the rook and ends the rights", function(t)
  helpers.start(t, CASTLES, "e1g1 e8c8")
  t.equal(helpers.fen(), "2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2")
end)

tm.test("taking a rook at home ends both rights on that wing", function(t)
  helpers.start(t, CASTLES, "a1a8")
  t.equal(helpers.fen(), "R3k2r/8/8/8/8/8/8/4K2R b Kk - 0 1")
end)

tm.test("en passant despawns the pawn that passed", function(t)
  helpers.start(t, nil, "e2e4 a7a6 e4e5 d7d5 e5d6")
  t.equal(world:count("Piece"), 31)
  t.equal(helpers.fen(), "rnbqkbnr/1pp1pppp/p2P4/8/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 3")
end)

tm.test("a promoted pawn is replaced by a piece of the new kind", function(t)
  helpers.start(t, "1r2k3/P6p/8/8/8/8/8/4K3 w - - 0 1", "a7b8n")
  t.equal(helpers.fen(), "1N2k3/7p/8/8/8/8/8/4K3 b - - 0 1")
  t.equal(world:count("Piece"), 4)
end)

tm.test("moves tried and undone leave no trace", function(t)
  helpers.start(t, nil, "e2e4 d7d5")
  local before, moves = helpers.fen(), world:moves(1)
  world:try(function()
    helpers.play("e4d5 d8d5")
    t.equal(world:count("Piece"), 30)
  end)
  t.equal(helpers.fen(), before)
  t.equal(world:moves(1), moves)
end)

for _, case in ipairs {
  { fen.START, "hello", "'hello' is not a move" },
  { fen.START, "e2e9", "is not a move" },
  { fen.START, "e4e5", "there is no piece on e4" },
  { fen.START, "e7e5", "the pawn on e7 is black, and white is to move" },
  { fen.START, "e2e5", "the pawn on e2 cannot reach e5" },
  { fen.START, "d1d2", "your own pawn stands on d2" },
  { fen.START, "e2e4q", "only a pawn that reaches the last rank" },
  { fen.START, "e1g1", "a piece stands between" },
  { "4k3/P7/8/8/8/8/8/4K3 w - -", "a7a8", "as in a7a8q" },
  { "4k3/P7/8/8/8/8/8/4K3 w - -", "a7a8k", "must become q, r, b or n" },
  { "4k3/8/8/8/8/8/8/4K2R w - -", "e1g1", "the king or that rook has moved" },
  { "4kr2/8/8/8/8/8/8/4K2R w K -", "e1g1", "cross an attacked square" },
  { "4k1r1/8/8/8/8/8/8/4K2R w K -", "e1g1", "put your king in check" },
  { "k3r3/8/8/8/8/8/8/4K2R w K -", "e1g1", "the king is in check" },
  { "k3r3/8/8/8/8/8/8/4K2R w K -", "h1h2", "still be in check" },
  { "k3r3/8/8/8/8/8/4N3/4K3 w - -", "e2c3", "put your king in check" },
  { "7k/8/8/K2pP2r/8/8/8/8 w - d6", "e5d6", "put your king in check" },
} do
  local start, uci, reason = table.unpack(case)
  tm.test(("%s is refused: %s"):format(uci, reason), function(t)
    helpers.start(t, start)
    local before = helpers.fen()
    t.fails(function()
      helpers.play(uci)
    end, reason)
    t.equal(helpers.fen(), before)
  end)
end

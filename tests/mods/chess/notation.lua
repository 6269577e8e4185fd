local tm = require "tidemill"
local fen = require "chess.fen"
local game = require "chess.game"
local helpers = require "chess.tests.helpers"
local notation = require "chess.notation"
local pgn = require "chess.pgn"
local world = tm.world

local BUSY = "r3k2r/1P6/8/3pP3/8/1N3N2/8/R3K2R w KQkq d6 0 1"

local function typed(start, line)
  local move, problem = notation.read(assert(fen.read(start)), line)
  return move and notation.uci(move) or problem
end

tm.test("a player may type either notation, loosely", function(t)
  for line, uci in pairs {
    ["e5e6"] = "e5e6",
    ["E5-E6"] = "e5e6",
    ["e6"] = "e5e6",
    ["exd6 e.p."] = "e5d6",
    ["Nbd4"] = "b3d4",
    ["nh4"] = "f3h4",
    ["Nf3-g5!"] = "f3g5",
    ["0-0"] = "e1g1",
    ["O-O-O"] = "e1c1",
    ["bxa8=N"] = "b7a8n",
    ["b8q+"] = "b7b8q",
  } do
    t.equal(typed(BUSY, line), uci)
  end
end)

tm.test("what names no single move is explained", function(t)
  t.equal(typed(BUSY, "Nd4"), "Nd4 could start from b3 or f3: say which")
  t.equal(typed(BUSY, "Qd4"), "no queen of yours can play Qd4")
  t.equal(typed(BUSY, "d6"), "no pawn of yours can play d6")
  t.equal(typed(BUSY, "?"), "'?' is not a move: write it as e2e4, Nf3, O-O or e8=Q")
end)

tm.test("a transcript has its tags, the moves and the result", function(t)
  helpers.start(t, nil, "f2f3 e7e5 g2g4 d8h4")
  local info = { players = { 'a "b"', "search" }, termination = "normal" }
  t.equal(
    pgn.write(world:resource("Chess"), world:result(), info),
    [[
[Event "Tidemill game"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "a \"b\""]
[Black "search"]
[Result "0-1"]
[Termination "normal"]

1. f3 e5 2. g4 Qh4# {checkmate} 0-1
]]
  )
end)

tm.test("a transcript from another position names it", function(t)
  local start = "4k3/8/8/8/8/8/8/4K2R b K - 0 12"
  helpers.start(t, start, "e8d8 e1g1")
  local text = pgn.write(world:resource("Chess"), nil, { players = {}, termination = "unterminated" })
  assert(text:find(('[SetUp "1"]\n[FEN "%s"]'):format(start), 1, true), text)
  t.equal(text:match("\n\n(.*)"), "12... Kd8 13. O-O *\n")
end)

tm.test("castling rights without their king or rook lapse", function(t)
  t.equal(fen.write(assert(fen.read("4k3/8/8/8/8/8/8/4K2R w KQkq -"))), "4k3/8/8/8/8/8/8/4K2R w K - 0 1")
end)

tm.test("a bad FEN is refused with its fault", function(t)
  for start, problem in pairs {
    ["nonsense"] = "it needs the board, the side to move",
    ["8/8/8 w - -"] = "needs 8 ranks between slashes, and has 3",
    ["4k3/8/8/8/8/8/8/4K3R w - -"] = "rank 1 has 9 squares",
    ["4k3/8/8/8/8/8/8/4K2X w - -"] = "'X' on rank 1",
    ["4k3/8/8/8/8/8/8/8 w - -"] = "white has no king",
    ["4k2k/8/8/8/8/8/8/4K3 w - -"] = "black has more than one king",
    ["4k2P/8/8/8/8/8/8/4K3 w - -"] = "a pawn cannot stand on rank 8",
    ["4k2R/8/8/8/8/8/8/4K3 w - -"] = "black is in check, but it is not its move",
    ["4k3/8/8/8/8/8/8/4K3 x - -"] = "w or b, not 'x'",
    ["4k3/8/8/8/8/8/8/4K3 w A -"] = "some of KQkq",
    ["4k3/8/8/8/8/8/8/4K3 w - e6"] = "a pawn has just passed",
    ["4k3/8/8/8/8/8/8/4K3 w - - -1 1"] = "not '-1'",
  } do
    t.fails(function()
      game.start(start)
    end, problem)
  end
end)

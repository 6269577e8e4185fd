local tm = require "tidemill"
local helpers = require "chess.tests.helpers"
local world = tm.world

local SHUFFLE = " g1f3 g8f6 f3g1 f6g8"

local function draw(reason)
  return { winners = {}, scores = { 0.5, 0.5 }, reason = reason }
end

tm.test("mate wins", function(t)
  helpers.start(t, nil, "f2f3 e7e5 g2g4 d8h4")
  t.equal(world:result(), { winners = { 2 }, scores = { 0, 1 }, reason = "checkmate" })
end)

tm.test("a game can start at its end", function(t)
  helpers.start(t, "7k/5Q2/6K1/8/8/8/8/8 b - -")
  t.equal(world:result(), draw("stalemate"))
end)

tm.test("the third occurrence of a position draws", function(t)
  helpers.start(t, nil, SHUFFLE .. " g1f3 g8f6 f3g1")
  t.equal(world:result(), nil)
  helpers.play("f6g8")
  t.equal(world:result(), draw("threefold repetition"))
end)

tm.test("a position with other castling rights is another position", function(t)
  helpers.start(t, "4k3/8/8/8/8/8/8/4K2R w K -", (" h1h2 e8e7 h2h1 e7e8"):rep(2))
  t.equal(world:result(), nil)
end)

tm.test("a passed square matters only when a pawn can take there", function(t)
  local shuffle = (" g8f6 g1f3 f6g8 f3g1"):rep(2)
  helpers.start(t, "4k1n1/8/8/8/3p4/8/4P3/4K1N1 w - -", "e2e4" .. shuffle)
  t.equal(world:result(), nil)
  helpers.start(t, nil, "e2e4" .. shuffle)
  t.equal(world:result(), draw("threefold repetition"))
end)

tm.test("fifty quiet moves draw", function(t)
  helpers.start(t, "7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a2")
  t.equal(world:result(), draw("fifty moves"))
end)

tm.test("mate on the fiftieth move still wins", function(t)
  helpers.start(t, "7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8")
  t.equal(world:result().winners, { 1 })
end)

for _, case in ipairs {
  { "bare kings", "4k3/8/8/8/8/8/8/4K3", true },
  { "one knight", "4k3/8/8/8/8/8/8/4KN2", true },
  { "bishops on one shade", "2b1k3/8/8/8/8/8/8/4KB2", true },
  { "bishops on both shades", "4kb2/8/8/8/8/8/8/4KB2", false },
  { "a knight each", "4kn2/8/8/8/8/8/8/4KN2", false },
  { "one pawn", "4k3/8/8/8/8/8/4P3/4K3", false },
} do
  local name, men, drawn = table.unpack(case)
  tm.test(name .. (drawn and " cannot mate" or " can mate"), function(t)
    helpers.start(t, men .. " w - -")
    t.equal(world:result(), drawn and draw("insufficient material") or nil)
  end)
end

local tm = require "tidemill"
local helpers = require "chess.tests.helpers"
local world = tm.world

local function choice(t)
  return t.think("search", world:turn()).args.uci
end

tm.test("search finds a mate in two", function(t)
  helpers.start(t, "kbK5/pp6/1P6/8/8/8/8/R7 w - -")
  t.equal(choice(t), "a1a6")
end)

tm.test("search takes the loose knight, not the guarded rook", function(t)
  helpers.start(t, "4k3/2p5/3r4/8/7n/6Q1/8/K7 w - -")
  t.equal(choice(t), "g3h4")
end)

tm.test("search mates with a queen, without stalemate or repetition", function(t)
  helpers.start(t, "8/8/8/4k3/8/8/8/KQ6 w - -")
  while not world:result() do
    helpers.play(choice(t))
  end
  t.equal(world:result().winners, { 1 })
end)

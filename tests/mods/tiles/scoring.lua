local tm = require "tidemill"
local helpers = require "tiles.tests.helpers"
local turns = require "tiles.turns"
local world = tm.world

tm.test("a closed city pays two a tile and two an emblem, and frees its meeple", function(t)
  helpers.deal(t, { deck = "MEB" })
  helpers.play { { 0, -1, 2, "S" }, { -1, -1, 1 } }
  t.equal(helpers.each("score"), { 8, 0 })
  t.equal(helpers.each("free"), { 7, 7 })
  t.equal(world:count("Meeple"), 0)
end)

tm.test("a road pays whoever holds it, not whoever closes it", function(t)
  helpers.deal(t, { deck = "XAB" })
  helpers.play { { 1, 0, 0, "W" }, { -1, 0, 3 } }
  t.equal(helpers.each("score"), { 3, 0 })
end)

tm.test("a surrounded monastery pays nine", function(t)
  helpers.deal(t, { deck = "BUUBBBBBB" })
  helpers.play {
    { 0, 1, 0, "C" },
    { 1, 0, 1 },
    { -1, 0, 1 },
    { 1, 1, 0 },
    { -1, 1, 0 },
    { 0, 2, 0 },
    { 1, 2, 0 },
  }
  t.equal(helpers.each("score"), { 0, 0 })
  helpers.play { { -1, 2, 0 } }
  t.equal(helpers.each("score"), { 9, 0 })
end)

tm.test("the last tile ends the game, and fields pay for closed cities", function(t)
  helpers.deal(t, { deck = "EU" })
  helpers.play { { 0, -1, 2, "C" }, { 1, 0, 1, "C" } }
  t.equal(world:result(), { winners = { 1 }, scores = { 3, 2 }, reason = "the stack is empty" })
  t.equal(world:phase(), "game_over")
end)

tm.test("players who tie on a feature each take it all, and share the win", function(t)
  helpers.deal(t, { deck = "EUB" }, 3)
  helpers.play { { 0, -1, 2, "C" }, { 1, 0, 1, "N" }, { 1, -1, 0 } }
  t.equal(world:result().scores, { 3, 3, 0 })
  t.equal(world:result().winners, { 1, 2 })
end)

tm.test("an aborted game scores what the last tile closed, then the rest", function(t)
  helpers.deal(t, { deck = "MUEB" })
  helpers.play { { 0, -1, 2, "S" }, { 1, 0, 1, "C" } }
  helpers.place(-1, -1, 1)
  turns.abort()
  t.equal(world:result(), { winners = { 1 }, scores = { 8, 2 }, reason = "aborted" })
end)

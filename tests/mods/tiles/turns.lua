local tm = require "tidemill"
local helpers = require "tiles.tests.helpers"
local players = require "tiles.players"
local text = require "tiles.text"
local world = tm.world

local function refused(t, reason, action, ...)
  local args, phase = { ... }, world:phase()
  t.fails(function()
    action(table.unpack(args))
  end, reason)
  t.equal(world:phase(), phase)
end

tm.test("setup lays the start tile and draws the first of 71", function(t)
  t.seats(5)
  t.equal(world:phase(), "idle")
  t.setup()
  t.equal(world:phase(), "placing")
  t.equal(world:count("Tile"), 1)
  t.equal(#world:resource("Turn").stack, 70)
  t.equal(helpers.each("free"), { 7, 7, 7, 7, 7 })
end)

tm.test("a tile that does not fit is refused with the reason", function(t)
  helpers.deal(t, { deck = "B" })
  refused(t, "the cell 0, 0 already holds a tile", helpers.place, 0, 0, 0)
  refused(t, "the cell 1, 1 shares no side with a tile", helpers.place, 1, 1, 0)
  refused(t, "south side is field, but meets the city of the tile at 0, 0", helpers.place, 0, -1, 0)
  t.equal(world:moves(1), { { command = "place_tile", args = { x = 0, y = 1, rotation = 0 } } })
end)

tm.test("a meeple needs terrain that nobody holds", function(t)
  helpers.deal(t, { deck = "UX" })
  helpers.play { { 1, 0, 1, "C" } }
  helpers.place(-1, 0, 0)
  refused(t, "that road already holds a meeple of player 1", helpers.man, "E")
  refused(t, "no terrain to stand on", helpers.man, "C")
end)

tm.test("a player with no free meeple must still skip", function(t)
  helpers.deal(t, { deck = "BB" })
  players.at(1).free = 0
  helpers.place(0, 1, 0)
  t.equal(world:moves(1), { { command = "skip", args = {} } })
  refused(t, "you can only skip", helpers.man, "C")
  helpers.man()
  t.equal(world:turn(), 2)
end)

tm.test("a tile that fits nowhere is discarded, and the same player draws again", function(t)
  helpers.deal(t, { deck = "E C B" })
  helpers.play { { 0, -1, 2 } }
  local turn = world:resource("Turn")
  t.equal({ turn.seat, turn.drawn, turn.discarded }, { 2, "B", 1 })
end)

tm.test("counts change the size of the stack", function(t)
  helpers.deal(t, { counts = "U=0, X=3" })
  t.equal(world:resource("Turn").total, 72 - 8 + 2)
end)

tm.test("a deck that names no tile is a shuffled one", function(t)
  helpers.deal(t, { deck = " , " })
  t.equal(world:resource("Turn").total, 72)
end)

tm.test("bad settings are explained", function(t)
  refused(
    t,
    "setting deck: 'Z' is not a kind of tile; the kinds are A B C",
    helpers.deal,
    t,
    { deck = "ABZ" }
  )
  refused(t, "setting counts: 'A=x' is not a kind and its count", helpers.deal, t, { counts = "A=x" })
  refused(t, "too many tiles", helpers.deal, t, { counts = "A=99999999999" })
  refused(t, "give only one", helpers.deal, t, { counts = "A=1", deck = "A" })
  refused(t, "setting start: 'tile' is not a kind", helpers.deal, t, { start = "tile" })
end)

tm.test("a player types a cell and a rotation, then a zone or skip", function(t)
  helpers.deal(t, { deck = "EB" })
  t.equal(text.parse(1, " 0, -1 2"), { command = "place_tile", args = { x = 0, y = -1, rotation = 2 } })
  t.equal(text.parse(1, "skip"), nil)
  assert(text.board():find("rotation 2 fits at 0 -1, 0 1", 1, true), text.board())
  helpers.place(0, -1, 2)
  t.equal(text.parse(1, "ne"), { command = "place_meeple", args = { zone = "NE" } })
  t.equal(text.parse(1, "Skip"), { command = "skip", args = {} })
  assert(text.board():find("skip, C (field), S (city)", 1, true), text.board())
end)

tm.test("greedy closes a city and claims it", function(t)
  helpers.deal(t, { deck = "E" })
  for _ = 1, 2 do
    local move = t.think("greedy", 1)
    assert(world:command(1, move.command, move.args))
  end
  t.equal(world:result().scores, { 4, 0 })
end)

-- The tile game as the playroom sees it: its phases and its three commands.
local tm = require "tidemill"
local board = require "tiles.board"
local feature = require "tiles.feature"
local kinds = require "tiles.kinds"
local players = require "tiles.players"
local shape = require "tiles.shape"
local text = require "tiles.text"
local turns = require "tiles.turns"
local world = tm.world

-- Each move is made once and shared: two new tables for every legal move would cost more than finding the moves.
local SKIP, CLAIMS = { command = "skip", args = {} }, {}
for _, zone in ipairs(shape.ZONES) do
  CLAIMS[zone] = { command = "place_meeple", args = { zone = zone } }
end

local known_placements = tm.scratch()

local function placement(x, y, rotation)
  -- The JIT gives up on a table that has small whole keys beside large ones, so all are made large.
  local key = ((x + 2 ^ 15) * 2 ^ 16 + y) * 4 + rotation
  local move = known_placements[key]
  if not move then
    move = { command = "place_tile", args = { x = x, y = y, rotation = rotation } }
    known_placements[key] = move
  end
  return move
end

-- Overwritten before every use.
local xs, ys, bans = tm.scratch(), tm.scratch(), tm.scratch()

local function add_placements(moves, turned, openings)
  for i = 1, openings do
    if board.fits(bans[i], turned) then
      moves[#moves + 1] = placement(xs[i], ys[i], turned.rotation)
    end
  end
end

local function placements(kind)
  local openings = 0
  for _, opening, at in world:query("Opening", "Position") do
    openings = openings + 1
    xs[openings], ys[openings], bans[openings] = at.x, at.y, opening.bans
  end
  local moves, shapes = table.new(openings, 0), kinds.distinct_shapes(kind)
  for i = 1, #shapes do
    add_placements(moves, shapes[i], openings)
  end
  return moves
end

local function claims(seat, tile)
  local moves = { SKIP }
  if players.at(seat).free > 0 then
    for _, segment in ipairs(board.shape(tile).segments) do
      if not feature.holder(tile, segment) then
        moves[#moves + 1] = CLAIMS[segment.spot]
      end
    end
  end
  return moves
end

tm.setup(function()
  turns.deal(tm.settings)
end)

tm.game {
  seats = { min = 2, max = 5 },
  start = "idle",
  phases = {
    idle = { "placing", "game_over" },
    placing = { "manning", "game_over" },
    manning = { "placing", "game_over" },
    game_over = {},
  },
  turn = function()
    return world:resource("Turn").seat
  end,
  moves = function(seat)
    local turn, phase = world:resource("Turn"), world:phase()
    if phase == "placing" then
      return placements(turn.drawn)
    end
    return phase == "manning" and claims(seat, turn.placed) or {}
  end,
  text = text.board,
  parse = text.parse,
  aborted = turns.abort,
}

tm.command("place_tile", {
  phases = { "placing" },
  args = {
    x = tm.int { doc = "Grows east. The start tile is at 0, 0." },
    y = tm.int { doc = "Grows south." },
    rotation = tm.int { min = 0, max = 3, doc = "Quarter turns clockwise." },
  },
  check = function(_, args)
    local objection =
      board.objection(kinds.shape(world:resource("Turn").drawn, args.rotation), args.x, args.y)
    return not objection, objection
  end,
  apply = function(_, args)
    local turn = world:resource("Turn")
    turn.placed = board.place(turn.drawn, args.x, args.y, args.rotation)
    turn.drawn = nil
    world:set_phase("manning")
  end,
})

tm.command("place_meeple", {
  phases = { "manning" },
  args = { zone = tm.enum(shape.ZONES, { doc = "Any zone of the segment, as the tile lies on the map." }) },
  check = function(seat, args)
    local tile = assert(world:resource("Turn").placed)
    local segment = board.shape(tile).segment_at[args.zone]
    if players.at(seat).free == 0 then
      return false, "all your meeples are on the map, so you can only skip"
    elseif not segment then
      return false, ("zone %s of this tile has no terrain to stand on"):format(args.zone)
    end
    local holder = feature.holder(tile, segment)
    if holder then
      local message = "that %s already holds a meeple of player %d"
      return false, message:format(segment.terrain, world:get(holder, "Meeple").seat)
    end
    return true
  end,
  apply = function(seat, args)
    players.place_meeple(seat, world:resource("Turn").placed, args.zone)
    turns.pass()
  end,
})

tm.command("skip", { phases = { "manning" }, apply = turns.pass })

-- The course of a game: dealing, drawing, and passing the turn on.
local tm = require "tidemill"
local board = require "tiles.board"
local scoring = require "tiles.scoring"
local stack = require "tiles.stack"
local world = tm.world

tm.resource("Turn", {
  doc = "Whose turn it is, and the tiles still to come.",
  state = {
    seat = tm.int { min = 1 },
    drawn = tm.template { doc = "The kind of the tile in hand." },
    placed = tm.entity { doc = "The tile placed last." },
    stack = tm.list(tm.template(), { doc = "The tiles not yet drawn." }),
    shuffled = tm.bool { doc = "Whether tiles are drawn at random, or else from the front." },
    discarded = tm.int { doc = "Tiles that fitted nowhere." },
    total = tm.int { doc = "All the tiles of this game." },
  },
})

local turns = {}

local function finish(reason)
  tm.metric("tiles discarded", world:resource("Turn").discarded)
  scoring.finish(reason)
end

local function draw()
  local turn = world:resource("Turn")
  local tiles = turn.stack
  while #tiles > 0 do
    -- The dice pick each tile as it is drawn. A stack shuffled beforehand would show engines the future.
    local kind = table.remove(tiles, turn.shuffled and math.random(#tiles) or 1)
    if board.has_room_for(kind) then
      turn.drawn = kind
      world:set_phase("placing")
      return
    end
    turn.discarded = turn.discarded + 1
    tm.log("discarded", { kind = kind })
  end
  finish("the stack is empty")
end

---Seats the players, lays the start tile and draws the first one.
---@param settings { start: string, deck: string, counts: string }
function turns.deal(settings)
  local start, tiles, shuffled = stack.build(settings)
  for seat = 1, world:seats() do
    world:spawn("player", { Player = { seat = seat } })
  end
  local turn = world:resource("Turn")
  turn.stack, turn.shuffled, turn.total = tiles, shuffled, #tiles + 1
  turn.placed = board.place(start, 0, 0, 0)
  draw()
end

---Scores the tile just placed, and hands the next one to the next player.
function turns.pass()
  local turn = world:resource("Turn")
  scoring.after(turn.placed)
  turn.seat = turn.seat % world:seats() + 1
  draw()
end

---Scores the game as it stands.
function turns.abort()
  if world:phase() == "manning" then
    scoring.after(world:resource("Turn").placed)
  end
  if world:phase() ~= "idle" then
    finish("aborted")
  end
end

return turns

-- Players take one to three sticks in turn, and whoever takes the last wins.
local tm = require "tidemill"
local world = tm.world

tm.resource("Pile", { state = { sticks = 0, seat = 1, luck = 0, takes = tm.list(tm.int()) } })

local function pile()
  return world:resource "Pile"
end

local function take(count)
  return { command = "take", args = { count = count } }
end

tm.setup(function()
  pile().sticks = tm.settings.sticks
end)

tm.game {
  seats = { min = 2, max = 3 },
  turn = function()
    return pile().seat
  end,
  moves = function()
    local moves = {}
    for count = 1, math.min(3, pile().sticks) do
      moves[count] = take(count)
    end
    return moves
  end,
  text = function()
    return pile().sticks .. " sticks"
  end,
  parse = function(_, line)
    return tonumber(line) and take(tonumber(line)), "type a number"
  end,
  transcript = function(info)
    return ("%s: %s (%s)"):format(
      table.concat(info.players, " v "),
      table.concat(pile().takes, " "),
      info.termination
    )
  end,
}

tm.command("take", {
  args = { count = tm.int { min = 1, max = 3 } },
  check = function(_, args)
    return args.count <= pile().sticks, "too few sticks are left"
  end,
  apply = function(seat, args)
    local state = pile()
    table.insert(state.takes, args.count)
    state.sticks, state.seat, state.luck = state.sticks - args.count, seat % world:seats() + 1, math.random()
    if state.sticks == 0 then
      world:finish {
        winners = { seat },
        scores = { seat == 1 and 1 or 0, seat == 2 and 1 or 0 },
        reason = "last stick",
      }
    end
  end,
})

local engines = {
  perfect = function()
    return take(math.max(1, pile().sticks % 4))
  end,
  counter = function(_, memory)
    memory.turns = (memory.turns or 0) + math.random(2)
    return take(math.min(memory.turns % 3 + 1, pile().sticks))
  end,
  searcher = function(_, _, budget)
    local nodes = 0
    repeat
      nodes = nodes + 1
      budget:report(7, nodes)
    until budget:exhausted(nodes)
    return take(1)
  end,
  crasher = function(_, memory)
    memory.junk = print
    world:try(function()
      pile().sticks = 1
      error "out of ideas"
    end)
  end,
  meddler = function()
    pile().sticks = 1
  end,
  cheat = function()
    return take(9)
  end,
  babbler = function()
    return "take"
  end,
  spinner = function()
    while true do
    end
  end,
  hoarder = function(_, memory)
    while true do
      memory[#memory + 1] = { #memory }
    end
  end,
  mute = function() end,
}
for name, think in pairs(engines) do
  tm.engine(name, { think = think })
end

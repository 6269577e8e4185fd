-- The scores during play, and where they came from once the game is over.
local tm = require "tidemill"
local players = require "tiles.players"
local world = tm.world

local SOURCES =
  { { "Cities", "city" }, { "Roads", "road" }, { "Monasteries", "monastery" }, { "Fields", "field" } }

local function draw_statistics(draw, viewer)
  local columns, rows = { "" }, {}
  local function add_row(title, points_of)
    local row = { title }
    for seat = 1, world:seats() do
      columns[seat + 1], row[seat + 1] = viewer.players[seat].name, points_of(players.at(seat))
    end
    rows[#rows + 1] = row
  end
  for _, source in ipairs(SOURCES) do
    add_row(source[1], function(player)
      return player.points[source[2]] or 0
    end)
  end
  add_row("Total", function(player)
    return player.score
  end)
  add_row("Of that, at the end", function(player)
    return player.endgame
  end)
  draw.heading { text = "Final statistics" }
  draw.table { columns = columns, rows = rows }
end

---@param draw tm.Draw
---@param viewer tm.Viewer
return function(draw, viewer)
  if world:result() then
    draw_statistics(draw, viewer)
    return
  end
  local rows, total = {}, 0
  for seat = 1, world:seats() do
    local player = players.at(seat)
    rows[seat], total = { viewer.players[seat].name, player.free, player.score }, total + player.score
  end
  draw.heading { text = "Scores" }
  draw.table { columns = { "", "Meeples", "Points" }, rows = rows }
  draw.note { text = ("%d tiles left in the stack"):format(#world:resource("Turn").stack) }
  if total > 0 then
    draw.sound { id = "scored " .. total, notes = { 523, 659, 784 }, seconds = 0.08, volume = 0.2 }
  end
end

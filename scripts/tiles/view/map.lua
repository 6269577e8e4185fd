-- The tile game in the browser. `viewer.ui.rotation` is how the tile in hand is turned.
local tm = require "tidemill"
local art = require "tiles.view.art"
local board = require "tiles.board"
local draw_scores = require "tiles.view.scores"
local kinds = require "tiles.kinds"
local shape = require "tiles.shape"
local world = tm.world

local MEEPLE_SIZE = 0.32
local LEAST_REACH = 2

---The corner of a meeple in each zone of a tile.
local SPOTS = {}
for row, zones in ipairs(shape.GRID) do
  for column, zone in ipairs(zones) do
    SPOTS[zone] = { x = (column - 0.5) / 3 - MEEPLE_SIZE / 2, y = (row - 0.5) / 3 - MEEPLE_SIZE / 2 }
  end
end

local function spot(tile, zone)
  local at = world:get(tile, "Position")
  return at.x + SPOTS[zone].x, at.y + SPOTS[zone].y
end

local function draw_tiles(draw, viewer)
  local left, top, right, bottom = -LEAST_REACH, -LEAST_REACH, LEAST_REACH, LEAST_REACH
  for e, tile, at in world:query("Tile", "Position") do
    local sprite = art.tile(draw, assert(world:template(e)))
    draw.stamp { sprite = sprite, x = at.x, y = at.y, rotation = 90 * tile.rotation, entity = e }
    left, right = math.min(left, at.x - 1), math.max(right, at.x + 1)
    top, bottom = math.min(top, at.y - 1), math.max(bottom, at.y + 1)
  end
  draw.camera { x = left, y = top, width = right - left + 1, height = bottom - top + 1, fill = "#2b241f" }
  local last = world:get(world:resource("Turn").placed, "Position")
  draw.rect { x = last.x, y = last.y, width = 1, height = 1, stroke = "#fff3b0", thickness = 0.03 }
  for e, meeple in world:query("Meeple") do
    local x, y = spot(meeple.tile, meeple.zone)
    local color = viewer.players[meeple.seat].color
    draw.stamp { sprite = art.meeple(draw), x = x, y = y, size = MEEPLE_SIZE, color = color, entity = e }
  end
  draw.sound { id = world:count("Tile"), notes = { 165 }, seconds = 0.06 }
end

---The first rotation from `wanted` on that fits an opening.
local function fitting_rotation(opening, kind, wanted)
  for turns = 0, 3 do
    if board.fits(opening.bans, kinds.shape(kind, (wanted + turns) % 4)) then
      return (wanted + turns) % 4
    end
  end
end

local function offer_cells(draw, kind, wanted)
  local sprite = art.tile(draw, kind)
  for _, opening, at in world:query("Opening", "Position") do
    local rotation = fitting_rotation(opening, kind, wanted)
    if rotation then
      draw.rect {
        x = at.x + 0.07,
        y = at.y + 0.07,
        width = 0.86,
        height = 0.86,
        radius = 0.08,
        fill = "#ffe9a030",
        stroke = "#ffe9a0",
        opacity = rotation == wanted and 1 or 0.3,
      }
      draw.area {
        x = at.x,
        y = at.y,
        width = 1,
        height = 1,
        label = ("Place at %d, %d"):format(at.x, at.y),
        hover = { sprite = sprite, rotation = 90 * rotation, opacity = 0.9 },
        click = { command = "place_tile", args = { x = at.x, y = at.y, rotation = rotation }, ui = {} },
      }
    end
  end
  draw.heading { text = "Your tile" }
  local turn = { ui = { rotation = (wanted + 1) % 4 } }
  draw.button { text = "Rotate", key = "r", sprite = sprite, rotation = 90 * wanted, click = turn }
  draw.note { text = "It fits the bright cells as it is, and the faint ones when turned." }
end

local function offer_spots(draw, viewer, tile)
  local hover = { sprite = art.meeple(draw), size = MEEPLE_SIZE, color = viewer.players[viewer.seat].color }
  for _, move in ipairs(world:moves(viewer.seat)) do
    local zone = move.args.zone
    if zone then
      local x, y = spot(tile, zone)
      local label = ("Meeple on the %s (%s)"):format(board.shape(tile).terrain[zone], zone)
      local half = MEEPLE_SIZE / 2
      draw.circle { x = x + half, y = y + half, radius = 0.1, fill = "#ffffffb0", stroke = hover.color }
      draw.area {
        x = x,
        y = y,
        width = 2 * half,
        height = 2 * half,
        label = label,
        hover = hover,
        click = move,
      }
    end
  end
  draw.heading { text = "Your meeple" }
  draw.note { text = "Click a spot on the new tile to claim it." }
  draw.button { text = "No meeple", key = "n", click = { command = "skip" } }
end

tm.view(function(draw, viewer)
  local turn = world:resource("Turn")
  local phase = viewer.seat and viewer.seat == world:turn() and world:phase()
  draw_tiles(draw, viewer)
  if phase == "placing" then
    offer_cells(draw, turn.drawn, viewer.ui.rotation or 0)
  elseif phase == "manning" then
    offer_spots(draw, viewer, turn.placed)
  end
  draw_scores(draw, viewer)
end)

-- The game in a terminal: the map as text, and what a player types.
local tm = require "tidemill"
local board = require "tiles.board"
local kinds = require "tiles.kinds"
local players = require "tiles.players"
local shape = require "tiles.shape"
local world = tm.world

local text = {}

local SYMBOLS = { city = "#", field = ".", monastery = "M", none = "+", road = "o" }
local ROADS = { N = "|", S = "|", E = "-", W = "-" }
local LEGEND = "# city, * emblem, -o| road, + divide, M monastery, . field, 1-5 meeple, ? the tile fits"
local CELL = "%-6s"

---One of the three rows of a tile's picture.
local function tile_row(turned, row, meeple)
  local symbols = {}
  for column, zone in ipairs(shape.GRID[row]) do
    local terrain, segment = turned.terrain[zone], turned.segment_at[zone]
    if meeple and meeple.zone == zone then
      symbols[column] = meeple.seat
    elseif segment and segment.emblem and segment.spot == zone then
      symbols[column] = "*"
    else
      symbols[column] = terrain == "road" and ROADS[zone] or SYMBOLS[terrain]
    end
  end
  return table.concat(symbols, " ")
end

local function cell_row(x, y, row, fitting)
  local tile = board.tile_at(x, y)
  if tile then
    local meeple = world:get(tile, "Tile").meeple
    return tile_row(board.shape(tile), row, world:get(meeple, "Meeple"))
  end
  return row == 2 and fitting[x .. " " .. y] and "  ?" or ""
end

local function add_map(lines, fitting)
  local west, east, north, south = 0, 0, 0, 0
  for _, _, at in world:query("Opening", "Position") do
    west, east = math.min(west, at.x), math.max(east, at.x)
    north, south = math.min(north, at.y), math.max(south, at.y)
  end
  local header = { CELL:format("y \\ x") }
  for x = west, east do
    table.insert(header, CELL:format(("%3d"):format(x)))
  end
  table.insert(lines, table.concat(header))
  for y = north, south do
    for row = 1, 3 do
      local cells = { CELL:format(row == 2 and ("%3d"):format(y) or "") }
      for x = west, east do
        table.insert(cells, CELL:format(cell_row(x, y, row, fitting)))
      end
      table.insert(lines, table.concat(cells))
    end
  end
  table.insert(lines, LEGEND)
end

local function add_placing_help(lines, turn, moves)
  table.insert(
    lines,
    ("Player %d drew %s; %d more to come. Type x y rotation:"):format(turn.seat, turn.drawn, #turn.stack)
  )
  for _, turned in ipairs(kinds.distinct_shapes(turn.drawn)) do
    local cells = {}
    for _, move in ipairs(moves) do
      if move.args.rotation == turned.rotation then
        table.insert(cells, move.args.x .. " " .. move.args.y)
      end
    end
    local places = #cells > 0 and "at " .. table.concat(cells, ", ") or "nowhere"
    table.insert(lines, "")
    table.insert(lines, "  " .. tile_row(turned, 1))
    table.insert(lines, ("  %s  rotation %d fits %s"):format(tile_row(turned, 2), turned.rotation, places))
    table.insert(lines, "  " .. tile_row(turned, 3))
  end
end

local function add_manning_help(lines, turn, moves)
  local at, turned, choices = world:get(turn.placed, "Position"), board.shape(turn.placed), {}
  for i, move in ipairs(moves) do
    local zone = move.args.zone
    choices[i] = zone and ("%s (%s)"):format(zone, turned.terrain[zone]) or "skip"
  end
  local message = "Player %d may put a meeple on the tile at %d %d. Type one of: %s"
  table.insert(lines, message:format(turn.seat, at.x, at.y, table.concat(choices, ", ")))
end

---@return string
function text.board()
  local turn, phase, lines, fitting = world:resource("Turn"), world:phase(), {}, {}
  local moves = world:moves(turn.seat)
  for _, move in ipairs(phase == "placing" and moves or {}) do
    fitting[move.args.x .. " " .. move.args.y] = true
  end
  add_map(lines, fitting)
  for seat = 1, world:count("Player") do
    local player = players.at(seat)
    table.insert(lines, ("Player %d: score %d, free meeples %d"):format(seat, player.score, player.free))
  end
  if #moves > 0 then
    local add_help = phase == "placing" and add_placing_help or add_manning_help
    add_help(lines, turn, moves)
  end
  for i, line in ipairs(lines) do
    lines[i] = line:match("^.*%S") or ""
  end
  return table.concat(lines, "\n")
end

---@param line string
---@return tm.Move? move
---@return string? problem
function text.parse(_, line)
  local words = {}
  for word in line:upper():gmatch("[^%s,]+") do
    table.insert(words, word)
  end
  local typed = table.concat(words, " ")
  if world:phase() == "placing" then
    local x, y, rotation = typed:match("^(%-?%d+) (%-?%d+) ([0-3])$")
    if not x then
      return nil, "place the tile: type x, y and a rotation from 0 to 3, as in 0 -1 2"
    end
    return {
      command = "place_tile",
      args = { x = tonumber(x), y = tonumber(y), rotation = tonumber(rotation) },
    }
  elseif typed == "SKIP" then
    return { command = "skip", args = {} }
  end
  for _, zone in ipairs(shape.ZONES) do
    if typed == zone then
      return { command = "place_meeple", args = { zone = zone } }
    end
  end
  return nil, ("type skip, or a zone for your meeple: %s"):format(table.concat(shape.ZONES, " "))
end

return text

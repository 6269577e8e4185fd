-- Islands in the browser: the map, a settlement's stocks and trade, the build menu and the standings.
local tm = require "tidemill"
local art = require "islands.view.art"
local census = require "islands.census"
local chart = require "islands.chart"
local costs = require "islands.costs"
local draw_terrain = require "islands.view.terrain"
local draw_trade = require "islands.view.trade"
local things = require "islands.view.things"
local tools = require "islands.view.tools"
local world = tm.world

local SEA = "#1f6690"
local GOODS_PER_ROW = 3
local LEAST_SCALE_FOR_NAMES = 1.5

local function aim_camera(draw, home)
  local size = world:resource("Chart")
  local island = home and world:get(world:get(home, "Settlement").island, "Island")
  if island then
    local half = chart.TILE / 2 - 2
    draw.camera { x = island.x - half, y = island.y - half, width = 2 * half, height = 2 * half, fill = SEA }
  else
    draw.camera { x = 0, y = 0, width = size.width, height = size.height, fill = SEA }
  end
end

local function draw_names(draw, viewer)
  for _, settlement, named in world:query("Settlement", "Named") do
    local island, pixel = world:get(settlement.island, "Island"), 1 / viewer.scale
    if things.is_in_view(viewer, island) then
      local y = island.y - chart.TILE / 2 + 4
      draw.text {
        x = island.x,
        y = y,
        text = named.name,
        size = 14 * pixel,
        stroke = "#123",
        thickness = 3 * pixel,
      }
    end
  end
end

---The seat's settlement in the middle of the screen, or else its first.
local function settlement_in_view(viewer, home)
  local island = chart.island_at((viewer.left + viewer.right) / 2, (viewer.top + viewer.bottom) / 2)
  local settlement = island and island.settlement
  return settlement and chart.owns(viewer.seat, settlement) and settlement or home
end

local function draw_stocks(draw, faction, settlement)
  local rows = { { "gold", world:get(faction, "Faction"):gold() } }
  for good, amount in pairs(world:get(settlement, "Storage").stock) do
    local row = rows[#rows]
    if #row == 2 * GOODS_PER_ROW then
      row = {}
      rows[#rows + 1] = row
    end
    row[#row + 1], row[#row + 2] = good, amount
  end
  draw.heading { text = "Stocks of " .. world:get(settlement, "Named").name }
  draw.table { rows = rows }
end

local function price(template)
  local parts = {}
  for good, amount in pairs(template.buildingcosts or {}) do
    parts[#parts + 1] = amount .. " " .. good
  end
  return table.concat(parts, ", ")
end

local function draw_menu(draw, viewer, faction, settlement)
  local tool = viewer.ui.tool
  draw.heading { text = "Build" }
  for kind, template in pairs(tm.templates) do
    if kind == "road" or template.site and not template.abstract then
      draw.button {
        text = tools.name(kind),
        hint = price(template),
        sprite = art.sprite(draw, kind),
        color = viewer.players[viewer.seat].color,
        selected = tool == kind,
        disabled = tool ~= kind and not costs.can_pay(faction, settlement, template.buildingcosts),
        click = { ui = { tool = tool ~= kind and kind or nil } },
      }
    end
  end
  local is_demolishing = tool == "demolish"
  draw.button {
    text = "Demolish",
    selected = is_demolishing,
    click = { ui = { tool = not is_demolishing and "demolish" or nil } },
  }
end

local function draw_standings(draw, viewer)
  local rows, by_seat = {}, census.take()
  for seat, has in ipairs(by_seat) do
    rows[seat] = { viewer.players[seat].name, has.people, has.gold, has.score }
  end
  draw.heading { text = "Standings" }
  draw.table { columns = { "", "People", "Gold", "Score" }, rows = rows }
  if viewer.seat then
    draw.sound { id = "built " .. by_seat[viewer.seat].buildings, notes = { 196, 262 }, seconds = 0.05 }
  end
end

tm.view(function(draw, viewer)
  local faction = viewer.seat and chart.faction(viewer.seat)
  local home = faction and world:get(faction, "Seat").settlements[1]
  aim_camera(draw, home)
  draw_terrain(draw, viewer)
  things.draw(draw, viewer)
  if viewer.scale >= LEAST_SCALE_FOR_NAMES then
    draw_names(draw, viewer)
  end
  draw_standings(draw, viewer)
  if faction and home and not world:result() then
    local settlement = settlement_in_view(viewer, home)
    draw_stocks(draw, faction, settlement)
    tools.offer(draw, viewer)
    draw_menu(draw, viewer, faction, settlement)
    draw_trade(draw, viewer, settlement)
  end
end)

-- What clicks on the map do. `viewer.ui` holds a `tool`, the start `x, y` of a road, or a `chosen` entity.
local tm = require "tidemill"
local art = require "islands.view.art"
local chart = require "islands.chart"
local places = require "economy.places"
local stances = require "economy.stance"
local things = require "islands.view.things"
local world = tm.world

local HIGHLIGHT = "#ffe14d"
local LEAST_SCALE_FOR_CHOOSING = 3

local tools = {}

---@param kind string|integer|nil
---@return string
function tools.name(kind)
  local name = kind and tm.templates[kind].name
  return tostring(type(name) == "table" and name[1] or name or kind)
end

local function cover_map(draw, label, click, hover)
  local size = world:resource("Chart")
  draw.area {
    x = 0,
    y = 0,
    width = size.width,
    height = size.height,
    label = label,
    click = click,
    hover = hover,
  }
end

local function offer_road(draw, ui)
  if ui.x then
    draw.rect { x = ui.x, y = ui.y, width = 1, height = 1, fill = HIGHLIGHT }
    local args = { x = ui.x, y = ui.y }
    cover_map(
      draw,
      "End the road",
      { command = "build_road", args = args, at = { "to_x", "to_y" }, ui = { tool = "road" } }
    )
  else
    cover_map(draw, "Start a road", { ui = ui, at = { "x", "y" } })
  end
end

local function offer_site(draw, viewer, kind)
  local color = viewer.players[viewer.seat].color
  local hover = { sprite = art.sprite(draw, kind), size = places.size(kind), color = color, opacity = 0.8 }
  local click = { command = "build", args = { kind = kind }, at = { "x", "y" } }
  cover_map(draw, "Build: " .. tools.name(kind), click, hover)
end

local function box(e)
  local x, y, width, height = places.footprint(e)
  local margin = world:has(e, "Ship") and 1 or 0
  return { x = x - margin, y = y - margin, width = width + 2 * margin, height = height + 2 * margin }
end

local function offer_own(draw, viewer, component)
  for e, _, at in world:query(component, "Position") do
    if things.is_in_view(viewer, at) and chart.owns(viewer.seat, e) then
      local area, name = box(e), tools.name(world:template(e))
      area.label, area.click = name .. " #" .. e, { ui = { chosen = e } }
      if viewer.ui.tool == "demolish" then
        area.label, area.click = "Demolish " .. area.label, { command = "demolish", args = { building = e } }
      end
      draw.area(area)
    end
  end
end

local function offer_orders(draw, e)
  local frame, storage, stance = box(e), world:get(e, "Storage"), world:get(e, "Stance")
  frame.stroke, frame.radius = HIGHLIGHT, 0.3
  draw.rect(frame)
  draw.heading { text = tools.name(world:template(e)) }
  local goods = {}
  for good, amount in pairs(storage and storage.stock or {}) do
    goods[#goods + 1] = amount .. " " .. good
  end
  draw.note { text = #goods > 0 and "Holds " .. table.concat(goods, ", ") or "Holds no goods of its own" }
  if world:has(e, "Ship") then
    draw.note { text = "Click the sea to sail there." }
    cover_map(draw, "Sail here", { command = "move", args = { ship = e }, at = { "x", "y" } })
  end
  for _, name in ipairs(stance and stances.names or {}) do
    local click = { command = "set_stance", args = { unit = e, stance = name } }
    draw.button { text = "Stance: " .. name:gsub("_", " "), selected = stance.stance == name, click = click }
  end
  local yard = world:get(e, "ShipProducer")
  for kind in pairs(yard and yard.line_for or {}) do
    local click = { command = "order_ship", args = { shipyard = e, kind = kind } }
    draw.button { text = "Order: " .. tools.name(kind), click = click }
  end
  draw.button { text = "Done", click = { ui = {} } }
end

---@param draw tm.Draw
---@param viewer tm.Viewer It has a seat.
function tools.offer(draw, viewer)
  local ui = viewer.ui
  if ui.tool == "road" then
    offer_road(draw, ui)
  elseif ui.tool and tm.templates[ui.tool] then
    offer_site(draw, viewer, ui.tool)
  elseif viewer.scale >= LEAST_SCALE_FOR_CHOOSING then
    if ui.chosen and chart.owns(viewer.seat, ui.chosen) then
      offer_orders(draw, ui.chosen)
    end
    offer_own(draw, viewer, "Building")
    offer_own(draw, viewer, ui.tool == "demolish" and "Road" or "Ship")
  end
end

return tools

-- Buildings and units, with their health and their sounds.
local tm = require "tidemill"
local art = require "islands.view.art"
local places = require "economy.places"
local world = tm.world

local NEUTRAL = "#d8dde3"
local SHIP_SIZE = 3
local LEAST_SCALE_FOR_SPRITES, LEAST_SCALE_FOR_SOUND = 1.5, 8
local TUNES = {
  ["gulls.ogg"] = { 1480, 1245, 0, 1480, 1175 },
  ["bell.ogg"] = { 784, 0, 0, 587 },
  ["fiddle.ogg"] = { 587, 659, 740, 880, 740 },
  ["saw.ogg"] = { 147, 165, 147, 165 },
  ["anvil.ogg"] = { 1760, 0, 1760 },
  ["sheep.ogg"] = { 330, 311, 330, 311 },
}

local things = {}

---@param viewer tm.Viewer
---@param at { x: number, y: number }
---@return boolean
function things.is_in_view(viewer, at)
  return at.x > viewer.left and at.x < viewer.right and at.y > viewer.top and at.y < viewer.bottom
end

---@param viewer tm.Viewer
---@param e tm.Entity
---@return string
local function color_of(viewer, e)
  local owner = world:get(e, "Owned")
  local seat = owner and world:get(owner.faction, "Seat")
  return seat and viewer.players[seat.seat].color or NEUTRAL
end

local function draw_health(draw, e, x, y, size, always)
  local health = world:get(e, "Health")
  if health and (always or health.health < health.maxhealth) then
    local bar = art.health_bar(draw, health.health / math.max(1, health.maxhealth))
    draw.stamp { sprite = bar, x = x, y = y, size = size, entity = e }
  end
end

local function play_sound(draw, e)
  local source = world:get(e, "AmbientSound")
  local sound = source and source:sound()
  local notes = sound and TUNES[sound.files[1]]
  if sound and notes then
    draw.sound { id = e, notes = notes, every = sound.pause, volume = 0.04, wave = "sine" }
  end
end

local function draw_building(draw, viewer, e, at)
  local kind, house = world:template(e), world:get(e, "House")
  local sprite = art.sprite(draw, house and house.tier > 1 and "house" .. house.tier or kind)
  local size = places.size(kind)
  draw.stamp { sprite = sprite, x = at.x, y = at.y, size = size, color = color_of(viewer, e), entity = e }
  draw_health(draw, e, at.x, at.y, size, false)
  if viewer.scale >= LEAST_SCALE_FOR_SOUND then
    play_sound(draw, e)
  end
end

---A unit's Position jumps at the end of each stride, so it glides to where the stride will end.
local function draw_unit(draw, viewer, e, walker, at)
  local is_ship = walker.grid == "sea" and not world:has(e, "Collector")
  if not (is_ship or walker.walking) then
    return
  end
  local x, y = walker.walking and walker.next_x or at.x, walker.walking and walker.next_y or at.y
  local seconds = math.sqrt((x - at.x) ^ 2 + (y - at.y) ^ 2) * walker.pace * tm.dt
  local size, sprite = is_ship and SHIP_SIZE or 1, art.sprite(draw, world:template(e), "walker")
  x, y = x + (1 - size) / 2, y + (1 - size) / 2
  draw.stamp {
    sprite = sprite,
    x = x,
    y = y,
    size = size,
    color = color_of(viewer, e),
    entity = e,
    glide = seconds,
  }
  draw_health(draw, e, x, y, size, true)
end

---From far away a building is a dot in its owner's colour.
local function draw_dots(draw, viewer)
  local by_color = {}
  for e, _, at in world:query("Building", "Position") do
    if things.is_in_view(viewer, at) then
      local color = color_of(viewer, e)
      local boxes = by_color[color] or {}
      by_color[color] = table.move({ at.x, at.y, 4, 4 }, 1, 4, #boxes + 1, boxes)
    end
  end
  for color, boxes in pairs(by_color) do
    draw.rects { boxes = boxes, fill = color }
  end
end

---@param draw tm.Draw
---@param viewer tm.Viewer
function things.draw(draw, viewer)
  if viewer.scale < LEAST_SCALE_FOR_SPRITES then
    draw_dots(draw, viewer)
    return
  end
  for e, _, at in world:query("Footprint", "Position") do
    if things.is_in_view(viewer, at) then
      draw_building(draw, viewer, e, at)
    end
  end
  for e, walker, at in world:query("Walker", "Position") do
    if things.is_in_view(viewer, at) then
      draw_unit(draw, viewer, e, walker, at)
    end
  end
end

return things

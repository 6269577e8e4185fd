-- Sprites in squares of 100. A tile is drawn from its zones, so a new kind needs no artwork.
local kinds = require "tiles.kinds"
local shape = require "tiles.shape"

local FIELD, CITY, WALL, ROOF = "#8fbf5a", "#dcb277", "#7d5a3a", "#b8452f"
---Where each side begins, going clockwise.
local CORNERS = { "0 0", "100 0", "100 100", "0 100" }
local MEEPLE =
  "M50 8a15 15 0 0 1 14 21q28 8 28 20 0 8-22 7l16 36H60L50 74 40 92H14l16-36q-22 1-22-7 0-12 28-20A15 15 0 0 1 50 8z"

local art = {}

---@param segment tiles.Segment
---@return integer[] sides Clockwise.
local function sides_of(segment)
  local sides = {}
  for i, side in ipairs(shape.SIDES) do
    for _, zone in ipairs(segment.zones) do
      sides[#sides + 1] = zone == side.zone and i or nil
    end
  end
  return sides
end

---A point between the centre and the middle of a side.
local function towards(side, distance)
  return 50 + shape.SIDES[side].dx * distance, 50 + shape.SIDES[side].dy * distance
end

local function point(side, distance)
  return ("%d %d"):format(towards(side, distance))
end

local function paint_house(draw, x, y, size)
  draw.rect { x = x - size, y = y, width = 2 * size, height = 1.3 * size, fill = "#f7ecd4" }
  draw.polygon { points = { x - 1.3 * size, y, x, y - 1.2 * size, x + 1.3 * size, y }, fill = ROOF }
end

local function paint_road(draw, sides, color, thickness)
  local course = ""
  for i, side in ipairs(sides) do
    local onward = sides[i + 1] and "Q50 50 " .. point(sides[i + 1], 18) or #sides == 1 and "L50 50" or ""
    course = course .. ("M%sL%s%s"):format(point(side, 50 - thickness / 2), point(side, 18), onward)
  end
  draw.path { d = course, stroke = color, thickness = thickness }
end

local function paint_city(draw, sides, emblem)
  local outline, walls = "M" .. CORNERS[sides[1]], ""
  for i, side in ipairs(sides) do
    local following = sides[i % #sides + 1]
    local corner, gap = CORNERS[side % 4 + 1], (following - side - 1) % 4
    local bend = gap == 3 and point(side, -12) or gap == 2 and point(side, 12) or "50 50"
    local wall = gap > 0 and ("Q%s %s"):format(bend, CORNERS[following]) or ""
    outline, walls = outline .. "L" .. corner .. wall, walls .. "M" .. corner .. wall
  end
  draw.path { d = outline, fill = CITY }
  draw.path { d = walls, stroke = WALL, thickness = 4 }
  for i, side in ipairs(sides) do
    local x, y = towards(side, 37)
    local along = shape.SIDES[side % 4 + 1]
    paint_house(draw, x - 13 * along.dx, y - 13 * along.dy, 5)
    x, y = x + 11 * along.dx, y + 11 * along.dy
    if emblem and i == 1 then
      local shield = ("M%d %dh16v9q0 7-8 10-8-3-8-10z"):format(x - 8, y - 9)
      draw.path { d = shield, fill = "#2f62c4", stroke = "white", thickness = 2 }
    else
      paint_house(draw, x, y, 4)
    end
  end
end

---@param draw tm.Draw
---@param kind string|integer
---@return string sprite
function art.tile(draw, kind)
  return draw.sprite("tile " .. kind, 100, function()
    local tile, roads = kinds.shape(kind, 0), 0
    draw.rect { x = 0, y = 0, width = 100, height = 100, fill = FIELD }
    for _, segment in ipairs(tile.segments) do
      if segment.terrain == "road" then
        paint_road(draw, sides_of(segment), "#6f7f45", 12)
        paint_road(draw, sides_of(segment), "#f3ead2", 8)
        roads = roads + 1
      end
    end
    for _, segment in ipairs(tile.segments) do
      local sides = sides_of(segment)
      if segment.terrain == "city" and #sides > 0 then
        paint_city(draw, sides, segment.emblem)
      end
    end
    if tile.terrain.C == "monastery" then
      draw.circle { x = 50, y = 50, radius = 27, fill = "#74a548" }
      paint_house(draw, 50, 48, 14)
      draw.path { d = "M50 32V19M45 24h10M50 58v6", stroke = WALL, thickness = 3.5 }
    elseif roads > 1 then
      draw.circle { x = 50, y = 50, radius = 14, fill = CITY, stroke = WALL, thickness = 2 }
      paint_house(draw, 50, 49, 6)
    end
    draw.rect { x = 0, y = 0, width = 100, height = 100, stroke = "#00000030", thickness = 1 }
  end)
end

---@param draw tm.Draw
---@return string sprite
function art.meeple(draw)
  return draw.sprite("meeple", 100, function()
    draw.path { d = MEEPLE, fill = "current", stroke = "#1a1a1a", thickness = 7 }
  end)
end

return art

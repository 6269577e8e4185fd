-- Sea, land, roads and what grows there.
local tm = require "tidemill"
local art = require "islands.view.art"
local world = tm.world

local PIXELS_PER_SAMPLE = 3
local LEAST_SCALE_FOR_TREES = 2.5

---The land in view, as one box for each run of cells. From far away only some cells are sampled.
---@param viewer tm.Viewer
---@return number[]
local function land_boxes(viewer)
  local chart, step, boxes = world:resource("Chart"), math.ceil(PIXELS_PER_SAMPLE / viewer.scale), {}
  local left = math.max(0, math.floor(viewer.left / step) * step)
  local top = math.max(0, math.floor(viewer.top / step) * step)
  local right, bottom = math.min(chart.width - 1, viewer.right), math.min(chart.height - 1, viewer.bottom)
  for y = top, bottom, step do
    local start
    for x = left, right + step, step do
      local is_land = x <= right and world:cost("sea", x, y) == 0
      if is_land and not start then
        start = x
      elseif start and not is_land then
        local n = #boxes
        boxes[n + 1], boxes[n + 2], boxes[n + 3], boxes[n + 4], start = start, y, x - start, step, nil
      end
    end
  end
  return boxes
end

---@param viewer tm.Viewer
---@param component string
---@param template string? Leaves out all others.
---@return number[]
local function cells_with(viewer, component, template)
  local points, left, top, right, bottom = {}, viewer.left, viewer.top, viewer.right, viewer.bottom
  for e, _, at in world:query(component, "Position") do
    local x, y = at.x, at.y
    local is_in_view = x > left and x < right and y > top and y < bottom
    if is_in_view and (not template or world:template(e) == template) then
      local n = #points
      points[n + 1], points[n + 2] = x, y
    end
  end
  return points
end

---@param draw tm.Draw
---@param viewer tm.Viewer
return function(draw, viewer)
  local land = land_boxes(viewer)
  draw.rects { boxes = land, stroke = "#2f86ad", thickness = 6 }
  draw.rects { boxes = land, stroke = "#e8d7a0", thickness = 1.4 }
  draw.rects { boxes = land, fill = "#83b558" }
  if viewer.scale >= LEAST_SCALE_FOR_TREES then
    local cells, roads = cells_with(viewer, "Road"), {}
    for i = 1, #cells, 2 do
      roads[2 * i - 1], roads[2 * i], roads[2 * i + 1], roads[2 * i + 2] = cells[i], cells[i + 1], 1, 1
    end
    draw.rects { boxes = roads, fill = "#d6c29a" }
    draw.stamps { sprite = art.sprite(draw, "shoal"), points = cells_with(viewer, "Producer", "shoal") }
    draw.stamps { sprite = art.sprite(draw, "tree"), points = cells_with(viewer, "Tree") }
  end
end

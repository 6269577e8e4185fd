-- The view of a game that has none: a dot for everything that has a Position, coloured by template.

local entities = require "entities"
local order = require "order"

---@type any
local world = require("world").instance

local floor, min, max = math.floor, math.min, math.max

local COLORS = { "#5fb3f9", "#f7b955", "#6fd08c", "#f2777a", "#b99af5", "#4fd1c5", "#f59ac8", "#c9d16a" }
local FAR = 1e8
---The screen is divided into at most this many cells each way, and a cell shows one dot.
local MOST_CELLS = 200
local LEAST_PIXELS, MOST_PIXELS = 4, 28
local MOST_IN_LEGEND = 24

---@param viewer table
---@param cell number
---@return table<string|integer, { number: integer, count: integer, points: number[] }> kinds
---@return table bounds
local function survey(viewer, cell)
  local kinds, taken = {}, {}
  local left, top, right, bottom = FAR, FAR, -FAR, -FAR
  for e, at in world:query "Position" do
    local template, x, y = entities.template_of(e), max(-FAR, min(at.x, FAR)), max(-FAR, min(at.y, FAR))
    local name = template.id or "no template"
    local kind = kinds[name] or { number = template.number or 0, count = 0, points = {} }
    kinds[name], kind.count = kind, kind.count + 1
    left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    if x >= viewer.left and x <= viewer.right and y >= viewer.top and y <= viewer.bottom then
      local spot = floor((y - viewer.top) / cell) * (MOST_CELLS + 1) + floor((x - viewer.left) / cell)
      if not taken[spot] then
        local points = kind.points
        taken[spot], points[#points + 1], points[#points + 2] = true, x, y
      end
    end
  end
  return kinds, { x = left - 1, y = top - 1, width = right - left + 2, height = bottom - top + 2 }
end

return function(draw, viewer)
  local span = max(viewer.right - viewer.left, viewer.bottom - viewer.top)
  local size = max(LEAST_PIXELS, min(0.8 * viewer.scale, MOST_PIXELS)) / viewer.scale
  local kinds, bounds = survey(viewer, max(span / MOST_CELLS, size / 2))
  draw.heading { text = "Map" }
  if not next(kinds) then
    draw.note { text = "Nothing has a Position. Draw this game with tm.view, or open the inspector." }
    return
  end
  draw.camera(bounds)
  draw.sprite("dot", 2, function()
    draw.circle { x = 0, y = 0, radius = 1, fill = "current" }
  end)
  local listed = 0
  for name, kind in order.pairs(kinds) do
    local color = COLORS[kind.number % #COLORS + 1]
    draw.stamps { sprite = "dot", points = kind.points, size = min(size, FAR), color = color }
    listed = listed + 1
    if listed <= MOST_IN_LEGEND then
      draw.note { text = ("%s: %d"):format(name, kind.count), color = color }
    end
  end
end

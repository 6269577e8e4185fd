-- The garden in the browser: rows of crops, each as tall as it has grown.
local tm = require "tidemill"
local world = tm.world

local LEAF, GOLD = "#6cc04a", "#f0c24b"
local HEIGHTS = 24
local RIPE = 3
local MOST_DRAWN = 5000

---A plant in a square of 100, with its foot near the bottom.
---@param draw tm.Draw
---@param growth number From 0 to `RIPE`.
local function paint_plant(draw, growth)
  local top, color = 84 - 22 * growth, growth >= RIPE and GOLD or LEAF
  draw.path { d = "M26 90Q50 74 74 90Z", fill = "#3d2a1b" }
  if growth < 0.25 then
    draw.circle { x = 50, y = 82, radius = 3, fill = "#e3c58f" }
    return
  end
  draw.line { points = { 50, 84, 50, top }, stroke = color, thickness = 3 }
  for leaf = 1, math.floor(growth * 1.4) do
    local side = leaf % 2 == 0 and 1 or -1
    local outline = ("M50 %d q%d -15 %d -13 q%d 14 %d 13"):format(
      88 - 9 * leaf,
      8 * side,
      22 * side,
      -6 * side,
      -22 * side
    )
    draw.path { d = outline, fill = color }
  end
  for grain = 1, math.floor((growth - 1.9) * 7) do
    local fill = growth >= RIPE and "#ffdf80" or "#e9f2c0"
    draw.circle { x = grain % 2 == 0 and 53.5 or 46.5, y = top + 3 * grain - 8, radius = 4, fill = fill }
  end
end

tm.view(function(draw, viewer)
  local count = world:count("Crop")
  local columns = math.max(1, math.ceil(math.sqrt(count * 2)))
  local rows = math.ceil(count / columns)
  draw.camera { x = -0.4, y = -0.4, width = columns + 0.8, height = rows + 0.8, fill = "#2f5233" }
  draw.rect {
    x = -0.15,
    y = -0.15,
    width = columns + 0.3,
    height = rows + 0.3,
    radius = 0.12,
    fill = "#9a7248",
  }
  draw.rect {
    x = -0.07,
    y = -0.07,
    width = columns + 0.14,
    height = rows + 0.14,
    radius = 0.08,
    fill = "#5b4029",
  }

  local index, drawn, stages = 0, 0, { seed = 0, sprout = 0, flower = 0, ripe = 0 }
  for e, crop in world:query("Crop") do
    local x, y = index % columns, math.floor(index / columns)
    index, stages[crop.stage] = index + 1, stages[crop.stage] + 1
    local is_visible = x + 1 > viewer.left and x < viewer.right and y + 1 > viewer.top and y < viewer.bottom
    if is_visible and drawn < MOST_DRAWN then
      local height = math.floor(math.max(0, math.min(crop.growth / RIPE, 1)) * HEIGHTS)
      local plant = draw.sprite("plant " .. height, 100, function()
        paint_plant(draw, height / HEIGHTS * RIPE)
      end)
      draw.stamp { sprite = plant, x = x, y = y, entity = e }
      drawn = drawn + 1
    end
  end

  draw.heading { text = "Crops" }
  draw.table {
    rows = {
      { "Seeds", stages.seed },
      { "Sprouts", stages.sprout },
      { "In flower", stages.flower },
      { "Ripe", stages.ripe },
    },
  }
  if stages.ripe > 0 then
    draw.sound { id = stages.ripe, notes = { 660, 880 }, volume = 0.15 }
  end
end)

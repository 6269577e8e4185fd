-- Has more areas than the page makes buttons for.
local tm = require "tidemill"

local COUNT, WIDTH = 2500, 50

tm.view(function(draw, viewer)
  draw.camera { x = 0, y = 0, width = WIDTH, height = COUNT / WIDTH }
  draw.note { text = "Chosen: " .. (viewer.ui.chosen or "none") }
  for number = 1, COUNT do
    local x, y = number % WIDTH, math.floor(number / WIDTH)
    draw.area {
      x = x,
      y = y,
      width = 1,
      height = 1,
      label = "Cell " .. number,
      click = { ui = { chosen = number } },
    }
  end
end)

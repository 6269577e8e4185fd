-- A route is text with one digit for each step, so it costs little to keep, copy and save:
--   1 2 3
--   4 . 6
--   7 8 9
local tm = require "tidemill"
local world = tm.world

local ONE = ("1"):byte()
local OPPOSITE = {}
for digit = 1, 9 do
  OPPOSITE[tostring(digit)] = tostring(10 - digit)
end

local routes = {}

---@param grid string
---@param x integer
---@param y integer
---@param to_x integer
---@param to_y integer
---@param options table? Those of `world:path`.
---@return string? route
function routes.find(grid, x, y, to_x, to_y, options)
  local cells = world:path(grid, x, y, to_x, to_y, options)
  if not cells then
    return nil
  end
  local steps = {}
  for i = 1, #cells, 2 do
    steps[#steps + 1] = 5 + (cells[i] - x) + 3 * (cells[i + 1] - y)
    x, y = cells[i], cells[i + 1]
  end
  return table.concat(steps)
end

---@param route string
---@param index integer From 1.
---@return integer dx
---@return integer dy
function routes.step(route, index)
  local cell = route:byte(index) - ONE
  return cell % 3 - 1, math.floor(cell / 3) - 1
end

---@param route string
---@return string back
function routes.reverse(route)
  return (route:reverse():gsub(".", OPPOSITE))
end

return routes

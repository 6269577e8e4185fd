---@meta _
-- # Space
-- See [space.md](space.md).

---@class tm.World
local world = {}

---The nearest entity that has a `Position` and all of these components. Ties go to the lower id.
---@param x number
---@param y number
---@param radius number
---@param ... tm.ComponentName
---@return tm.Entity?
---@return number? # Its distance.
function world:nearest(x, y, radius, ...) end

---All such entities within the radius, nearest first.
---@param x number
---@param y number
---@param radius number
---@param ... tm.ComponentName
---@return tm.Entity[]
function world:within(x, y, radius, ...) end

---Makes a grid of costs. Its cells count from 0.
---@param name string
---@param width integer
---@param height integer
---@param cost? integer # 1 to 255, or 0 for blocked. Default: 1.
function world:add_grid(name, width, height, cost) end

---Sets the cost of a cell or of a rectangle.
---@param name string
---@param x number
---@param y number
---@param cost integer
---@param width? integer
---@param height? integer
function world:set_cost(name, x, y, cost, width, height) end

---The cost of a cell; 0 outside the grid.
---@param name string
---@param x number
---@param y number
---@return integer
function world:cost(name, x, y) end

---The cheapest path between two cells.
---@param name string
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param options? tm.PathOptions
---@return integer[]? # The x and y of each cell after the start; nil if there is no path.
---@return number? # Its cost.
function world:path(name, x0, y0, x1, y1, options) end

---@class tm.PathOptions
---@field diagonal? boolean # Allows diagonal steps. Default: true.
---@field width? integer # Makes the goal a rectangle.
---@field height? integer
---@field adjacent? boolean # A cell next to the goal will do.
---@field max_cost? number # Gives nil rather than a dearer path.

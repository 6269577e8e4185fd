-- The terrain is nothing but four cost grids:
--   sea     where ships sail
--   land    where porters walk; they prefer roads
--   roads   where carts and villagers go
--   paving  where a new road may run; it prefers old roads, then the lines of a street plan
local tm = require "tidemill"
local places = require "economy.places"
local world = tm.world

local BLOCKED, ROAD, STREET, GRASS, OFF_STREET = 0, 1, 2, 3, 9

local ground = {
  ---Cells from one line of the street plan to the next: room for two buildings.
  BLOCK = 5,
}

---@param width integer
---@param height integer
function ground.flood(width, height)
  world:add_grid("sea", width, height, 1)
  for _, grid in ipairs { "land", "roads", "paving" } do
    world:add_grid(grid, width, height, BLOCKED)
  end
end

---@param x integer
---@param y integer
function ground.lay_grass(x, y)
  world:set_cost("sea", x, y, BLOCKED)
  world:set_cost("land", x, y, GRASS)
  world:set_cost("roads", x, y, BLOCKED)
  world:set_cost("paving", x, y, (x % ground.BLOCK == 0 or y % ground.BLOCK == 0) and STREET or OFF_STREET)
end

---@param x integer
---@param y integer
---@return boolean
function ground.is_road(x, y)
  return world:cost("roads", x, y) == ROAD
end

---Whether a rectangle is all land with nothing on it but trees.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return boolean
function ground.is_free(x, y, width, height)
  for cell = 0, width * height - 1 do
    if world:cost("land", x + cell % width, y + math.floor(cell / width)) ~= GRASS then
      return false
    end
  end
  return true
end

---@param e tm.Entity
---@param grids string[]
---@param cost integer
local function cover(e, grids, cost)
  local x, y, width, height = places.footprint(e)
  for _, tree in ipairs(world:within(x, y, width + height - 2, "Tree")) do
    local at = world:get(tree, "Position")
    if at.x >= x and at.x < x + width and at.y >= y and at.y < y + height then
      world:despawn(tree)
    end
  end
  for _, grid in ipairs(grids) do
    world:set_cost(grid, x, y, cost, width, height)
  end
end

---@param self tm.View
local function uncover(self)
  local x, y, width, height = places.footprint(self.entity)
  for row = y, y + height - 1 do
    for column = x, x + width - 1 do
      ground.lay_grass(column, row)
    end
  end
end

tm.component("Tree", { doc = "Is felled by whatever is built on its cell.", requires = { "Position" } })

tm.component("Footprint", {
  doc = "Blocks the cells that it stands on.",
  requires = { "Position" },
  init = function(self)
    cover(self.entity, { "land", "paving" }, BLOCKED)
  end,
  remove = uncover,
})

tm.component("Road", {
  doc = "Paves its cell.",
  requires = { "Position" },
  init = function(self)
    cover(self.entity, { "land", "roads", "paving" }, ROAD)
  end,
  remove = uncover,
})

return ground

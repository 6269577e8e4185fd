local tm = require "tidemill"
local chart = require "islands.chart"
local costs = require "islands.costs"
local ground = require "islands.ground"
local world = tm.world

---@alias RoadArgs { x: integer, y: integer, to_x: integer, to_y: integer }

---@param args RoadArgs
---@return { x: integer, y: integer }[]? cells Those still to be paved; none if there is no way.
local function plan(args)
  local path = world:cost("paving", args.x, args.y) > 0
    and world:path("paving", args.x, args.y, args.to_x, args.to_y, { diagonal = false })
  if not path then
    return nil
  end
  table.insert(path, args.x)
  table.insert(path, args.y)
  local cells = {}
  for i = 1, #path, 2 do
    if not ground.is_road(path[i], path[i + 1]) then
      table.insert(cells, { x = path[i], y = path[i + 1] })
    end
  end
  return cells
end

---@param seat integer
---@param args RoadArgs
---@return boolean
---@return string? reason
local function check(seat, args)
  local island = chart.island_at(args.x, args.y)
  local settlement = island and island.settlement
  if not (settlement and chart.owns(seat, settlement)) then
    return false, "that island is not yours"
  end
  local cells = plan(args)
  if not cells then
    return false, "no road can run between those cells"
  elseif #cells == 0 then
    return false, "that road is there already"
  end
  return costs.can_pay(chart.faction(seat), settlement, tm.templates.road.buildingcosts, #cells)
end

tm.command("build_road", {
  doc = "Joins two cells, along old roads and the street plan where it can. Only new cells are paid for.",
  args = { x = tm.int(), y = tm.int(), to_x = tm.int(), to_y = tm.int() },
  check = check,
  ---@param seat integer
  ---@param args RoadArgs
  apply = function(seat, args)
    local owners = { faction = chart.faction(seat), settlement = chart.island_at(args.x, args.y).settlement }
    for _, cell in ipairs(plan(args) or {}) do
      costs.pay(owners.faction, owners.settlement, tm.templates.road.buildingcosts)
      world:spawn("road", { Position = cell, Owned = owners })
    end
  end,
})

return { check = check }

local tm = require "tidemill"
local census = require "islands.census"
local world = tm.world

local GOODS_PER_ROW = 4
local TOWNS_NAMED = 3
local SEAT_ROW = "%4s %9s %6s %7s %7s %7s %7s  %s"

---@param lines string[]
local function add_seats(lines)
  table.insert(
    lines,
    SEAT_ROW:format("Seat", "Buildings", "Units", "People", "Gold", "Sales", "Score", "Settlements")
  )
  for seat, has in ipairs(census.take()) do
    local towns = table.concat(has.towns, ", ", 1, math.min(#has.towns, TOWNS_NAMED))
    if #has.towns > TOWNS_NAMED then
      towns = ("%s and %d more"):format(towns, #has.towns - TOWNS_NAMED)
    end
    table.insert(
      lines,
      SEAT_ROW:format(seat, has.buildings, has.units, has.people, has.gold, has.sales, has.score, towns)
    )
  end
end

---@param lines string[]
local function add_counts(lines)
  local buildings, roads, units = world:count("Building"), world:count("Road"), world:count("Walker")
  table.insert(lines, ("Player buildings: %d, and %d cells of road"):format(buildings, roads))
  table.insert(lines, ("Units: %d"):format(units))
  local objects = world:count("Position") - buildings - roads - units
  table.insert(lines, ("Map objects: %d trees, shoals and deposits"):format(objects))
end

---@param lines string[]
local function add_goods(lines)
  local goods, produced = {}, world:resource("Ledger").produced
  for _, post in world:query("TradePost") do
    for good in pairs(post.prices) do
      goods[good] = produced[good] or 0
    end
  end
  local cells, producing = {}, 0
  for good, amount in pairs(goods) do
    table.insert(cells, ("%10s %6d"):format(good, amount))
    producing = producing + (amount > 0 and 1 or 0)
  end
  table.insert(lines, ("Chains producing: %d of %d goods"):format(producing, #cells))
  for first = 1, #cells, GOODS_PER_ROW do
    table.insert(lines, table.concat(cells, " ", first, math.min(first + GOODS_PER_ROW - 1, #cells)))
  end
end

---@return string
return function()
  local seconds = math.floor(world:tick() * tm.dt)
  local lines = { ("Islands after %d:%02d game minutes"):format(math.floor(seconds / 60), seconds % 60) }
  for _, add in ipairs { add_seats, add_counts, add_goods } do
    table.insert(lines, "")
    add(lines)
  end
  return table.concat(lines, "\n")
end

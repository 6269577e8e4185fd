local tm = require "tidemill"
local world = tm.world

local POINTS_PER_INHABITANT_AND_TIER = 10
local GOLD_PER_POINT = 20

---What one player has.
---@class Holdings
---@field towns string[]
---@field buildings integer
---@field units integer
---@field people integer
---@field gold integer
---@field sales integer
---@field score integer

local census = {}

---@return Holdings[] by_seat
function census.take()
  local by_seat, by_faction = {}, {}
  for seat, faction in ipairs(world:resource("Seats").factions) do
    local gold = world:get(faction, "Faction"):gold()
    local sales = world:get(faction, "Seat").sales
    local score = sales + math.floor(gold / GOLD_PER_POINT)
    local holdings =
      { towns = {}, buildings = 0, units = 0, people = 0, gold = gold, sales = sales, score = score }
    for _, settlement in ipairs(world:get(faction, "Seat").settlements) do
      table.insert(holdings.towns, world:get(settlement, "Named").name)
    end
    by_seat[seat], by_faction[faction] = holdings, holdings
  end
  for e, owner in world:query("Owned") do
    local holdings, house = by_faction[owner.faction], world:get(e, "House")
    if holdings then
      holdings.buildings = holdings.buildings + (world:has(e, "Building") and 1 or 0)
      holdings.units = holdings.units + (world:has(e, "Walker") and 1 or 0)
    end
    if holdings and house then
      holdings.people = holdings.people + house.inhabitants
      holdings.score = holdings.score + house.inhabitants * house.tier * POINTS_PER_INHABITANT_AND_TIER
    end
  end
  return by_seat
end

tm.on("deal", function(deal)
  local seller = deal.gold > 0 and world:get(deal.post, "Owned").faction or deal.partner
  local seat = world:get(seller, "Seat")
  if seat then
    seat.sales = seat.sales + math.abs(deal.gold)
  end
end)

return census

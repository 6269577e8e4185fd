local tm = require "tidemill"
local costs = require "islands.costs"
local siting = require "islands.engines.siting"
local world = tm.world

local SECONDS_BEFORE_LOOKING_AGAIN = 120
-- Kept back for roads and upkeep.
local RESERVE_GOLD = 150
-- How many unaffordable buildings it looks past before it saves up.
local PATIENCE = 3

---One line of a town plan: the first is built at `from` houses, and one more for `every` houses after that.
---@class Step
---@field kind string
---@field from integer
---@field every number?

---@param step Step
---@param houses integer
---@return integer
local function wanted(step, houses)
  if houses < step.from then
    return 0
  end
  return 1 + math.floor((houses - step.from) / (step.every or math.huge))
end

---@param town Town
---@param kind string
---@return boolean
local function can_afford(town, kind)
  local price = tm.templates[kind].buildingcosts or {}
  return world:get(town.faction, "Faction"):gold() >= (price.gold or 0) + RESERVE_GOLD
    and costs.can_pay(town.faction, town.settlement, price)
end

---@param town Town
---@param kind string
---@return tm.Move?
local function try_to_build(town, kind)
  local move = siting(town, kind)
  if not move then
    town.notes.no_site_until[kind] = world:tick() + tm.ticks(SECONDS_BEFORE_LOOKING_AGAIN)
  elseif move.command ~= "build" or can_afford(town, move.args.kind) then
    return move
  end
end

---Builds the first thing that the plan calls for at the town's size, and else a house.
---@param town Town
---@param strategy Strategy
---@return tm.Move?
return function(town, strategy)
  local built, no_site_until = world:get(town.settlement, "Settlement").buildings, town.notes.no_site_until
  local houses, now, waiting = built.house or 0, world:tick(), 0
  for _, step in ipairs(strategy.plan) do
    local kind = step.kind
    if (built[kind] or 0) < wanted(step, houses) and (no_site_until[kind] or 0) <= now then
      if can_afford(town, kind) then
        return try_to_build(town, kind)
      end
      waiting = waiting + 1
      if waiting > PATIENCE then
        return nil
      end
    end
  end
  local most = town.island.is_home and strategy.houses or strategy.colony_houses
  if houses < most and (no_site_until.house or 0) <= now and can_afford(town, "house") then
    return try_to_build(town, "house")
  end
end

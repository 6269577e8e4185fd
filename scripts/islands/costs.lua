-- Gold comes from the owner, and all other goods from the settlement.
local tm = require "tidemill"
local world = tm.world

local costs = {}

---@param faction tm.Entity
---@param settlement tm.Entity?
---@param good Good
---@return Storage?
local function purse(faction, settlement, good)
  return world:get(good == world:get(faction, "Faction").currency and faction or settlement, "Storage")
end

---@param faction tm.Entity
---@param settlement tm.Entity?
---@param price table<Good, integer>?
---@param times integer?
---@return boolean
---@return string? reason
function costs.can_pay(faction, settlement, price, times)
  for good, amount in pairs(price or {}) do
    local storage = purse(faction, settlement, good)
    local needed, held = amount * (times or 1), storage and storage:amount(good) or 0
    if held < needed then
      return false, "it takes " .. needed .. " " .. good .. ", and you have " .. held
    end
  end
  return true
end

---@param faction tm.Entity
---@param settlement tm.Entity?
---@param price table<Good, integer>?
function costs.pay(faction, settlement, price)
  for good, amount in pairs(price or {}) do
    local storage = purse(faction, settlement, good)
    if storage then
      storage:create(good, -amount)
    end
  end
end

return costs

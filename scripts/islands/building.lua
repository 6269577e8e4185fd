local tm = require "tidemill"
local owned = require "economy.owned"
local trade_post = require "economy.trade_post"
local world = tm.world

---@param self Building
---@param change 1|-1
local function register(self, change)
  local settlement, kind = owned.settlement(self.entity, "Settlement"), world:template(self.entity)
  if settlement and kind then
    settlement.buildings[kind] = (settlement.buildings[kind] or 0) + change
    if self.storage > 0 then
      world:get(settlement.entity, "Storage"):adjust_limit(change * self.storage)
    end
  end
end

tm.component("Building", {
  doc = "Something that a player built, and pays for every month.",
  requires = { "Footprint", "Owned" },
  config = {
    upkeep = tm.int { min = 0, doc = "Gold per month." },
    storage = tm.int { min = 0, doc = "What it adds to its settlement's limit for each good." },
  },
  state = { unpaid = tm.bool { doc = "Whether it has stopped work for want of gold." } },
  init = function(self)
    register(self, 1)
  end,
  remove = function(self)
    register(self, -1)
  end,
})

tm.system("pay_upkeep", {
  query = { "Building" },
  interval = tm.ticks(trade_post.MONTH_SECONDS),
  after = { "live_in_houses" },
  ---@param building Building
  ---@param e tm.Entity
  each = function(building, e)
    local faction = building.upkeep > 0 and owned.faction(e)
    if not faction then
      return
    end
    local producer, unpaid = world:get(e, "Producer"), faction:gold() < building.upkeep
    if not unpaid then
      faction:earn(-building.upkeep)
    end
    if producer and unpaid then
      producer:pause()
    elseif producer and building.unpaid then
      producer:resume()
    end
    building.unpaid = unpaid
  end,
})

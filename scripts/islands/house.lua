local tm = require "tidemill"
local costs = require "islands.costs"
local owned = require "economy.owned"
local trade_post = require "economy.trade_post"
local world = tm.world

local HAPPINESS = "happiness"

---@param house House
---@param tier integer
local function enter_tier(house, tier)
  local storage = world:get(house.entity, "Storage")
  house.tier, house.inhabitants = tier, math.min(house.inhabitants, house.tiers[tier].inhabitants)
  world:get(house.entity, "Producer"):set_level(tier)
  storage:create(HAPPINESS, house.content - storage:amount(HAPPINESS))
end

---@param house House
local function try_to_rise(house)
  local above, owner = house.tiers[house.tier + 1], world:get(house.entity, "Owned")
  if above and costs.can_pay(owner.faction, owner.settlement, above.costs) then
    costs.pay(owner.faction, owner.settlement, above.costs)
    enter_tier(house, house.tier + 1)
  end
end

tm.component("House", {
  doc = "Pays taxes, and grows while its Producer turns enough of its needs into happiness.",
  requires = { "Building", "Producer" },
  config = {
    tiers = tm.list(
      tm.record {
        inhabitants = tm.int { min = 1, doc = "The most it holds." },
        tax = tm.int { min = 0, doc = "Gold per inhabitant and month." },
        costs = tm.map(tm.key(), tm.int { min = 0 }, { doc = "What rising to this tier takes." }),
      },
      { required = true, doc = "From the lowest. A tier's number is the `level` of its needs." }
    ),
    decay = tm.int { default = 4, min = 0, doc = "Happiness lost per month." },
    content = tm.int {
      default = 50,
      doc = "The happiness that a tier starts with. From it up, people move in.",
    },
    rises_at = tm.int { default = 70, doc = "The happiness at which a full house rises a tier." },
    shrinks_at = tm.int { default = 15, doc = "The happiness below which people leave." },
  },
  state = { tier = tm.int { default = 1, min = 1 }, inhabitants = tm.int { default = 1, min = 1 } },
  ---@param self House
  init = function(self)
    enter_tier(self, self.tier)
  end,
})

tm.system("live_in_houses", {
  query = { "House", "Storage" },
  interval = tm.ticks(trade_post.MONTH_SECONDS),
  ---@param house House
  ---@param storage Storage
  ---@param e tm.Entity
  each = function(house, storage, e)
    local faction, tier, happiness = owned.faction(e), house.tiers[house.tier], storage:amount(HAPPINESS)
    if not faction then
      return
    end
    faction:earn(house.inhabitants * tier.tax)
    storage:create(HAPPINESS, -house.decay)
    if happiness < house.shrinks_at and house.inhabitants > 1 then
      house.inhabitants = house.inhabitants - 1
    elseif happiness < house.shrinks_at and house.tier > 1 then
      enter_tier(house, house.tier - 1)
    elseif happiness >= house.content and house.inhabitants < tier.inhabitants then
      house.inhabitants = house.inhabitants + 1
    elseif happiness >= house.rises_at then
      try_to_rise(house)
    end
  end,
})

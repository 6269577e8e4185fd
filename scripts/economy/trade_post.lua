local tm = require "tidemill"
local owned = require "economy.owned"
local world = tm.world

local MONTH_SECONDS = 30

---@alias Direction "buy"|"sell"

---@class Offer
---@field good Good
---@field direction Direction
---@field threshold integer It buys up to this stock, or sells down to it.

---@class TradePost: tm.View
local TradePost = {}

---@param self TradePost
---@param good Good
---@param amount integer Negative when sold.
---@param gold integer Negative when paid.
---@param partner Faction? Absent for a free trader.
local function record(self, good, amount, gold, partner)
  local deals, now = self.deals, world:tick()
  while deals[1] and deals[1].tick <= now - tm.ticks(MONTH_SECONDS) do
    table.remove(deals, 1)
  end
  table.insert(deals, { tick = now, gold = gold })
  self.total_income = self.total_income + math.max(0, gold)
  self.total_expenses = self.total_expenses + math.max(0, -gold)
  local deal =
    { post = self.entity, good = good, amount = amount, gold = gold, partner = partner and partner.entity }
  tm.log("deal", deal)
  world:emit("deal", deal)
end

---Fills a slot, or with no offer clears it. A good has one slot at most, so another with that good is cleared.
---@param slot integer
---@param offer Offer?
function TradePost:set_offer(slot, offer)
  if slot < 1 or slot > self.slots then
    error(("this trade post has slots 1 to %d, not %s"):format(self.slots, slot), 2)
  end
  for other, old in pairs(self.offers) do
    if offer and old.good == offer.good then
      self.offers[other] = nil
    end
  end
  self.offers[slot] = offer
    and { good = offer.good, direction = offer.direction, threshold = offer.threshold }
end

---How much of `good` it would buy or sell now, as far as its offers, stock and room go.
---@param good Good
---@param direction Direction
---@return integer
function TradePost:volume(good, direction)
  local storage = world:get(self.entity, "Storage")
  for _, offer in pairs(self.offers) do
    if offer.good == good and offer.direction == direction then
      local surplus = storage:amount(good) - offer.threshold
      return math.max(0, direction == "sell" and surplus or math.min(-surplus, storage:room(good)))
    end
  end
  return 0
end

---What one unit costs in a deal with a ship.
---@param good Good
---@param direction Direction
---@return integer
function TradePost:price(good, direction)
  return math.floor((self.prices[good] or 0) * (direction == "buy" and self.buy_factor or self.sell_factor))
end

---Buys from a free trader, all or nothing.
---@param good Good
---@param amount integer
---@param total integer The price of all of it.
---@return boolean done
function TradePost:buy(good, amount, total)
  local faction = owned.faction(self.entity)
  if not faction or amount <= 0 or amount > self:volume(good, "buy") or total > faction:gold() then
    return false
  end
  faction:earn(-total)
  world:get(self.entity, "Storage"):create(good, amount)
  record(self, good, amount, 0 - total)
  return true
end

---Sells to a free trader, all or nothing.
---@param good Good
---@param amount integer
---@param total integer The price of all of it.
---@return boolean done
function TradePost:sell(good, amount, total)
  local faction = owned.faction(self.entity)
  if not faction or amount <= 0 or amount > self:volume(good, "sell") then
    return false
  end
  faction:earn(total)
  world:get(self.entity, "Storage"):create(good, -amount)
  record(self, good, -amount, total)
  return true
end

---Deals with a player's ship: as much of `amount` as stock, room, gold and the offer allow.
---@param ship tm.Entity
---@param direction Direction What the post does.
---@param good Good
---@param amount number
---@return integer traded
function TradePost:deal_with(ship, direction, good, amount)
  local us, them = owned.faction(self.entity), owned.faction(ship)
  local from, to = world:get(self.entity, "Storage"), world:get(ship, "Storage")
  if not (us and them and to) then
    return 0
  end
  local buyer, seller, sign = them, us, 1
  if direction == "buy" then
    buyer, seller, from, to, sign = us, them, to, from, -1
  end
  local price = self:price(good, direction)
  local affordable = price > 0 and math.floor(buyer:gold() / price) or math.huge
  local traded = from:give(to, good, math.min(amount, affordable, self:volume(good, direction)))
  if traded > 0 then
    buyer:pay(seller, traded * price)
    record(self, good, -sign * traded, sign * traded * price, them)
  end
  return traded
end

---@return integer income Of the last month, which is 30 seconds.
---@return integer expenses
function TradePost:last_month()
  local income, expenses = 0, 0
  for _, deal in ipairs(self.deals) do
    if deal.tick > world:tick() - tm.ticks(MONTH_SECONDS) then
      income, expenses = income + math.max(0, deal.gold), expenses + math.max(0, -deal.gold)
    end
  end
  return income, expenses
end

tm.component("TradePost", {
  doc = "Buys and sells a settlement's goods for its owner's gold.",
  requires = { "Storage" },
  config = {
    slots = tm.int { default = 3, min = 0, doc = "How many offers it can make." },
    prices = tm.map(tm.key(), tm.number { min = 0 }, { doc = "The goods in trade, and what each is worth." }),
    buy_factor = tm.number { default = 1, min = 0, doc = "Scales what it pays ships." },
    sell_factor = tm.number { default = 1, min = 0, doc = "Scales what it asks of ships." },
  },
  state = {
    harbour = tm.entity { doc = "The building where ships call." },
    offers = tm.map(
      tm.int(),
      tm.record { good = tm.key(), direction = tm.enum { "buy", "sell" }, threshold = tm.int { min = 0 } },
      { doc = "What it buys and sells, by slot." }
    ),
    deals = tm.list(tm.record { tick = tm.int(), gold = tm.int() }, { doc = "The recent deals." }),
    total_income = tm.int { doc = "All it has earned." },
    total_expenses = tm.int { doc = "All it has spent." },
  },
  methods = TradePost,
})

return { MONTH_SECONDS = MONTH_SECONDS }

local tm = require "tidemill"
local lists = require "economy.lists"
local places = require "economy.places"
local world = tm.world

---@param self FreeTrader
local function stay(self)
  world:after(math.max(1, tm.ticks(self.stay)), self.entity, "trader_leaves")
end

---Sails for a random trade post with offers, and for the last one only if there is no other.
---@param self FreeTrader
local function set_sail(self)
  local e, posts = self.entity, {}
  if not world:has(e, "Position") then
    return stay(self)
  end
  for id, post in world:query("TradePost") do
    local harbour = post.harbour
    local in_range = harbour and world:has(harbour, "Position") and places.distance(e, harbour) <= self.range
    if in_range and next(post.offers) then
      table.insert(posts, id)
    end
  end
  if #posts > 1 then
    lists.remove(posts, self.post)
  end
  self.post = posts[1] and lists.pick(posts)
  local walker = world:get(e, "Walker")
  if not (self.post and walker:follow(walker:route_beside(world:get(self.post, "TradePost").harbour))) then
    stay(self)
  end
end

---@param self FreeTrader
local function trade(self)
  local post = world:get(self.post, "TradePost")
  for _, offer in pairs(post and post.offers or {}) do
    ---@cast post -nil
    local amount = math.min(math.random(self.lot), post:volume(offer.good, offer.direction))
    local worth = amount * (post.prices[offer.good] or 0)
    if offer.direction == "buy" then
      post:buy(offer.good, amount, math.ceil(worth * (1 + self.margin)))
    else
      post:sell(offer.good, amount, math.floor(worth * (1 - self.margin)))
    end
  end
  stay(self)
end

tm.component("FreeTrader", {
  doc = "Sails from harbour to harbour and takes up their offers, with endless goods and gold.",
  requires = { "Walker" },
  config = {
    range = tm.number { default = 150, min = 0, doc = "How far off its next harbour may be." },
    stay = tm.number { default = 10, min = 0, doc = "Seconds in each harbour." },
    lot = tm.int { default = 10, min = 1, doc = "The most it trades of one good in a visit." },
    margin = tm.number { default = 0.25, min = 0, max = 1, doc = "Its cut of a good's worth, either way." },
  },
  state = { post = tm.entity { doc = "The trade post it is visiting." } },
  init = stay,
  on = { trader_leaves = set_sail, arrived = trade, blocked = stay },
})

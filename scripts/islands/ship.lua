local tm = require "tidemill"
local chart = require "islands.chart"
local lists = require "economy.lists"
local owned = require "economy.owned"
local places = require "economy.places"
local settlements = require "islands.settlement"
local world = tm.world

local ships = {
  ---How near to a harbour, or to the site of one, a ship has to be.
  MOORING = 5,
}

tm.component("Ship", {
  doc = "A player's ship, listed in its home settlement.",
  requires = { "Owned", "Position", "Stance", "Walker" },
  init = function(self)
    local home = owned.settlement(self.entity, "Settlement")
    if home then
      table.insert(home.ships, self.entity)
    end
  end,
  remove = function(self)
    local home = owned.settlement(self.entity, "Settlement")
    if home then
      lists.remove(home.ships, self.entity)
    end
  end,
})

---The settlement at whose harbour a ship lies.
---@param ship tm.Entity
---@return tm.Entity?
function ships.port(ship)
  local position = world:get(ship, "Position")
  local island = chart.island_at(position.x, position.y)
  local settlement = island and island.settlement
  if settlement and places.distance(ship, settlements.harbour(settlement)) <= ships.MOORING then
    return settlement
  end
end

---@param hold Storage
---@param post TradePost
local function unload_and_load(hold, post)
  local store = world:get(post.entity, "Storage")
  for good in pairs(hold.stock) do
    hold:give(store, good, math.huge)
  end
  for _, offer in pairs(post.offers) do
    store:give(hold, offer.good, post:volume(offer.good, "sell"))
  end
end

---@param ship tm.Entity
---@param post TradePost
---@param home TradePost?
local function sell_and_buy(ship, post, home)
  local hold = world:get(ship, "Storage")
  for _, offer in pairs(post.offers) do
    local good = offer.good
    if offer.direction == "buy" then
      post:deal_with(ship, "buy", good, math.huge)
    elseif home then
      post:deal_with(ship, "sell", good, home:volume(good, "buy") - hold:amount(good))
    end
  end
end

tm.component("Merchant", {
  doc = "At its owner's harbours it unloads, and loads what is for sale. At others it sells, and buys for home.",
  requires = { "Ship", "Storage" },
  on = {
    arrived = function(self)
      local e = self.entity
      local port = ships.port(e)
      if port and owned.faction(port) == owned.faction(e) then
        unload_and_load(world:get(e, "Storage"), world:get(port, "TradePost"))
      elseif port then
        sell_and_buy(e, world:get(port, "TradePost"), owned.settlement(e, "TradePost"))
      end
    end,
  },
})

return ships

local tm = require "tidemill"
local world = tm.world

local function town(fields)
  local player = world:spawn("player")
  local stock = { boards = 10, tools = 25 }
  local e =
    world:spawn("town", { Owned = { faction = player }, Storage = { stock = stock }, TradePost = fields })
  local post = world:get(e, "TradePost")
  post:set_offer(1, { good = "boards", direction = "buy", threshold = 20 })
  post:set_offer(2, { good = "tools", direction = "sell", threshold = 20 })
  return post, world:get(e, "Storage"), world:get(player, "Faction")
end

local function ship(gold, stock)
  local player = world:spawn("player", { Storage = { stock = { gold = gold } } })
  local e = world:spawn("ship", { Owned = { faction = player }, Storage = { stock = stock } })
  return e, world:get(player, "Faction")
end

tm.test("oracle 8: free-trader deals are all or nothing", function(t)
  local post, storage, faction = town()
  t.equal({ post:buy("boards", 11, 50), faction:gold() }, { false, 1000 })
  t.equal({ post:buy("boards", 10, 50), faction:gold() }, { true, 950 })
  t.equal({ post:sell("tools", 6, 100), faction:gold() }, { false, 950 })
  t.equal({ post:sell("tools", 5, 100), faction:gold() }, { true, 1050 })
  t.equal(storage.stock, { boards = 20, tools = 20 })
  t.equal({ post.total_income, post.total_expenses }, { 100, 50 })
end)

tm.test("a deal needs an offer that way, gold and an owner", function(t)
  local post = town()
  t.equal(
    { post:sell("boards", 1, 1), post:buy("tools", 1, 1), post:buy("boards", 1, 1001) },
    { false, false, false }
  )
  world:remove(post.entity, "Owned")
  t.equal(post:buy("boards", 1, 1), false)
end)

tm.test("deals with ships shrink to the threshold, the stock and the payer's gold", function(t)
  local post, storage, faction = town()
  local e, visitor = ship(40, { boards = 14 })
  t.equal(post:deal_with(e, "sell", "tools", 99), 2)
  t.equal({ faction:gold(), visitor:gold() }, { 1036, 4 })
  t.equal(post:deal_with(e, "buy", "boards", 99), 10)
  t.equal({ faction:gold(), visitor:gold() }, { 1016, 24 })
  storage:alter("boards", -20)
  t.equal(post:deal_with(e, "buy", "boards", 99), 4)
  t.equal(world:get(e, "Storage").stock, { tools = 2 })
end)

tm.test("a full hold buys nothing", function(t)
  t.equal(town():deal_with(ship(1000, { clay = 120 }), "sell", "tools", 5), 0)
end)

tm.test("the factors scale prices before they are truncated", function(t)
  local post = town { buy_factor = 0.9, sell_factor = 1.5 }
  t.equal({ post:price("tools", "buy"), post:price("tools", "sell") }, { 16, 27 })
end)

tm.test("income and expenses cover the last month", function(t)
  local post = town()
  post:buy("boards", 1, 7)
  t.step(479)
  post:sell("tools", 1, 20)
  t.equal({ post:last_month() }, { 20, 7 })
  t.step(1)
  t.equal({ post:last_month() }, { 20, 0 })
end)

tm.test("there are three slots, and a good has only one", function(t)
  local post = town()
  post:set_offer(3, { good = "boards", direction = "sell", threshold = 0 })
  post:set_offer(2, nil)
  t.equal(post.offers, { [3] = { good = "boards", direction = "sell", threshold = 0 } })
  t.fails(function()
    post:set_offer(4, nil)
  end, "slots 1 to 3")
end)

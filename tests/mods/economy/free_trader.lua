local tm = require "tidemill"
local world = tm.world

tm.test("it sails to a harbour and takes up the offers, at its margin", function(t)
  world:add_grid("land", 20, 5, 1)
  local player = world:spawn("player")
  local town = world:spawn("town", { Owned = { faction = player }, Storage = { stock = { tools = 21 } } })
  local post = world:get(town, "TradePost")
  post.harbour = world:spawn(nil, { Position = { x = 15, y = 2 } })
  post:set_offer(1, { good = "bricks", direction = "buy", threshold = 1 })
  post:set_offer(2, { good = "tools", direction = "sell", threshold = 20 })
  local trader = world:spawn(nil, { Position = { x = 0, y = 2 }, Walker = {}, FreeTrader = {} })
  t.step(160 + 14 * 12)
  t.equal(post.total_income, 0)
  t.step(1)
  t.equal(world:get(trader, "Position").x, 14)
  t.equal(world:get(town, "Storage").stock, { bricks = 1, tools = 20 })
  t.equal(world:get(player, "Faction"):gold(), 1000 - 7 + 13)
end)

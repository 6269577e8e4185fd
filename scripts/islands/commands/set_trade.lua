local tm = require "tidemill"
local chart = require "islands.chart"
local world = tm.world

tm.command("set_trade", {
  doc = "Offers to buy a good up to a stock, or to sell it down to one. The direction `none` clears the slot.",
  args = {
    settlement = tm.entity(),
    slot = tm.int { min = 1 },
    direction = tm.enum { "buy", "sell", "none" },
    good = tm.key { default = "" },
    threshold = tm.int { default = 0, min = 0 },
  },
  check = function(seat, args)
    local post = chart.owns(seat, args.settlement) and world:get(args.settlement, "TradePost")
    if not post then
      return false, "that is not one of your settlements"
    elseif args.slot > post.slots then
      return false, ("a settlement has %d slots"):format(post.slots)
    elseif args.direction ~= "none" and not post.prices[args.good] then
      return false, ("`%s` is not a good in trade"):format(args.good)
    end
    return true
  end,
  apply = function(_, args)
    world:get(args.settlement, "TradePost"):set_offer(args.slot, args.direction ~= "none" and args or nil)
  end,
})

-- Lives on sales: smaller towns with more workshops than they need, an early colony, and a fleet.
local governor = require "islands.engines.governor"

governor("trader", {
  houses = 48,
  colony_houses = 26,
  colonises_at = 2,
  fleet = { cog = 2, frigate = 1 },
  stance = "aggressive",
  offers = {
    { good = "tools", direction = "sell", threshold = 15 },
    { good = "clothes", direction = "sell", threshold = 10 },
    { good = "food", direction = "buy", threshold = 30 },
  },
  plan = {
    { kind = "woodcutter", from = 0, every = 10 },
    { kind = "sawmill", from = 0, every = 20 },
    { kind = "fishery", from = 2, every = 20 },
    { kind = "chapel", from = 4, every = 28 },
    { kind = "clay_pit", from = 10 },
    { kind = "brickyard", from = 10 },
    { kind = "pasture", from = 12, every = 6 },
    { kind = "weaver", from = 14, every = 14 },
    { kind = "potato_field", from = 14, every = 24 },
    { kind = "iron_mine", from = 16, every = 24 },
    { kind = "kiln", from = 16 },
    { kind = "smelter", from = 18 },
    { kind = "toolmaker", from = 18, every = 20 },
    { kind = "tailor", from = 22, every = 16 },
    { kind = "wheat_field", from = 26, every = 8 },
    { kind = "mill", from = 28 },
    { kind = "bakery", from = 28, every = 18 },
    { kind = "shipyard", from = 32 },
    { kind = "brewery", from = 36 },
    { kind = "tavern", from = 36 },
  },
})

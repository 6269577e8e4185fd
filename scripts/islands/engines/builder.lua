-- Lives on taxes: as many houses as it can feed, and only the workshops that they need.
local governor = require "islands.engines.governor"

governor("builder", {
  houses = 60,
  colony_houses = 22,
  colonises_at = 56,
  fleet = { cog = 1 },
  stance = "hold_ground",
  offers = {
    { good = "tools", direction = "buy", threshold = 20 },
    { good = "clothes", direction = "buy", threshold = 30 },
    { good = "food", direction = "sell", threshold = 60 },
  },
  plan = {
    { kind = "woodcutter", from = 0, every = 16 },
    { kind = "sawmill", from = 0, every = 26 },
    { kind = "fishery", from = 2, every = 24 },
    { kind = "chapel", from = 4, every = 28 },
    { kind = "potato_field", from = 10, every = 16 },
    { kind = "pasture", from = 16, every = 14 },
    { kind = "weaver", from = 18, every = 24 },
    { kind = "clay_pit", from = 20, every = 40 },
    { kind = "brickyard", from = 20, every = 40 },
    { kind = "wheat_field", from = 24, every = 12 },
    { kind = "mill", from = 26, every = 36 },
    { kind = "bakery", from = 26, every = 26 },
    { kind = "iron_mine", from = 32 },
    { kind = "kiln", from = 32 },
    { kind = "smelter", from = 34 },
    { kind = "toolmaker", from = 34 },
    { kind = "brewery", from = 46 },
    { kind = "tavern", from = 46, every = 24 },
    { kind = "tailor", from = 52 },
    { kind = "tower", from = 56 },
    { kind = "shipyard", from = 58 },
  },
})

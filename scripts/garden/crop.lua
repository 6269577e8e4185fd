local tm = require "tidemill"
local world = tm.world

local STAGES = { "seed", "sprout", "flower", "ripe" }

tm.component("Crop", {
  doc = "A plant that grows through its stages at a rate of its own.",
  config = {
    slowest = tm.number { default = 0.1, min = 0, doc = "The lowest rate, in stages per second." },
    fastest = tm.number { default = 0.5, min = 0, doc = "The highest rate, in stages per second." },
  },
  state = { rate = 0, growth = 0, stage = tm.enum(STAGES) },
  ---@param self Crop
  init = function(self)
    self.rate = self.slowest + math.random() * (self.fastest - self.slowest)
  end,
})

tm.component("Growing", { doc = "Marks a crop that is not ripe yet.", requires = { "Crop" } })

tm.system("grow", {
  query = { "Crop", "Growing" },
  ---@param crop Crop
  ---@param e tm.Entity
  each = function(crop, _, e)
    crop.growth = crop.growth + crop.rate * tm.dt
    crop.stage = STAGES[math.min(1 + math.floor(crop.growth), #STAGES)]
    if crop.stage == "ripe" then
      world:remove(e, "Growing")
      print(("crop %d is ripe after %.1f seconds"):format(e, world:tick() * tm.dt))
    end
  end,
})

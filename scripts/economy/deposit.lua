local tm = require "tidemill"
local world = tm.world

tm.component("Deposit", {
  doc = "Starts with a random amount of raw goods, for a mine to take over.",
  requires = { "Storage" },
  config = {
    resources = tm.map(
      tm.key(),
      tm.record { min_amount = tm.int { min = 0 }, max_amount = tm.int { min = 0 } },
      { doc = "The range that each good's amount is drawn from." }
    ),
  },
  ---@param self Deposit
  init = function(self)
    for good, range in pairs(self.resources) do
      local amount = math.random(range.min_amount, math.max(range.min_amount, range.max_amount))
      world:get(self.entity, "Storage"):create(good, amount)
    end
  end,
})

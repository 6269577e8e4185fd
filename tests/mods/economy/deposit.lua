local tm = require "tidemill"
local world = tm.world

tm.test("deposits start with amounts from all of their range", function(t)
  local seen = {}
  for _ = 1, 50 do
    local e = world:spawn(
      nil,
      { Storage = {}, Deposit = { resources = { ore = { min_amount = 5, max_amount = 7 } } } }
    )
    seen[world:get(e, "Storage"):amount("ore")] = true
  end
  t.equal(seen, { [5] = true, [6] = true, [7] = true })
end)

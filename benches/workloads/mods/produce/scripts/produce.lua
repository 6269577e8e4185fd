local tm = require "tidemill"
local world = tm.world

tm.component("Mill", { state = { stage = tm.enum { "waiting", "working", "done" }, progress = 0, time = 0 } })
tm.component("Store", { state = { input = 0, output = 0, cap = 0 } })

tm.system("produce", {
  query = { "Mill", "Store" },
  each = function(mill, store)
    local stage = mill.stage
    if stage == "working" then
      mill.progress = mill.progress + 1
      if mill.progress >= mill.time then
        mill.stage = "done"
      end
    elseif stage == "waiting" then
      if store.input > 0 then
        store.input = store.input - 1
        mill.progress, mill.stage = 0, "working"
      else
        store.input = 4
      end
    elseif store.output < store.cap then
      store.output = store.output + 1
      mill.stage = "waiting"
    else
      store.output = 0
    end
  end,
})

tm.setup(function()
  local dice = 1
  for _ = 1, tm.settings.count do
    dice = dice * 48271 % 2147483647
    world:spawn(nil, { Mill = { time = 2 + dice % 14 }, Store = { cap = 2 + math.floor(dice / 14) % 8 } })
  end
end)

---@return number
return function()
  local sum = 0
  for _, mill, store in world:query("Mill", "Store") do
    sum = sum + mill.progress + store.input + store.output
  end
  return sum
end

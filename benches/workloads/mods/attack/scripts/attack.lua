local tm = require "tidemill"
local world = tm.world

tm.component("Health", { state = { points = 100 } })
tm.component("Attacker", { state = { target = tm.entity(), damage = 0 } })

tm.system("attack", {
  query = { "Attacker" },
  each = function(attacker)
    local health = world:get(attacker.target, "Health")
    if health then
      local left = health.points - attacker.damage
      health.points = left > 0 and left or 100
    end
  end,
})

tm.setup(function()
  local all, dice = {}, 1
  for n = 1, tm.settings.count do
    all[n] = world:spawn(nil, { Health = {}, Attacker = { damage = 1 + n % 9 } })
  end
  for _, e in ipairs(all) do
    local attacker = assert(world:get(e, "Attacker"))
    dice = dice * 48271 % 2147483647
    attacker.target = all[1 + dice % #all]
  end
end)

---@return number
return function()
  local sum = 0
  for _, health in world:query "Health" do
    sum = sum + health.points
  end
  return sum
end

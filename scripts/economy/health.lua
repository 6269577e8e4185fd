local tm = require "tidemill"
local world = tm.world

---@class Health: tm.View
local Health = {}

---Subtracts `amount`, so a negative one heals. At 0 the entity is despawned.
---@param amount number
---@return number health What is left.
function Health:damage(amount)
  local e, left = self.entity, math.max(0, self.health - amount)
  self.health = left
  world:call(e, "damaged", { amount = amount, health = left })
  if left == 0 then
    world:despawn(e)
  end
  return left
end

tm.component("Health", {
  doc = "Can be damaged, and is despawned at 0.",
  config = { maxhealth = tm.number { required = true, min = 0, doc = "The health it starts with." } },
  state = { health = tm.number { min = 0, doc = "What is left. Healing may raise it above `maxhealth`." } },
  methods = Health,
  ---@param self Health
  init = function(self)
    if self.health == 0 then
      self.health = self.maxhealth
    end
  end,
})

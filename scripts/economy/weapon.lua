local tm = require "tidemill"
local places = require "economy.places"
local world = tm.world

---@class Weapon: tm.View
local Weapon = {}

---@param target tm.Entity
---@return boolean
function Weapon:reaches(target)
  return world:has(self.entity, "Position")
    and world:has(target, "Position")
    and places.distance(self.entity, target) <= self.range
end

---Damages `target`, if it is loaded and in range.
---@param target tm.Entity
---@return boolean fired
function Weapon:fire(target)
  local health = world:get(target, "Health")
  if not health or world:tick() < self.ready_at or not self:reaches(target) then
    return false
  end
  self.ready_at = world:tick() + tm.ticks(self.reload)
  health:damage(self.damage)
  return true
end

tm.component("Weapon", {
  doc = "Damages things with Health. A Stance aims it.",
  config = {
    damage = tm.number { default = 10, min = 0, doc = "Health taken by one shot." },
    range = tm.number { default = 5, min = 0, doc = "In cells." },
    reload = tm.number { default = 3, min = 0, doc = "Seconds between shots." },
  },
  state = { ready_at = tm.int { doc = "The tick from which it can fire again." } },
  methods = Weapon,
})

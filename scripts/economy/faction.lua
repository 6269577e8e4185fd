local tm = require "tidemill"
local world = tm.world

---@class Faction: tm.View
local Faction = {}

---@return integer
function Faction:gold()
  return world:get(self.entity, "Storage"):amount(self.currency)
end

---Gold comes into the world, as taxes do, or with a negative `delta` leaves it.
---@param delta integer
---@return integer unapplied
function Faction:earn(delta)
  return world:get(self.entity, "Storage"):create(self.currency, delta)
end

---@param other Faction
---@param amount integer
function Faction:pay(other, amount)
  world:get(self.entity, "Storage"):give(world:get(other.entity, "Storage"), self.currency, amount)
end

---It takes only one side to make a war.
---@param other Faction
---@return boolean
function Faction:at_war_with(other)
  local us, them = self.entity, other.entity
  return us ~= them and (self.outlaw or other.outlaw or self.enemies[them] or other.enemies[us]) == true
end

tm.component("Faction", {
  doc = "A side that owns things. Its storage holds its gold.",
  requires = { "Storage" },
  config = {
    currency = tm.key { default = "gold", doc = "The good that counts as gold." },
    outlaw = tm.bool { doc = "Whether it is at war with everyone." },
  },
  state = { enemies = tm.map(tm.entity(), tm.bool(), { doc = "The factions it has declared war on." }) },
  methods = Faction,
})

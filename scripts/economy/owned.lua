local tm = require "tidemill"
local world = tm.world

tm.component("Owned", {
  doc = "Belongs to a faction and a settlement. To change either, remove the component and add it again.",
  state = {
    faction = tm.entity { doc = "The owner, which has a Faction." },
    settlement = tm.entity { doc = "The entity whose Storage a SettlementStorage shares." },
  },
})

local owned = {}

---@param e tm.Entity
---@return Faction?
function owned.faction(e)
  local owner = world:get(e, "Owned")
  return owner and world:get(owner.faction, "Faction")
end

---The component `name` of the settlement that `e` belongs to, if there is one.
---@param e tm.Entity
---@param name string
---@return any
function owned.settlement(e, name)
  local owner = world:get(e, "Owned")
  return owner and world:get(owner.settlement, name)
end

---The fields that give a new entity the same owners as `e`.
---@param e tm.Entity
---@return { faction: tm.Entity?, settlement: tm.Entity? }
function owned.like(e)
  local owner = world:get(e, "Owned")
  return owner and { faction = owner.faction, settlement = owner.settlement } or {}
end

return owned

local tm = require "tidemill"
local lists = require "economy.lists"
local name_lists = require "economy.name_lists"
local world = tm.world

tm.resource("UsedNames", {
  doc = "The names given so far. A despawned entity's name stays used.",
  state = {
    bearers = tm.map(tm.text(), tm.int(), { doc = "How many were given each name." }),
    numbered = tm.map(tm.text(), tm.int(), { doc = "For a name, a number up to which all are taken." }),
  },
})

---@class Named: tm.View
local Named = {}

---@param pool string[]
---@return string
local function unused_name(pool)
  local used = world:resource("UsedNames")
  local free = {}
  for _, name in ipairs(pool) do
    if not used.bearers[name] then
      table.insert(free, name)
    end
  end
  if #free > 0 then
    return lists.pick(free)
  end
  local stem = lists.pick(pool)
  local number = used.numbered[stem] or 1
  repeat
    number = number + 1
  until not used.bearers[stem .. " " .. number]
  used.numbered[stem] = number
  return stem .. " " .. number
end

---@param self Named
---@param name string?
local function take_name(self, name)
  local bearers = world:resource("UsedNames").bearers
  if not name or name == "" then
    name = unused_name(#self.pool > 0 and self.pool or { ("object_%d"):format(self.entity) })
  end
  self.name, bearers[name] = name, (bearers[name] or 0) + 1
end

---Frees the old name. Without a new one, it draws from its pool. A given name may already be in use.
---@param name string?
function Named:rename(name)
  local used = world:resource("UsedNames")
  local others = (used.bearers[self.name] or 1) - 1
  used.bearers[self.name] = others > 0 and others or nil
  used.numbered[self.name:match("^(.*) %d+$") or self.name] = nil
  take_name(self, name)
end

---@param names string[]?
local function pool_of(names)
  return { pool = tm.list(tm.text(), { default = names, doc = "The names it draws from." }) }
end

tm.component("Named", {
  doc = "Has a name: the one given, or an unused one from its pool.",
  config = pool_of(),
  state = { name = tm.text { doc = "Change it with `rename`." } },
  methods = Named,
  ---@param self Named
  init = function(self)
    take_name(self, self.name)
  end,
})

---@param component string
---@param doc string
---@param names string[]
local function variant(component, doc, names)
  tm.component(component, { doc = doc, extends = "Named", config = pool_of(names) })
end

variant("ShipName", "Named as a ship.", name_lists.ships)
variant("PirateShipName", "Named as a pirate ship.", name_lists.pirate_ships)
variant("SettlementName", "Named as a settlement.", name_lists.settlements)
variant("SoldierName", "Named as a soldier.", name_lists.soldiers)
variant("InhabitantName", "Named as an inhabitant.", name_lists.inhabitants)

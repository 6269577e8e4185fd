local tm = require "tidemill"
local world = tm.world

---@alias Good string|integer

tm.resource("Ledger", {
  doc = "Accounts for goods entering and leaving the world, so that a game can check that none leak.",
  state = {
    balance = tm.map(tm.key(), tm.int(), { doc = "What all storages together should hold." }),
    produced = tm.map(tm.key(), tm.int(), { doc = "What production lines have made so far." }),
  },
})

local ledger = {}

---@param good Good
---@param delta integer Positive when goods came into being, negative when they were used up or lost.
function ledger.book(good, delta)
  local balance = world:resource("Ledger").balance
  balance[good] = (balance[good] or 0) + delta
end

---@param good Good
---@param amount integer
function ledger.count_produced(good, amount)
  local produced = world:resource("Ledger").produced
  produced[good] = (produced[good] or 0) + amount
end

return ledger

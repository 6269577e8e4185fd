local tm = require "tidemill"
local places = require "economy.places"
local world = tm.world

-- Each of these looks at thousands of entities.
local AUDIT = { interval = tm.ticks(5) }

tm.invariant("goods are conserved", function()
  local unexplained = {}
  for good, amount in pairs(world:resource("Ledger").balance) do
    unexplained[good] = -amount
  end
  for _, storage in world:query("Storage") do
    for good, amount in pairs(storage.stock) do
      unexplained[good] = (unexplained[good] or 0) + amount
    end
  end
  for good, amount in pairs(unexplained) do
    if amount ~= 0 then
      local reason =
        "storages hold %+d %s against the ledger; make and use up goods with `create`, not `alter`"
      return false, reason:format(amount, good)
    end
  end
  return true
end, AUDIT)

---@param storage Storage
---@return string? excess
local function excess(storage)
  local ceiling, total, slots_used = storage.ceiling, 0, 0
  for good, amount in pairs(storage.stock) do
    total, slots_used = total + amount, slots_used + 1
    local most = ceiling == "slots" and (storage.slots[good] or 0) or ceiling == "each" and storage:limit()
    if most and amount > most or amount < 0 and not storage.signed then
      return amount .. " " .. good
    end
  end
  if ceiling == "total" and total > storage:limit() then
    return total .. " goods in all"
  elseif storage.slotnum > 0 and slots_used > storage.slotnum then
    return slots_used .. " different goods"
  end
end

tm.invariant("storages keep their limits", function()
  for e, storage in world:query("Storage") do
    local found = excess(storage)
    if found then
      return false, ("%s %d holds %s"):format(world:template(e) or "entity", e, found)
    end
  end
  return true
end, AUDIT)

tm.invariant("nothing overlaps", function()
  local covered, row_length = {}, world:resource("Chart").width
  for _, component in ipairs { "Footprint", "Road" } do
    for e in world:query(component) do
      local x, y, width, height = places.footprint(e)
      for i = 0, width * height - 1 do
        local cell = (y + math.floor(i / width)) * row_length + x + i % width
        local other = covered[cell]
        if other then
          local reason = "%s %d at %d, %d overlaps %s %d"
          return false, reason:format(world:template(e), e, x, y, world:template(other), other)
        end
        covered[cell] = e
      end
    end
  end
  return true
end, AUDIT)

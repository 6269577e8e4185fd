local tm = require "tidemill"
local kinds = require "economy.storage_kinds"
local ledger = require "economy.ledger"
local lists = require "economy.lists"
local owned = require "economy.owned"
local world = tm.world

---@class Storage: tm.View
local Storage = {}

---@param holder Storage
---@param good Good
---@return number
local function room(holder, good)
  local ceiling, held = holder.ceiling, holder.stock[good] or 0
  if ceiling == "slots" then
    return math.max(0, (holder.slots[good] or 0) - held)
  elseif ceiling == "none" then
    return math.huge
  elseif ceiling == "each" and holder.slotnum == 0 then
    return math.max(0, holder:limit() - held)
  end
  local total, slots_used = 0, 0
  for _, amount in pairs(holder.stock) do
    total, slots_used = total + amount, slots_used + 1
  end
  if held == 0 and holder.slotnum > 0 and slots_used >= holder.slotnum then
    return 0
  end
  return math.max(0, holder:limit() - (ceiling == "total" and total or held))
end

---Changes the stock as far as the rules allow, and tells no one.
---@param holder Storage?
---@param good Good
---@param delta integer
---@return integer applied
local function change(holder, good, delta)
  if delta % 1 ~= 0 then
    error(("goods come in whole amounts, not %s"):format(delta), 3)
  elseif not holder then
    return 0
  end
  local stock = holder.stock
  local held = stock[good] or 0
  local after = held + delta
  if delta > 0 then
    after = math.min(after, held + room(holder, good))
  elseif not holder.signed then
    after = math.max(after, 0)
  elseif holder.ceiling == "slots" and not holder.slots[good] then
    return 0
  end
  stock[good] = after ~= 0 and after or nil
  return after - held
end

---@param holder Storage?
local function announce(holder)
  if holder then
    local sharers = holder.sharers
    world:call(holder.entity, "storage_changed")
    for i = #sharers, 1, -1 do
      -- A listener may have taken sharers off the list.
      if sharers[i] then
        world:call(sharers[i], "storage_changed")
      end
    end
  end
end

---The storage that really holds the goods: this one, or its settlement's.
---@return Storage?
function Storage:holder()
  if self.shared then
    return owned.settlement(self.entity, "Storage")
  end
  return self
end

---@param good Good
---@return integer
function Storage:amount(good)
  local holder = self:holder()
  return holder and holder.stock[good] or 0
end

---How much more of `good` fits.
---@param good Good
---@return number
function Storage:room(good)
  local holder = self:holder()
  return holder and room(holder, good) or 0
end

---Applies as much of `delta` as it can.
---@param good Good
---@param delta integer
---@return integer unapplied With the sign of `delta`; 0 means complete success.
function Storage:alter(good, delta)
  local holder = self:holder()
  local applied = change(holder, good, delta)
  if applied ~= 0 then
    announce(holder)
  end
  return delta - applied
end

---As `alter`, for goods that enter or leave the world, which the ledger must hear of.
---@param good Good
---@param delta integer
---@return integer unapplied
function Storage:create(good, delta)
  local unapplied = self:alter(good, delta)
  ledger.book(good, delta - unapplied)
  return unapplied
end

---As `create`, for several goods. Listeners are told once, so none of them sees half a batch.
---@param flows Flow[]
function Storage:create_all(flows)
  local holder = self:holder()
  for i = 1, #flows do
    local flow = flows[i]
    ledger.book(flow.good, change(holder, flow.good, flow.amount))
  end
  announce(holder)
end

---Moves up to `amount` into `other`: as much as is here and fits there.
---@param other Storage
---@param good Good
---@param amount number
---@return integer moved
function Storage:give(other, good, amount)
  local from, to = self:holder(), other:holder()
  local moved = from and to and math.min(amount, from.stock[good] or 0, room(to, good)) or 0
  if moved <= 0 then
    return 0
  end
  change(from, good, -moved)
  change(to, good, moved)
  announce(from)
  announce(to)
  return moved
end

---@return integer
function Storage:limit()
  local holder = self:holder()
  return holder and math.max(0, holder.base_limit + holder.extra_limit) or 0
end

---Raises or lowers the limit, not below 0. What a good has above the new limit is lost.
---@param delta integer
function Storage:adjust_limit(delta)
  local holder = self:holder()
  if not holder or holder.ceiling == "none" or holder.ceiling == "slots" then
    return
  end
  local limit = math.max(0, holder:limit() + delta)
  holder.extra_limit = limit - holder.base_limit
  for good, amount in pairs(holder.stock) do
    ledger.book(good, change(holder, good, math.min(0, limit - amount)))
  end
  announce(holder)
end

tm.component("Storage", {
  doc = "Holds goods, within the limits of its kind.",
  input = kinds.input,
  construct = kinds.construct,
  config = {
    ceiling = tm.enum({ "none", "slots", "each", "total" }, { doc = "What is limited." }),
    signed = tm.bool { doc = "Whether amounts may be negative." },
    shared = tm.bool { doc = "Whether it stands for its settlement's storage." },
    slots = tm.map(tm.key(), tm.number(), { doc = "The most of each good, under the ceiling `slots`." }),
    base_limit = tm.int { doc = "The limit that the template gives." },
    slotnum = tm.int { doc = "The most different goods; 0 for any number." },
  },
  state = {
    stock = tm.map(tm.key(), tm.int(), { doc = "What it holds." }),
    extra_limit = tm.int { doc = "What `adjust_limit` has added." },
    incoming = tm.map(tm.key(), tm.int(), { doc = "What collectors are bringing." }),
    outgoing = tm.map(tm.key(), tm.int(), { doc = "What collectors have claimed." }),
    sharers = tm.list(tm.entity(), { doc = "The entities whose SettlementStorage this is." }),
  },
  methods = Storage,
  ---@param self Storage
  init = function(self)
    local wanted = self.stock
    if next(wanted) then
      self.stock = {}
      for good, amount in pairs(wanted) do
        ledger.book(good, change(self:holder(), good, amount))
      end
    end
  end,
  ---@param self Storage
  remove = function(self)
    for good, amount in pairs(self.stock) do
      ledger.book(good, -amount)
    end
  end,
})

tm.system("share_storage", {
  query = { "Storage", "Owned" },
  ---@param storage Storage
  ---@param e tm.Entity
  enter = function(storage, _, e)
    local holder = storage.shared and storage:holder()
    if holder then
      table.insert(holder.sharers, e)
      world:send(e, "storage_changed")
    end
  end,
  ---@param storage Storage
  ---@param e tm.Entity
  exit = function(storage, _, e)
    local holder = storage.shared and storage:holder()
    if holder then
      lists.remove(holder.sharers, e)
    end
  end,
})

-- The kinds of storage that YAML can name, and the few rules that they all come down to.
local tm = require "tidemill"

local DEFAULT_LIMIT = 30

local LIMIT = tm.int { required = true, min = 0, doc = "The most it holds." }
local SLOTNUM = tm.int { required = true, min = 1, doc = "The most different goods it holds." }
local SLOT_SIZES = tm.map(tm.key(), tm.int { min = 0 }, { doc = "The most it holds of each good." })
local RESOURCES = tm.list(tm.key(), { doc = "The goods it holds." })

local KINDS = {
  GenericStorage = { ceiling = "none", signed = true },
  PositiveStorage = { ceiling = "none" },
  SpecializedStorage = { ceiling = "slots", signed = true, fields = { resources = RESOURCES } },
  SizedSpecializedStorage = { ceiling = "slots", signed = true, fields = { slot_sizes = SLOT_SIZES } },
  SlotsStorage = { ceiling = "slots", fields = { slot_sizes = SLOT_SIZES } },
  PositiveSizedSlotStorage = { ceiling = "each", fields = { limit = LIMIT } },
  PositiveSizedNumSlotStorage = { ceiling = "each", fields = { limit = LIMIT, slotnum = SLOTNUM } },
  -- Despite its name, the 2011 spelling limits each good and not the sum.
  PositiveTotalNumSlotStorage = { ceiling = "each", fields = { limit = LIMIT, slotnum = SLOTNUM } },
  TotalStorage = { ceiling = "total", signed = true, fields = { limit = LIMIT } },
  PositiveTotalStorage = { ceiling = "total", fields = { limit = LIMIT } },
  PositiveTotalNumSlotsStorage = { ceiling = "total", fields = { limit = LIMIT, slotnum = SLOTNUM } },
  SettlementStorage = { ceiling = "none", shared = true },
}

local function one_field_per_kind()
  local fields = {}
  for name, kind in pairs(KINDS) do
    fields[name] = tm.optional(tm.record(kind.fields or {}))
  end
  return fields
end

---@return string? name
---@return table? options
local function named_kind(data)
  local found, options
  for _, place in ipairs { data, data.inventory } do
    for name in pairs(KINDS) do
      if place[name] and found then
        error(("a storage has one kind, but this is both %s and %s"):format(found, name), 0)
      elseif place[name] then
        found, options = name, place[name]
      end
    end
  end
  return found, options
end

local kinds = { input = one_field_per_kind() }
kinds.input.inventory = tm.record(one_field_per_kind(), { doc = "Where the 2011 files name the kind." })
kinds.input.stock = tm.map(tm.key(), tm.int(), { doc = "What it starts with." })

---@param data table
---@return table fields
function kinds.construct(data)
  local name, options = named_kind(data)
  local kind = KINDS[name or "PositiveSizedSlotStorage"]
  options = options or { limit = DEFAULT_LIMIT }
  local slots = options.slot_sizes or {}
  for _, good in ipairs(options.resources or {}) do
    slots[good] = math.huge
  end
  return {
    ceiling = kind.ceiling,
    signed = kind.signed,
    shared = kind.shared,
    slots = slots,
    base_limit = options.limit,
    slotnum = options.slotnum,
    stock = data.stock,
  }
end

return kinds

-- What both engines do. A strategy is only data.
local tm = require "tidemill"
local chart = require "islands.chart"
local construction = require "islands.engines.construction"
local seafaring = require "islands.engines.seafaring"
local settlements = require "islands.settlement"
local world = tm.world

local TICKS_BETWEEN_MOVES = 10
local SECONDS_OF_REST = 4

---@class Strategy
---@field plan Step[] Most urgent first.
---@field houses integer The most on a home island.
---@field colony_houses integer The most in a colony.
---@field offers Offer[] By slot.
---@field fleet table<string, integer> The ships of one settlement.
---@field stance string That of its armed ships.
---@field colonises_at integer The number of houses at which a settlement sends a ship to a free island.

---One settlement, as an engine sees it.
---@class Town
---@field seat integer
---@field faction tm.Entity
---@field settlement tm.Entity
---@field harbour tm.Entity
---@field island Island
---@field notes { rests_until: integer, colonies: integer, no_site_until: table<string, integer> }

---@param town Town
---@param strategy Strategy
---@return tm.Move?
local function trade(town, strategy)
  local post = world:get(town.settlement, "TradePost")
  for slot, offer in ipairs(strategy.offers) do
    if slot <= post.slots and post.prices[offer.good] and not post.offers[slot] then
      local args = { settlement = town.settlement, slot = slot }
      args.good, args.direction, args.threshold = offer.good, offer.direction, offer.threshold
      return { command = "set_trade", args = args }
    end
  end
end

---@param name string
---@param strategy Strategy
return function(name, strategy)
  tm.engine(name, {
    -- A move serves one settlement, so a larger map takes more of them.
    interval = math.max(1, math.floor(TICKS_BETWEEN_MOVES / math.max(1, tm.settings.scale))),
    think = function(seat, memory)
      local faction = chart.faction(seat)
      local all = world:get(faction, "Seat").settlements
      memory.turn = (memory.turn or 0) % #all + 1
      memory.notes = memory.notes or {}
      local settlement = all[memory.turn]
      local notes = memory.notes[settlement] or { rests_until = 0, colonies = 0, no_site_until = {} }
      memory.notes[settlement] = notes
      if world:tick() < notes.rests_until then
        return nil
      end
      local town = {
        seat = seat,
        faction = faction,
        settlement = settlement,
        harbour = settlements.harbour(settlement),
        island = world:get(world:get(settlement, "Settlement").island, "Island"),
        notes = notes,
      }
      local move = trade(town, strategy) or seafaring(town, strategy) or construction(town, strategy)
      if not move then
        notes.rests_until = world:tick() + tm.ticks(SECONDS_OF_REST)
      end
      return move
    end,
  })
end

-- The players, and the meeples that they put on the map.
local tm = require "tidemill"
local shape = require "tiles.shape"
local world = tm.world

tm.component("Player", {
  doc = "One seat's score and supply.",
  config = { meeples = tm.int { min = 0, doc = "How many meeples a player owns." } },
  state = {
    seat = tm.int(),
    free = tm.int { min = 0, doc = "Meeples that are not on the map." },
    score = tm.int(),
    endgame = tm.int { doc = "The part of the score that the final scoring gave." },
    points = tm.map(tm.text(), tm.int(), { doc = "The score by terrain." }),
  },
  ---@param self Player
  init = function(self)
    self.free = self.meeples
  end,
})

tm.component("Meeple", {
  doc = "A player's claim on the feature that holds one zone of a tile.",
  state = { seat = tm.int(), tile = tm.entity(), zone = tm.enum(shape.ZONES) },
})

local players = {}

---@param seat integer
---@return Player
function players.at(seat)
  for _, player in world:query("Player") do
    if player.seat == seat then
      return player
    end
  end
  error(("no player has seat %s"):format(seat))
end

---@param seat integer
---@param tile tm.Entity
---@param zone string
function players.place_meeple(seat, tile, zone)
  local player = players.at(seat)
  player.free = player.free - 1
  local meeple = world:spawn("meeple", { Meeple = { seat = seat, tile = tile, zone = zone } })
  world:get(tile, "Tile").meeple = meeple
end

---@param e tm.Entity
function players.return_meeple(e)
  local meeple = world:get(e, "Meeple")
  local player = players.at(meeple.seat)
  player.free = player.free + 1
  world:get(meeple.tile, "Tile").meeple = nil
  world:despawn(e)
end

return players

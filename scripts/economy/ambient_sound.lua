local tm = require "tidemill"
local owned = require "economy.owned"
local world = tm.world

local SHORTEST_PAUSE, LONGEST_PAUSE = 20, 35

---@class Sound
---@field entity tm.Entity
---@field files string[]
---@field x number
---@field y number
---@field pause number? Seconds of wall-clock time between repeats; absent for a sound that plays once.

---@class AmbientSound: tm.View
local AmbientSound = {}

---What a front end should be playing for this entity now. Asking changes nothing.
---@return Sound?
function AmbientSound:sound()
  local e = self.entity
  local position, collector = world:get(e, "Position"), world:get(e, "Collector")
  if not position or #self.soundfiles == 0 or collector and collector.phase ~= "working" then
    return nil
  end
  local sound = { entity = e, files = { self.soundfiles[1] }, x = position.x, y = position.y }
  if not collector then
    for i = 2, #self.soundfiles do
      sound.files[i] = self.soundfiles[i]
    end
    -- From the id and not from the dice, which would change the game.
    sound.pause = SHORTEST_PAUSE + e * 7 % (LONGEST_PAUSE - SHORTEST_PAUSE + 1)
  end
  return sound
end

tm.component("AmbientSound", {
  doc = "Offers a front end sounds to play at its position. It has no state, and never changes the game.",
  config = { soundfiles = tm.list(tm.text(), { doc = "The files to play." }) },
  methods = AmbientSound,
})

local ambient_sound = {}

---The sounds of a faction's entities around a listener, nearest first.
---@param faction tm.Entity
---@param x number
---@param y number
---@param radius number
---@return Sound[]
function ambient_sound.heard_by(faction, x, y, radius)
  local sounds = {}
  for _, e in ipairs(world:within(x, y, radius, "AmbientSound")) do
    if owned.like(e).faction == faction then
      sounds[#sounds + 1] = world:get(e, "AmbientSound"):sound()
    end
  end
  return sounds
end

return ambient_sound

local tm = require "tidemill"
local board = require "tiles.board"
local feature = require "tiles.feature"
local shape = require "tiles.shape"
local world = tm.world

tm.invariant("every meeple is free or on a tile", function()
  local placed = {}
  for e, meeple in world:query("Meeple") do
    if world:get(meeple.tile, "Tile").meeple ~= e then
      return false, ("a meeple of player %d is not on its tile"):format(meeple.seat)
    end
    placed[meeple.seat] = (placed[meeple.seat] or 0) + 1
  end
  for _, player in world:query("Player") do
    local found = player.free + (placed[player.seat] or 0)
    if found ~= player.meeples then
      return false, ("player %d has %d meeples, not %d"):format(player.seat, found, player.meeples)
    end
  end
  return true
end)

tm.invariant("every tile is on the map, in hand, in the stack or discarded", function()
  local turn = world:resource("Turn")
  local found = world:count("Tile") + (turn.drawn and 1 or 0) + #turn.stack + turn.discarded
  return found == turn.total, ("%d of %d tiles are accounted for"):format(found, turn.total)
end)

-- Of two tiles that touch, one looks at the other.
local EAST_AND_SOUTH = { shape.SIDES[2], shape.SIDES[3] }

tm.invariant("touching sides match", function()
  for tile, _, at in world:query("Tile", "Position") do
    for _, side in ipairs(EAST_AND_SOUTH) do
      local other, facing = board.tile_at(at.x + side.dx, at.y + side.dy), shape.SIDES[side.opposite].zone
      if other and board.shape(tile).terrain[side.zone] ~= board.shape(other).terrain[facing] then
        return false, ("the %s side of the tile at %d, %d does not"):format(side.name, at.x, at.y)
      end
    end
  end
  return true
end)

tm.invariant("no meeple stays on a closed feature", function()
  -- While a meeple is being chosen, what the new tile closed has not been scored yet.
  for _, found in ipairs(world:phase() == "manning" and {} or feature.claimed()) do
    if found.closed then
      return false, ("a closed %s still holds one"):format(found.terrain)
    end
  end
  return true
end)

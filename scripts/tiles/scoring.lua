-- Pays out features as they close, and all the rest when the game ends.
local tm = require "tidemill"
local board = require "tiles.board"
local feature = require "tiles.feature"
local players = require "tiles.players"
local world = tm.world

local scoring = {}

local function pay(found)
  local points = feature.points(found)
  for _, seat in ipairs(feature.owners(found)) do
    local player = players.at(seat)
    player.score = player.score + points
    player.points[found.terrain] = (player.points[found.terrain] or 0) + points
    player.endgame = player.endgame + (found.closed and 0 or points)
    tm.log("scored", { seat = seat, terrain = found.terrain, points = points, closed = found.closed })
  end
end

local function pay_if_closed(tile, segment)
  -- Most segments end in the open on their own tile or hold no meeple, and need no full tracing.
  local may_pay = not board.has_loose_end(tile, segment) and feature.holder(tile, segment)
  local found = may_pay and feature.trace(tile, segment)
  if found and found.closed then
    pay(found)
    for _, meeple in ipairs(found.meeples) do
      players.return_meeple(meeple)
    end
  end
end

---Scores what a new tile has closed: its roads and cities, and the monasteries on and around it.
---@param tile tm.Entity
function scoring.after(tile)
  for _, segment in ipairs(board.shape(tile).segments) do
    if segment.terrain == "road" or segment.terrain == "city" then
      pay_if_closed(tile, segment)
    end
  end
  -- Each tile of a full block has two neighbours in it.
  if board.count_neighbours(tile) < 2 then
    return
  end
  for _, near in ipairs(board.block_around(tile)) do
    local turned = world:get(near, "Tile").meeple and board.shape(near)
    if turned and turned.terrain.C == "monastery" then
      pay_if_closed(near, turned.segment_at.C)
    end
  end
end

---Scores the open features and the fields, and ends the game. The meeples stay, to be looked at.
---@param reason string
function scoring.finish(reason)
  for _, found in ipairs(feature.claimed()) do
    pay(found)
  end
  local scores, winners = {}, {}
  for seat = 1, world:seats() do
    local player = players.at(seat)
    scores[seat] = player.score
    for _, terrain in ipairs { "road", "city", "monastery", "field" } do
      tm.metric(terrain .. " points", player.points[terrain] or 0, seat)
    end
  end
  local best = math.max(table.unpack(scores))
  for seat, score in ipairs(scores) do
    if score == best then
      table.insert(winners, seat)
    end
  end
  world:set_phase("game_over")
  world:finish { winners = winners, scores = scores, reason = reason }
end

return scoring

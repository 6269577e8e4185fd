-- The engine `greedy`: tries every way to play this turn, and takes the one that leaves it furthest ahead.
local tm = require "tidemill"
local feature = require "tiles.feature"
local world = tm.world

-- What keeping the first, second, ... free meeple is worth in points, while many tiles remain.
local RESERVE_WORTH = { 5, 3.5, 2.5, 2, 1.5, 1, 1 }
local RESERVE_FADES_FROM = 30
-- An open city doubles if it closes, which about half of them do.
local OPEN_CITY_FACTOR = 1.5

---Each seat's score if the game ended now, plus what it can still hope for.
local function prospects(tiles_left)
  local hope, totals = math.min(tiles_left / RESERVE_FADES_FROM, 1), {}
  for _, player in world:query("Player") do
    totals[player.seat] = player.score
    for i = 1, math.min(player.free, #RESERVE_WORTH) do
      totals[player.seat] = totals[player.seat] + hope * RESERVE_WORTH[i]
    end
  end
  for _, found in ipairs(world:result() and {} or feature.claimed()) do
    local points = feature.points(found)
    if found.terrain == "city" then
      points = points * (1 + hope * (OPEN_CITY_FACTOR - 1))
    end
    for _, seat in ipairs(feature.owners(found)) do
      totals[seat] = totals[seat] + points
    end
  end
  return totals
end

local function lead(search)
  local totals = prospects(search.tiles_left)
  local own = table.remove(totals, search.seat)
  return own - math.max(table.unpack(totals))
end

local best_move

---Plays a move and the best end to its turn. Only for use inside `world:try`.
local function lead_after(search, move)
  assert(world:command(search.seat, move.command, move.args))
  if world:phase() == "manning" then
    return select(2, best_move(search))
  end
  search.nodes = search.nodes + 1
  return lead(search)
end

function best_move(search)
  local moves, best, best_lead = world:moves(search.seat), nil, -math.huge
  -- Starting anywhere lets the seed decide between equal moves.
  local offset = math.floor(math.random() * #moves)
  for i = 1, #moves do
    local move = moves[(i + offset) % #moves + 1]
    local outcome = world:try(lead_after, search, move)
    if outcome > best_lead then
      best, best_lead = move, outcome
    end
    if search.budget:exhausted(search.nodes) then
      break
    end
  end
  return best, best_lead
end

tm.engine("greedy", {
  think = function(seat, _, budget)
    local search = { seat = seat, budget = budget, nodes = 0, tiles_left = #world:resource("Turn").stack }
    local move = best_move(search)
    budget:report(1, search.nodes)
    return move
  end,
})

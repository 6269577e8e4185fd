local tm = require "tidemill"
local census = require "islands.census"
local summary = require "islands.summary"
local world = tm.world

local MAX_MINUTES = 1e9

---@param reason string
local function finish(reason)
  local scores, winners, best = {}, {}, -math.huge
  for seat, has in ipairs(census.take()) do
    scores[seat], best = has.score, math.max(best, has.score)
    tm.metric("buildings", has.buildings, seat)
    tm.metric("people", has.people, seat)
    tm.metric("sales", has.sales, seat)
  end
  for seat, score in ipairs(scores) do
    if score == best then
      table.insert(winners, seat)
    end
  end
  world:finish { winners = winners, scores = scores, reason = reason }
end

tm.game {
  seats = { min = 2, max = 4 },
  text = summary,
  aborted = function()
    finish("stopped early")
  end,
}

tm.setup(function()
  local minutes = tm.settings.minutes
  if minutes <= 0 or minutes > MAX_MINUTES then
    error(("setting minutes: it must be above 0 and at most %d, not %s"):format(MAX_MINUTES, minutes), 0)
  end
  world:after(math.max(1, tm.ticks(minutes * 60)), nil, "time_is_up")
end)

tm.on("time_is_up", function()
  finish("time is up")
end)

local tm = require "tidemill"
local census = require "islands.census"
local summary = require "islands.summary"
local world = tm.world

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
  world:after(math.max(1, tm.ticks(tm.settings.minutes * 60)), nil, "time_is_up")
end)

tm.on("time_is_up", function()
  finish("time is up")
end)

-- Counters count ticks. The setting `fault` plants one mistake, in the worlds whose luck is below `odds`.
local tm = require "tidemill"
local world, settings = tm.world, tm.settings

local cache, kept = tm.scratch(), 0
cache.nested = { games = 0 }

tm.component("Counter", { state = { ticks = 0, games = 0 } })
tm.component("Idle", { on = { wake = function() end } })
tm.resource("Luck", { state = { roll = 0 } })

local function strikes(fault, tick)
  return settings.fault == fault and world:tick() >= tick and world:resource("Luck").roll < settings.odds
end

tm.setup(function()
  world:resource("Luck").roll = math.random()
  assert(not strikes("setup", 0), "the setup gave up")
  cache.nested.games = cache.nested.games + 1
  cache.map = "drawn"
  world:spawn("counter", { Counter = { games = cache.nested.games } })
end)

tm.system("count", {
  query = { "Counter" },
  each = function(counter)
    counter.ticks = counter.ticks + settings.pace
    tm.metric("ticks", counter.ticks)
    world:try(function()
      tm.metric("imagined", 1)
    end)
  end,
})

tm.system("meddle", {
  query = { "Counter" },
  each = function(counter)
    if strikes("error", 30) then
      error(("luck ran out at %f"):format(math.random()))
    elseif strikes("invariant", 37) or strikes("flicker", 37) and world:tick() == 37 then
      counter.ticks = counter.ticks + 1
    elseif strikes("flicker", 38) then
      counter.ticks = world:tick()
    elseif strikes("local", 12) then
      kept = kept + 1
    elseif strikes("scratch", 70) then
      counter.games = cache.map and 1 or 2
    elseif strikes("forgetful", 70) then
      counter.games = #cache.map
    end
    while strikes("loop", 20) do
      counter.games = 0
    end
  end,
})

tm.system("doze", { query = { "Idle" }, each = function() end })
tm.system("notice", { query = { "Counter" }, changed = { "Counter" }, each = function() end })
tm.system("ignore", { query = { "Counter" }, changed = { "Idle" }, each = function() end })
tm.command("rest", { apply = function() end })

tm.invariant("counters keep time", function()
  for _, counter in world:query "Counter" do
    if counter.ticks ~= world:tick() * settings.pace then
      return false, "one has counted " .. counter.ticks
    end
  end
  return true
end)

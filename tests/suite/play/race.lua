-- In real time: seats claim numbered plots, and a log shows what ran when.
local tm = require "tidemill"
local world = tm.world

tm.resource("Land", { state = { owners = tm.list(tm.int()), log = tm.list(tm.text()), note = tm.any() } })

local function land()
  return world:resource "Land"
end

local function log(what)
  table.insert(land().log, what .. world:tick())
end

tm.game {
  seats = { min = 2, max = 2 },
  aborted = function()
    world:finish { winners = { land().owners[1] }, scores = { #land().owners, 0 }, reason = "first claim" }
  end,
}

tm.setup(function()
  world:after(2, nil, "bell")
end)

tm.on("bell", function()
  log "timer"
end)

tm.on("claimed", function()
  log "event"
end)

tm.system("sun", {
  interval = 2,
  pre = function()
    log "system"
  end,
})

tm.command("claim", {
  args = { plot = tm.int(), note = tm.optional(tm.any()) },
  check = function(_, args)
    return args.plot == #land().owners + 1, "that plot is not the next"
  end,
  apply = function(seat, args)
    assert(args.note ~= "boom", "the plot blew up")
    table.insert(land().owners, seat)
    land().note = args.note
    log "command"
    world:emit "claimed"
  end,
})

tm.engine("settler", {
  interval = 5,
  think = function()
    local note =
      { [2] = -0.0, far = math.huge, raw = "\255", tenth = math.random() / 10, { ["$"] = tm.null } }
    return { command = "claim", args = { plot = #land().owners + 1, note = note } }
  end,
})

tm.engine("squatter", {
  interval = 7,
  think = function()
    return { command = "claim", args = { plot = 1 } }
  end,
})

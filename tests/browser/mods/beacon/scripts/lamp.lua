local tm = require "tidemill"
local world = tm.world

tm.component("Lamp", { config = { gain = 1, shade = "red" }, state = { heat = 0 } })

tm.system("warm", {
  query = { "Lamp" },
  each = function(lamp)
    lamp.heat = lamp.heat + lamp.gain
  end,
})

tm.command("shout", {
  check = function()
    return false, tm.settings.motto
  end,
})

tm.view(function(draw)
  for _, lamp in world:query("Lamp") do
    draw.note { text = "Heat " .. lamp.heat }
  end
  draw.heading { text = tm.settings.motto }
  draw.button { text = "Shout", click = { command = "shout" } }
  draw.sound { id = world:tick(), notes = { 440 } }
end)

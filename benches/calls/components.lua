local tm = require "tidemill"

for n = 0, tm.settings.components - 1 do
  tm.component(
    "C" .. n,
    { config = { rate = 1 }, state = { level = 0, label = "", log = tm.list(tm.int()) } }
  )
  tm.system("s" .. n, {
    query = { "C" .. n },
    each = function(part)
      part.level = part.level + part.rate
    end,
  })
end

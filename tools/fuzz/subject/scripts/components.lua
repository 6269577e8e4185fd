local tm = require "tidemill"

tm.property("tag", tm.any())
tm.component("Bag", {
  config = { size = tm.int { min = 0 }, items = tm.map(tm.key(), tm.int()) },
  state = {
    words = tm.list(tm.text()),
    spot = tm.record { x = 0, y = tm.optional(tm.number()) },
    mood = tm.enum { "calm", "wild" },
    kind = tm.template(),
    friend = tm.entity(),
    on = true,
    extra = tm.any(),
  },
})
tm.component("Named", { state = { name = "" } })
tm.component("Ship", { extends = "Named", requires = { "Bag" } })
tm.component("Box", {
  input = { side = 1 },
  config = { area = 0 },
  construct = function(data)
    return { area = data.side ^ 2 }
  end,
})
tm.resource("Town", { state = { words = tm.list(tm.text()), x = 0 } })
tm.command("poke", { args = { x = tm.int { default = 0 } } })

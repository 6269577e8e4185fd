local tm = require "tidemill"

tm.component("Beast", {
  config = { size = tm.number { default = 2, min = 1, max = 9, doc = "Not <b>bold</b> |\n`<i>`." } },
  state = {
    mood = tm.enum { "calm", "wild" },
    meals = tm.list(tm.record { food = tm.text { required = true }, grams = tm.int() }),
    likes = tm.map(tm.enum { "hay", "meat" }, tm.bool()),
    rival = tm.optional(tm.template()),
  },
  methods = {
    ---Gives it food.
    ---@param self Beast
    ---@param amount number
    feed = function(self, amount)
      self.mood = amount > self.size and "calm" or "wild"
    end,
  },
})

tm.component("Wolf", { extends = "Beast", state = { pack = tm.list(tm.entity()) } })

---@class Cage: tm.View
---@field bars integer
local Cage = {}

function Cage:open()
  self.bars = 0
end

tm.component("Cage", { state = { bars = tm.int() }, methods = Cage })
tm.property("habitat", tm.text())
tm.system("roam", { query = "Beast", interval = 4 })
tm.command("pet", { args = { who = tm.entity() } })

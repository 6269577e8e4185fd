-- The components that the tests of space filter by.

local tm = require "tidemill"

-- `altitude` sorts before `x`, so the coordinates lie in other cells than they do in `Position`.
tm.component("Flying", { extends = "Position", state = { altitude = 0 } })
tm.component("Tree", {})
tm.component("Oak", { extends = "Tree" })
tm.component("Rare", {})

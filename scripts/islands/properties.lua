local tm = require "tidemill"

tm.property(
  "site",
  tm.enum({ "land", "coast", "deposit", "new_island" }, { doc = "Where players may build it, if they may." })
)
tm.property("built_on", tm.template { doc = "The deposit that it replaces, for the site `deposit`." })
tm.property("radius", tm.number { min = 0, max = 40, doc = "How far its collectors go." })

local tm = require "tidemill"

tm.property("name", tm.any { doc = "What players call it: text, or a map from tier to text." })
tm.property("baseclass", tm.text { doc = "A label that groups templates for front ends and tools." })
tm.property("size_x", tm.int { min = 1, doc = "Its width in cells; 1 if left out." })
tm.property("size_y", tm.int { min = 1, doc = "Its height in cells; 1 if left out." })
tm.property("inhabitants_max", tm.int { min = 0, doc = "How many people it has room for." })
tm.property(
  "buildingcosts",
  tm.map(tm.key(), tm.int { min = 0 }, { doc = "The goods that building it takes." })
)

local tm = require "tidemill"
local kinds = require "tiles.kinds"

local function segments(kind, rotation)
  local list = {}
  for i, segment in ipairs(kinds.shape(kind, rotation).segments) do
    list[i] = segment.terrain .. " " .. table.concat(segment.zones, " ")
  end
  return list
end

tm.test("the set has 24 kinds, 72 tiles and 10 emblems", function(t)
  local tiles, emblems = 0, 0
  for _, kind in ipairs(kinds.all()) do
    local template = tm.templates[kind]
    tiles, emblems = tiles + template.count, emblems + (template.emblem and template.count or 0)
  end
  t.equal({ #kinds.all(), tiles, emblems }, { 24, 72, 10 })
end)

tm.test("a strip of field runs between a wall and a road", function(t)
  t.equal(segments("D", 0), { "road C E W", "city N", "field S SE SW", "field NE NW" })
  t.equal(segments("P", 0), { "road C S W", "city N E NE", "field SE NW", "field SW" })
end)

tm.test("a city through the centre parts the fields", function(t)
  t.equal(segments("G", 0), { "city C E W", "field N NE NW", "field S SE SW" })
end)

tm.test("a quarter turn goes clockwise", function(t)
  t.equal(segments("D", 1), { "road C N S", "city E", "field W SW NW", "field NE SE" })
end)

tm.test("rotations that look alike are listed once", function(t)
  t.equal(
    { #kinds.distinct_shapes("B"), #kinds.distinct_shapes("U"), #kinds.distinct_shapes("V") },
    { 1, 2, 4 }
  )
end)

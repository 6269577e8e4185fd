-- Describes a kind of tile in the terms of the corpus.
local tm = require "tidemill"
local kinds = require "tiles.kinds"
local shape = require "tiles.shape"

-- By side, the half of it that lies against each corner of the tile beyond.
local HALVES = {
  { SW = "NNW", SE = "NNE" },
  { NW = "ENE", SW = "ESE" },
  { NE = "SSE", NW = "SSW" },
  { SE = "WSW", NE = "WNW" },
}

return function(kind)
  local segments = {}
  for i, segment in ipairs(kinds.shape(kind, 0).segments) do
    local edges, halves, cities = {}, {}, {}
    for _, exit in ipairs(segment.exits) do
      if segment.terrain == "field" then
        halves[#halves + 1] = HALVES[exit.side][exit.zone]
      else
        edges[#edges + 1] = shape.SIDES[exit.side].zone
      end
    end
    for j, city in ipairs(segment.cities) do
      cities[j] = city.zones
    end
    segments[i] = {
      type = segment.terrain,
      zones = segment.zones,
      edges = edges,
      halves = halves,
      cities = cities,
      spots = { segment.spot },
    }
  end
  return {
    kind = kind,
    count = tm.templates[kind].count,
    emblem = tm.templates[kind].emblem == true,
    distinct_rotations = #kinds.distinct_shapes(kind),
    segments = segments,
  }
end

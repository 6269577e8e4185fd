-- The kinds of tile: every template that has `zones`.
local tm = require "tidemill"
local shape = require "tiles.shape"

local function zone(...)
  return tm.enum { "field", "city", "road", ... }
end

tm.property("count", tm.int { min = 0, doc = "How many tiles of this kind the game has." })
tm.property("emblem", tm.bool { doc = "Whether the tile's city bears an emblem." })
tm.property(
  "zones",
  tm.record({
    N = zone(),
    E = zone(),
    S = zone(),
    W = zone(),
    NE = zone("none"),
    SE = zone("none"),
    SW = zone("none"),
    NW = zone("none"),
    C = zone("none", "monastery"),
  }, { doc = "A tile's terrain on each side, in each corner and in the centre. `none` only separates." })
)

local kinds = {}

---@type table<string|integer, { turned: tiles.Shape[], distinct: tiles.Shape[] }>
local derived = {}

---@param id string|integer
---@return boolean
function kinds.exists(id)
  local template = tm.templates[id]
  return template ~= nil and template.zones ~= nil and not template.abstract
end

---@return (string|integer)[]
function kinds.all()
  local ids = {}
  for id in pairs(tm.templates) do
    if kinds.exists(id) then
      ids[#ids + 1] = id
    end
  end
  return ids
end

---@param kind string|integer
local function derive(kind)
  local template, turned, distinct = tm.templates[kind], {}, {}
  for rotation = 0, 3 do
    turned[rotation + 1] = shape.derive(template.zones, template.emblem == true, rotation)
    -- Once a turn gives the first shape again, so do the turns after it.
    if #distinct == rotation and (rotation == 0 or not shape.alike(turned[1], turned[rotation + 1])) then
      distinct[rotation + 1] = turned[rotation + 1]
    end
  end
  derived[kind] = { turned = turned, distinct = distinct }
end

tm.ready(function()
  for _, kind in ipairs(kinds.all()) do
    derive(kind)
  end
end)

---@param kind string|integer
---@param rotation integer
---@return tiles.Shape
function kinds.shape(kind, rotation)
  return derived[kind].turned[rotation + 1]
end

---The rotations of a kind that differ from each other.
---@param kind string|integer
---@return tiles.Shape[]
function kinds.distinct_shapes(kind)
  return derived[kind].distinct
end

return kinds

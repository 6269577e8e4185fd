-- Turns the settings into the stack of tiles.
local tm = require "tidemill"
local kinds = require "tiles.kinds"

local stack = {}

local MAX_TILES = 10000
local WORD = "[^%s,]+"
local UTF8_CHARACTER = ".[\128-\191]*"

local function refuse(setting, problem, ...)
  error(("setting %s: %s"):format(setting, problem:format(...)), 0)
end

---@return tm.Key?
local function find_kind(name)
  local number = tonumber(name)
  return (kinds.exists(name) and name) or (number and kinds.exists(number) and number) or nil
end

---@return tm.Key
local function kind_named(setting, name)
  local kind = find_kind(name)
  if not kind then
    refuse(setting, "'%s' is not a kind of tile; the kinds are %s", name, table.concat(kinds.all(), " "))
  end
  return kind --[[@as tm.Key]]
end

local function listed(deck)
  local tiles = {}
  for word in deck:gmatch(WORD) do
    -- Kinds of one letter need nothing between them.
    for name in word:gmatch(find_kind(word) and ".+" or UTF8_CHARACTER) do
      tiles[#tiles + 1] = kind_named("deck", name)
    end
  end
  if #tiles > MAX_TILES then
    refuse("deck", "%d tiles are too many; the most is %d", #tiles, MAX_TILES)
  end
  return tiles
end

local function counted(counts, start)
  local changed, tiles = {}, {}
  for word in counts:gmatch(WORD) do
    local name, count = word:match("^([^=]+)=(%d+)$")
    if not name then
      refuse("counts", "'%s' is not a kind and its count, as in A=4", word)
    end
    changed[kind_named("counts", name)] = tonumber(count)
  end
  for _, kind in ipairs(kinds.all()) do
    local count = (changed[kind] or tm.templates[kind].count or 0) - (kind == start and 1 or 0)
    if #tiles + count > MAX_TILES then
      refuse("counts", "that makes too many tiles; the most is %d", MAX_TILES)
    end
    for _ = 1, count do
      tiles[#tiles + 1] = kind
    end
  end
  return tiles
end

---@param settings { start: string, deck: string, counts: string }
---@return string|integer start
---@return (string|integer)[] tiles all but the start tile
---@return boolean shuffled
function stack.build(settings)
  local start = kind_named("start", settings.start)
  if not settings.deck:find(WORD) then
    return start, counted(settings.counts, start), true
  elseif settings.counts:find(WORD) then
    refuse("counts", "it has no effect when `deck` lists the whole stack; give only one of them")
  end
  return start, listed(settings.deck), false
end

return stack

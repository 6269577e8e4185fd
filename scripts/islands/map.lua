-- An archipelago is three tiles by two: home islands in its corners, and two free ones between them.
local tm = require "tidemill"
local chart = require "islands.chart"
local ground = require "islands.ground"
local lots = require "islands.lots"
local places = require "economy.places"
local settlements = require "islands.settlement"
local world = tm.world

local TILE = chart.TILE
local COLUMNS, ROWS = 3, 2
local HOME_TILES = { { 0, 0 }, { 2, 1 }, { 2, 0 }, { 0, 1 } }
local FREE_TILES = { { 1, 0 }, { 1, 1 } }
local HOME_DEPOSITS = { "clay_deposit", "clay_deposit", "iron_deposit" }
local FREE_DEPOSITS = { "clay_deposit", "iron_deposit", "iron_deposit" }
local RADIUS = 27
local SHOALS = 30
local TREES_IN_WOODS, TREES_ELSEWHERE = 0.72, 0.14
local MAX_SCALE = 100
local TURN = 2 * math.pi

---@return fun(angle: number): number distance From the centre to the shore.
local function draw_shore()
  local a, b, c = math.random() * TURN, math.random() * TURN, math.random() * TURN
  return function(angle)
    return RADIUS + 1.5 * math.sin(2 * angle + a) + 1.5 * math.sin(3 * angle + b) + math.sin(5 * angle + c)
  end
end

---@param x integer
---@param y integer
---@param shore fun(angle: number): number
local function raise_land(x, y, shore)
  local a, b = math.random() * TURN, math.random() * TURN
  for dy = -TILE / 2, TILE / 2 - 1 do
    for dx = -TILE / 2, TILE / 2 - 1 do
      if math.sqrt(dx * dx + dy * dy) <= shore(math.atan2(dy, dx)) then
        ground.lay_grass(x + dx, y + dy)
        local in_woods = math.sin(dx / 4 + a) + math.sin(dy / 5 + b) > 0
        if math.random() < (in_woods and TREES_IN_WOODS or TREES_ELSEWHERE) then
          world:spawn("tree", { Position = { x = x + dx, y = y + dy } })
        end
      end
    end
  end
end

---@param island Island
---@param angle number
---@param distance number
---@return integer x
---@return integer y
local function towards(island, angle, distance)
  return math.floor(island.x + distance * math.cos(angle) + 0.5),
    math.floor(island.y + distance * math.sin(angle) + 0.5)
end

---@param column integer
---@param row integer
---@param deposits string[]
---@return Island
local function add_island(column, row, deposits)
  local shore = draw_shore()
  local e = world:spawn(nil, { Island = { x = (column + 0.5) * TILE, y = (row + 0.5) * TILE } })
  local island = world:get(e, "Island")
  world:resource("Chart").islands[chart.tile(island.x, island.y)] = e
  raise_land(island.x, island.y, shore)
  for _, deposit in ipairs(deposits) do
    local x, y = lots.near(island, towards(island, math.random() * TURN, math.random(6, 16)))
    world:spawn(deposit, { Position = { x = x, y = y } })
  end
  for i = 1, SHOALS do
    local angle = (i + math.random() / 2) / SHOALS * TURN
    local x, y = towards(island, angle, shore(angle) + 3)
    world:spawn("shoal", { Position = { x = x, y = y } })
  end
  return island
end

---@param faction tm.Entity
---@param island Island
local function settle(faction, island)
  local x, y = lots.for_harbour(island, towards(island, math.random() * TURN, RADIUS))
  island.is_home = true
  local settlement = settlements.found(faction, "harbour", assert(x), assert(y))
  world:get(faction, "Faction"):earn(world:get(settlement, "Settlement").starting_gold)
  places.spawn_beside(settlements.harbour(settlement), "cog")
end

---@param column integer Of its first tile.
---@param row integer
local function add_archipelago(column, row)
  for seat, faction in ipairs(world:resource("Seats").factions) do
    settle(faction, add_island(column + HOME_TILES[seat][1], row + HOME_TILES[seat][2], HOME_DEPOSITS))
  end
  for _, tile in ipairs(FREE_TILES) do
    add_island(column + tile[1], row + tile[2], FREE_DEPOSITS)
  end
  -- Where four tiles meet there is always open sea.
  world:spawn("free_trader", { Position = { x = (column + 1) * TILE, y = (row + 1) * TILE } })
  world:emit("pirate_comes", { x = (column + 2) * TILE, y = (row + 1) * TILE })
end

tm.setup(function()
  local scale, seats, size = tm.settings.scale, world:resource("Seats"), world:resource("Chart")
  if scale < 1 or scale > MAX_SCALE or scale % 1 ~= 0 then
    error(("setting scale: it must be a whole number from 1 to %d, not %s"):format(MAX_SCALE, scale), 0)
  end
  for seat = 1, world:seats() do
    seats.factions[seat] = world:spawn("player", { Seat = { seat = seat } })
  end
  seats.pirates = world:spawn("pirates")
  local across = math.floor(math.sqrt(scale))
  size.width, size.height = across * COLUMNS * TILE, math.ceil(scale / across) * ROWS * TILE
  ground.flood(size.width, size.height)
  for i = 0, scale - 1 do
    add_archipelago(i % across * COLUMNS, math.floor(i / across) * ROWS)
  end
end)

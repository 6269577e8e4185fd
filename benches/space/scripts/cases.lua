local tm = require "tidemill"
local world, random, huge = tm.world, math.random, math.huge
local CASE, SIZE, QUESTIONS = tm.settings.case, tm.settings.size, tm.settings.questions

-- One entity to a unit of area.
local SIDE = math.sqrt(SIZE)

tm.component("Rare", {})
tm.component("Velocity", { state = { x = 0, y = 0 } })

---@return number
local function coordinate()
  if CASE == "nearest_clustered" then
    return random(4) * 1e9 + random()
  end
  return CASE == "nearest_stacked" and 0 or random() * SIDE
end

local function scatter()
  for count = 1, SIZE do
    world:spawn(nil, {
      Position = { x = coordinate(), y = coordinate() },
      Velocity = { x = (random() - 0.5) / 5, y = (random() - 0.5) / 5 },
      Rare = count <= 10 or nil,
    })
  end
end

---Open land with a tenth of its cells blocked, a wall near the east edge, and a pen in the north-west.
local function survey()
  world:add_grid("land", SIZE, SIZE, 1)
  for _ = 1, SIZE * SIZE / 10 do
    world:set_cost("land", random(SIZE), random(SIZE), 0)
  end
  world:set_cost("land", SIZE * 0.75, 0, 0, 1, SIZE)
  world:set_cost("land", 0, 0, 0, 6, 6)
  world:set_cost("land", 0, 0, 1, 5, 5)
end

---@param x number
---@param y number
local function walk_to(x, y)
  world:path("land", 20 + random(8), 20 + random(8), x, y, { adjacent = true })
end

local QUESTION = {
  nearest_rare = function()
    world:nearest(coordinate(), coordinate(), huge, "Rare")
  end,
  within = function()
    world:within(coordinate(), coordinate(), 2)
  end,
  path_short = function()
    walk_to(40, 45)
  end,
  path_across = function()
    walk_to(SIZE * 0.7, SIZE * 0.9)
  end,
  path_walled_in = function()
    walk_to(2, 2)
  end,
  path_other_half = function()
    walk_to(SIZE - 5, SIZE / 2)
  end,
}

local function nearest()
  world:nearest(coordinate(), coordinate(), huge)
end

local function glide(position, velocity)
  position.x, position.y = position.x + velocity.x, position.y + velocity.y
end

local function teleport(position)
  position.x, position.y = coordinate(), coordinate()
end

local MOVE = { move_unasked = glide, move = glide, teleport = teleport }

tm.setup(CASE:find "^path" and survey or scatter)

if MOVE[CASE] then
  tm.system("move", {
    query = { "Position", "Velocity" },
    each = MOVE[CASE],
    post = CASE ~= "move_unasked" and nearest or nil,
  })
else
  local ask = QUESTION[CASE] or nearest
  tm.system("ask", {
    pre = function()
      for _ = 1, QUESTIONS do
        ask()
      end
    end,
  })
end

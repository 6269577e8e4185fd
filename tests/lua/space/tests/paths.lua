local tm = require "tidemill"
local world, random, huge = tm.world, math.random, math.huge

tm.test("a path lists the cells after the start, and pays for each that it enters", function(t)
  world:add_grid("land", 4, 3, 2)
  t.equal({ world:path("land", 0, 0, 2, 0) }, { { 1, 0, 2, 0 }, 4 })
  t.equal({ world:path("land", 0.9, 0.9, 1.5, 1) }, { { 1, 1 }, 2 * math.sqrt(2) })
  t.equal({ world:path("land", 1, 1, 1, 1) }, { {}, 0 })
  t.equal(world:path("land", 0, 0, 2, 0, { max_cost = 3.9 }), nil)
  t.equal(world:path("land", -1, 0, 2, 0), nil)
  t.equal(world:path("land", 0, 0, huge, -huge), nil)
  world:set_cost("land", 1, 0, 0)
  t.equal({ world:path("land", 0, 0, 1, 1) }, { { 0, 1, 1, 1 }, 4 })
end)

tm.test("edits are clipped to the grid, and try undoes them", function(t)
  world:add_grid("land", 3, 3)
  world:set_cost("land", -1e12, 2, 7, 2e12, 50)
  world:try(function()
    world:set_cost("land", 1, 1, 0, 2, 2)
    world:add_grid("sea", 1, 1, 9)
    world:set_cost("sea", 0, 0, 3)
    t.equal({ world:cost("land", 2, 2), world:cost("sea", 0, 0) }, { 0, 3 })
  end)
  t.equal({ world:cost("land", 1, 1), world:cost("land", 2, 2), world:cost("land", 3, 2) }, { 1, 7, 0 })
  t.fails(function()
    world:cost("sea", 0, 0)
  end, "unknown grid `sea`")
end)

tm.test("mistaken arguments are named", function(t)
  world:add_grid("land", 3, 3)
  for text, call in pairs {
    ["already a grid `land`"] = { "add_grid", "land", 1, 1 },
    ["the limit is 16777216 cells"] = { "add_grid", "vast", 2 ^ 40, 2 ^ 40 },
    ["the width must be a whole number"] = { "add_grid", "thin", 0, 1 },
    ["UTF-8"] = { "add_grid", "\255", 1, 1 },
    ["from 1 to 255"] = { "set_cost", "land", 0, 0, 256 },
    ["name must be text"] = { "cost", 1, 1, 1 },
    ["`land`"] = { "path", "lamd", 0, 0, 1, 1 },
    ["no option `diagonals`"] = { "path", "land", 0, 0, 1, 1, { diagonals = false } },
    ["`adjacent` must be true or false"] = { "path", "land", 0, 0, 1, 1, { adjacent = 1 } },
  } do
    t.fails(function()
      world[call[1]](world, unpack(call, 2))
    end, text)
  end
end)

local WIDTH, HEIGHT = 13, 9

local function step_cost(trip, x, y, to_x, to_y)
  local cost, dx, dy = world:cost("land", to_x, to_y), math.abs(to_x - x), math.abs(to_y - y)
  if cost == 0 or math.max(dx, dy) ~= 1 then
    return huge
  elseif dx + dy == 1 then
    return cost
  end
  local is_clear = world:cost("land", to_x, y) > 0 and world:cost("land", x, to_y) > 0
  return trip.options.diagonal and is_clear and cost * math.sqrt(2) or huge
end

local function is_end(trip, x, y)
  local options = trip.options
  local dx = math.max(trip.x1 - x, x - (trip.x1 + options.width - 1), 0)
  local dy = math.max(trip.y1 - y, y - (trip.y1 + options.height - 1), 0)
  return (options.diagonal and math.max(dx, dy) or dx + dy) <= (options.adjacent and 1 or 0)
end

local function dijkstra(trip)
  local waiting, done = { { trip.x0, trip.y0, 0 } }, {}
  while #waiting > 0 do
    local best = 1
    for position = 2, #waiting do
      best = waiting[position][3] < waiting[best][3] and position or best
    end
    local x, y, spent = unpack(table.remove(waiting, best))
    if is_end(trip, x, y) then
      return spent
    elseif not done[y * WIDTH + x] then
      done[y * WIDTH + x] = true
      for step = 0, 8 do
        local to_x, to_y = x + step % 3 - 1, y + math.floor(step / 3) - 1
        local cost = step_cost(trip, x, y, to_x, to_y)
        waiting[#waiting + 1] = cost < huge and { to_x, to_y, spent + cost } or nil
      end
    end
  end
  return nil
end

local function find(trip)
  return world:path("land", trip.x0, trip.y0, trip.x1, trip.y1, trip.options)
end

local function check_random_trip(t)
  local trip =
    { x0 = random(WIDTH) - 1, y0 = random(HEIGHT) - 1, x1 = random(-2, WIDTH), y1 = random(-2, HEIGHT) }
  trip.options =
    { diagonal = random(2) == 1, adjacent = random(2) == 1, width = random(3), height = random(3) }
  local expected, cells, cost = dijkstra(trip), find(trip)
  t.equal(cells ~= nil, expected ~= nil)
  if not cells then
    return false
  end
  local x, y, walked = trip.x0, trip.y0, 0
  for position = 1, #cells, 2 do
    walked = walked + step_cost(trip, x, y, cells[position], cells[position + 1])
    x, y = cells[position], cells[position + 1]
  end
  t.equal(
    { is_end(trip, x, y), math.abs(cost - expected) < 1e-9, math.abs(cost - walked) < 1e-9 },
    { true, true, true }
  )
  trip.options.max_cost = cost
  t.equal(find(trip), cells)
  trip.options.max_cost = math.max(cost - 1e-10, 0)
  t.equal(find(trip) == nil, cost > 0)
  return true
end

local function edit()
  local cost = random(5) <= 2 and 0 or random(2) == 1 and random(2, 4) or random(255)
  world:set_cost("land", random(-1, WIDTH), random(-1, HEIGHT), cost, random(2), random(3))
end

tm.test("paths are as cheap as Dijkstra's under random edits", function(t)
  world:add_grid("land", WIDTH, HEIGHT, 3)
  local found = 0
  for _ = 1, 300 do
    edit()
    for _ = 1, 5 do
      found = found + (check_random_trip(t) and 1 or 0)
    end
    world:try(function()
      edit()
      check_random_trip(t)
    end)
  end
  t.equal({ found > 300, found < 1300 }, { true, true })
end)

local tm = require "tidemill"
local world, random, huge = tm.world, math.random, math.huge

local function at(x, y)
  return world:spawn(nil, { Position = { x = x, y = y } })
end

tm.test("answers come nearest first, ties by id, and include the edge", function(t)
  local far, east, west, here = at(3, 4), at(1, 0), at(-1, 0), at(0, 0)
  t.equal(world:within(0, 0, 5), { here, east, west, far })
  t.equal(world:within(0, 0, 0), { here })
  t.equal({ world:nearest(6, 8, 5) }, { far, 5 })
  t.equal(world:nearest(6, 8, 4.99), nil)
  t.equal(world:within(0, 0, 5, "Tree"), {})
end)

tm.test("distances hold at the ends of the number line", function(t)
  local lost, far, farther = at(huge, 0), at(2 ^ 700, 0), at(0, -2 ^ 701)
  local tiny, tinier = at(2 ^ -700, 0), at(2 ^ -701, 0)
  t.equal(world:within(0, 0, huge), { tinier, tiny, far, farther, lost })
  t.equal(world:within(0, 0, 2 ^ 700), { tinier, tiny, far })
  t.equal({ world:nearest(0, 0, 1) }, { tinier, 2 ^ -701 })
  t.equal({ world:nearest(huge, 2, 10) }, { lost, 2 })
  t.equal({ world:nearest(-huge, -huge, huge) }, { lost, huge })
end)

tm.test("a compiled loop that moved entities before the first question is still tracked", function(t)
  local e = at(0, 0)
  local position = world:get(e, "Position")
  for step = 1, 2000 do
    position.x = step
    if step > 1000 then
      t.equal(world:nearest(step, 0, 0), e)
    end
  end
end)

tm.test("mistaken arguments are named", function(t)
  for text, arguments in pairs {
    ["x must be a number"] = { "1", 0, 1 },
    ["y must be a number"] = { 0, 0 / 0, 1 },
    ["the radius must be"] = { 0, 0, -1 },
    ["unknown component `Tre`"] = { 0, 0, 1, "Tre" },
  } do
    for _, method in ipairs { world.nearest, world.within } do
      t.fails(function()
        method(world, unpack(arguments))
      end, text)
    end
  end
end)

local FILTERS = { {}, { "Tree" }, { "Oak" }, { "Rare" }, { "Flying" }, { "Rare", "Tree", "Flying" } }

local function gap(a, b)
  return a == b and 0 or a - b
end

local function check_against_brute_force(t, coordinate)
  local x, y, filter = coordinate(), coordinate(), FILTERS[random(#FILTERS)]
  local radius = random(4) == 1 and huge or math.abs(gap(coordinate(), coordinate()))
  local expected, distances = {}, {}
  for e, position in world:query("Position", unpack(filter)) do
    local dx, dy = gap(position.x, x), gap(position.y, y)
    distances[e] = math.sqrt(dx * dx + dy * dy)
    expected[#expected + 1] = distances[e] <= radius and e or nil
  end
  table.sort(expected, function(a, b)
    return distances[a] < distances[b] or distances[a] == distances[b] and a < b
  end)
  t.equal(world:within(x, y, radius, unpack(filter)), expected)
  t.equal({ world:nearest(x, y, radius, unpack(filter)) }, { expected[1], distances[expected[1] or 0] })
end

local function toggle(e, base, name, fields)
  if world:has(e, base) then
    world:remove(e, base)
  else
    world:add(e, name, fields)
  end
end

local function change(ids, coordinate)
  local choice, e = random(10), ids[random(#ids)]
  local place, kind = { x = coordinate(), y = coordinate() }, random(3) == 1 and "Flying" or "Position"
  if choice <= 2 or not world:alive(e) then
    ids[#ids + 1] = world:spawn(nil, { [kind] = place, Tree = random(2) == 1 or nil })
  elseif choice == 3 then
    world:despawn(e)
  elseif choice == 4 then
    toggle(e, "Position", kind, place)
  elseif choice == 5 then
    toggle(e, "Tree", "Oak")
  elseif choice == 6 then
    toggle(e, "Rare", "Rare")
  elseif world:has(e, "Position") then
    local axis = random(2) == 1 and "x" or "y"
    world:get(e, "Position")[axis] = place[axis]
  end
end

local function play(t, ids, coordinate, rounds, depth)
  for _ = 1, rounds do
    for _ = 1, random(8) == 1 and 100 or random(3) do
      change(ids, coordinate)
    end
    if random(12) == 1 then
      for _, position in world:query "Position" do
        position.y = position.y == huge and 0 or coordinate()
      end
    end
    if depth < 2 and random(6) == 1 then
      world:try(play, t, { unpack(ids) }, coordinate, 3, depth + 1)
    end
    check_against_brute_force(t, coordinate)
  end
end

local SPREADS = {
  ["a unit square"] = random,
  ["a vast square"] = function()
    return random() * 1e9
  end,
  ["a few shared cells"] = function()
    return random(-1, 1)
  end,
  ["far clusters"] = function()
    return random(3) * 1e6 + random()
  end,
  ["infinities"] = function()
    return random(5) == 1 and huge * (random(2) - 1.5) or random(20)
  end,
}

for name, coordinate in pairs(SPREADS) do
  tm.test("answers equal brute force under random changes, in " .. name, function(t)
    local ids = { at(0, 0) }
    play(t, ids, coordinate, 100, 0)
    for count, e in ipairs(ids) do
      world:despawn(e)
      if count % 20 == 0 then
        check_against_brute_force(t, coordinate)
      end
    end
    t.equal(world:within(0, 0, huge), {})
  end)
end

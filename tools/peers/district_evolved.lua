-- `district.lua` on evolved.lua, with a column for each field. Events and timers are plain lists.

---@type any, integer
local evolved, population = ...

local x, y, vx, vy, load, health, hunger, mood, friends, items, target, cooldown, progress = evolved.id(13)
local CONFIG = { size = 100, most = 100, appetite = 1, capacity = 20, damage = 7, reach = 60, time = 12 }
CONFIG.recipe = { { item = "flour", amount = 2 }, { item = "water", amount = 1 } }
local config = evolved.id()
local everyone = evolved.builder():include(x):build()
local fighters, bakers =
  evolved.builder():include(target):build(), evolved.builder():include(progress):build()
local town, events, timers = { meals = 0, deaths = 0 }, {}, {}

---@param bag table<string, integer>
---@param capacity integer
---@param item string
---@param amount integer
local function put(bag, capacity, item, amount)
  bag[item] = math.min((bag[item] or 0) + amount, capacity)
end

local handlers = {}

function handlers.ate(event)
  town.meals = town.meals + event.loaves
end

function handlers.hit(event)
  evolved.set(event.to, health, evolved.get(event.to, health) - event.damage)
end

local function drain()
  for index = 1, #events do
    handlers[events[index].name](events[index])
    events[index] = nil
  end
end

local function walk()
  for chunk, _, length in evolved.execute(everyone) do
    local xs, ys, vxs, vys = chunk:components(x, y, vx, vy)
    local configs = chunk:components(config)
    for row = 1, length do
      xs[row], ys[row] = xs[row] + vxs[row], ys[row] + vys[row]
      if xs[row] < 0 or xs[row] > configs[row].size then
        vxs[row] = -vxs[row]
      end
      if ys[row] < 0 or ys[row] > configs[row].size then
        vys[row] = -vys[row]
      end
    end
  end
end

local function eat()
  for chunk, _, length in evolved.execute(everyone) do
    local hungers, healths, bags, configs = chunk:components(hunger, health, items, config)
    for row = 1, length do
      hungers[row] = hungers[row] + configs[row].appetite
      if hungers[row] > 40 then
        if (bags[row].bread or 0) >= 1 then
          put(bags[row], configs[row].capacity, "bread", -1)
          hungers[row], events[#events + 1] = 0, { name = "ate", loaves = 1 }
        else
          healths[row] = healths[row] - 1
        end
      end
    end
  end
end

local function fight()
  for chunk, _, length in evolved.execute(fighters) do
    local xs, ys, targets, cooldowns = chunk:components(x, y, target, cooldown)
    local configs = chunk:components(config)
    for row = 1, length do
      cooldowns[row] = cooldowns[row] - 1
      local foe_x, foe_y = evolved.get(targets[row], x, y)
      if
        cooldowns[row] <= 0
        and foe_x
        and (foe_x - xs[row]) ^ 2 + (foe_y - ys[row]) ^ 2 < configs[row].reach ^ 2
      then
        cooldowns[row], events[#events + 1] =
          10, { name = "hit", to = targets[row], damage = configs[row].damage }
      end
    end
  end
end

---@param bag table<string, integer>
---@param own table
---@param done integer
---@return integer
local function bake_one(bag, own, done)
  for _, need in ipairs(own.recipe) do
    if (bag[need.item] or 0) < need.amount then
      return done
    end
  end
  if done + 1 < own.time then
    return done + 1
  end
  for _, need in ipairs(own.recipe) do
    put(bag, own.capacity, need.item, -need.amount)
  end
  put(bag, own.capacity, "bread", 1)
  return 0
end

local function bake()
  for chunk, _, length in evolved.execute(bakers) do
    local bags, progresses, configs = chunk:components(items, progress, config)
    for row = 1, length do
      progresses[row] = bake_one(bags[row], configs[row], progresses[row])
    end
  end
end

---@param tick integer
local function mourn(tick)
  for chunk, entities, length in evolved.execute(everyone) do
    local healths, moods, configs = chunk:components(health, mood, config)
    for row = 1, length do
      moods[row] = healths[row] < configs[row].most / 2 and "hurt" or "calm"
      if healths[row] <= 0 then
        healths[row], town.deaths, timers[tick + 20] =
          configs[row].most, town.deaths + 1, timers[tick + 20] or {}
        table.insert(timers[tick + 20], entities[row])
      end
    end
  end
end

local function weigh()
  for chunk, _, length in evolved.execute(everyone) do
    local loads, bags, circles = chunk:components(load, items, friends)
    for row = 1, length do
      local total = 0
      for _, amount in pairs(bags[row]) do
        total = total + amount
      end
      for _, friend in ipairs(circles[row]) do
        total = total + (evolved.get(friend, mood) == "hurt" and 1 or 0)
      end
      loads[row] = total
    end
  end
end

local people = {}
for n = 1, population do
  local person = { [x] = n * 37 % 100, [y] = n * 61 % 100, [vx] = n % 5 - 2, [vy] = n % 3 - 1, [load] = 0 }
  person[health], person[hunger], person[mood], person[config] = 100, n % 40, "calm", CONFIG
  person[items] = { flour = n % 9, water = n % 4, bread = n % 3 }
  person[cooldown], person[progress] = n % 2 == 0 and n % 10 or nil, n % 3 > 0 and 0 or nil
  people[n] = evolved.spawn(person)
end
for n, person in ipairs(people) do
  if n % 2 == 0 then
    evolved.set(person, target, people[1 + n * 7 % population])
  end
  evolved.set(person, friends, { people[1 + n * 11 % population], people[1 + n * 13 % population] })
end

local tick = 0
return function()
  tick = tick + 1
  for _, person in ipairs(timers[tick] or events) do
    local bag, own = evolved.get(person, items, config)
    put(bag, own.capacity, "flour", 9)
    put(bag, own.capacity, "water", 5)
  end
  timers[tick] = nil
  for _, system in ipairs { walk, eat, drain, fight, drain, bake, mourn, weigh } do
    system(tick)
  end
end, function()
  local sum = town.meals + town.deaths
  for _, person in ipairs(people) do
    sum = sum + evolved.get(person, x) + evolved.get(person, load) + evolved.get(person, health)
  end
  return sum
end

-- `district.lua` on tiny-ecs, with one flat table for each entity. Events and timers are plain lists.

---@type any, integer
local tiny, population = ...

local CONFIG = { size = 100, most = 100, appetite = 1, capacity = 20, damage = 7, reach = 60, time = 12 }
CONFIG.recipe = { { item = "flour", amount = 2 }, { item = "water", amount = 1 } }
local world, town, events, timers, tick = tiny.world(), { meals = 0, deaths = 0 }, {}, {}, 0

---@param person table
---@param item string
---@param amount integer
local function put(person, item, amount)
  person.items[item] = math.min((person.items[item] or 0) + amount, person.config.capacity)
end

local handlers = {}

function handlers.ate(event)
  town.meals = town.meals + event.loaves
end

function handlers.hit(event)
  event.to.health = event.to.health - event.damage
end

---@param field string What an entity needs to be in the system.
---@param update fun(people: table[])
local function system(field, update)
  world:addSystem(tiny.system {
    filter = tiny.requireAll(field),
    update = function(self)
      update(self.entities)
      for index = 1, #events do
        handlers[events[index].name](events[index])
        events[index] = nil
      end
    end,
  })
end

system("x", function(people)
  for index = 1, #people do
    local body = people[index]
    body.x, body.y = body.x + body.vx, body.y + body.vy
    if body.x < 0 or body.x > body.config.size then
      body.vx = -body.vx
    end
    if body.y < 0 or body.y > body.config.size then
      body.vy = -body.vy
    end
  end
end)

system("hunger", function(people)
  for index = 1, #people do
    local person = people[index]
    person.hunger = person.hunger + person.config.appetite
    if person.hunger > 40 then
      if (person.items.bread or 0) >= 1 then
        put(person, "bread", -1)
        person.hunger, events[#events + 1] = 0, { name = "ate", loaves = 1 }
      else
        person.health = person.health - 1
      end
    end
  end
end)

system("target", function(people)
  for index = 1, #people do
    local person = people[index]
    local foe = person.target
    person.cooldown = person.cooldown - 1
    if person.cooldown <= 0 and (foe.x - person.x) ^ 2 + (foe.y - person.y) ^ 2 < person.config.reach ^ 2 then
      person.cooldown, events[#events + 1] = 10, { name = "hit", to = foe, damage = person.config.damage }
    end
  end
end)

---@param person table
local function bake(person)
  for _, need in ipairs(person.config.recipe) do
    if (person.items[need.item] or 0) < need.amount then
      return
    end
  end
  person.progress = person.progress + 1
  if person.progress >= person.config.time then
    for _, need in ipairs(person.config.recipe) do
      put(person, need.item, -need.amount)
    end
    put(person, "bread", 1)
    person.progress = 0
  end
end

system("progress", function(people)
  for index = 1, #people do
    bake(people[index])
  end
end)

system("health", function(people)
  for index = 1, #people do
    local person = people[index]
    person.mood = person.health < person.config.most / 2 and "hurt" or "calm"
    if person.health <= 0 then
      person.health, town.deaths, timers[tick + 20] =
        person.config.most, town.deaths + 1, timers[tick + 20] or {}
      table.insert(timers[tick + 20], person)
    end
  end
end)

system("items", function(people)
  for index = 1, #people do
    local person, load = people[index], 0
    for _, amount in pairs(person.items) do
      load = load + amount
    end
    for _, friend in ipairs(person.friends) do
      load = load + (friend.mood == "hurt" and 1 or 0)
    end
    person.load = load
  end
end)

local people = {}
for n = 1, population do
  local person =
    { x = n * 37 % 100, y = n * 61 % 100, vx = n % 5 - 2, vy = n % 3 - 1, load = 0, config = CONFIG }
  person.health, person.hunger, person.mood = 100, n % 40, "calm"
  person.items = { flour = n % 9, water = n % 4, bread = n % 3 }
  person.cooldown, person.progress = n % 2 == 0 and n % 10 or nil, n % 3 > 0 and 0 or nil
  people[n] = person
end
for n, person in ipairs(people) do
  person.target = n % 2 == 0 and people[1 + n * 7 % population] or nil
  person.friends = { people[1 + n * 11 % population], people[1 + n * 13 % population] }
  world:addEntity(person)
end

return function()
  tick = tick + 1
  for _, person in ipairs(timers[tick] or events) do
    put(person, "flour", 9)
    put(person, "water", 5)
  end
  timers[tick] = nil
  world:update(0)
end, function()
  local sum = town.meals + town.deaths
  for _, person in ipairs(people) do
    sum = sum + person.x + person.load + person.health
  end
  return sum
end

-- One district of the messy game, on Tidemill: five components and six systems. The game is several copies of
-- this file, each under its own name, so that each is compiled apart as different code would be.

local tm = require "tidemill"
local world = tm.world

local suffix = (...):match "%d+"
local BODY, VITALS, BAG = "Body" .. suffix, "Vitals" .. suffix, "Bag" .. suffix
local FIGHTER, WORKSHOP, TOWN = "Fighter" .. suffix, "Workshop" .. suffix, "Town" .. suffix
local PEOPLE = tm.settings.people

tm.resource(TOWN, { state = { meals = 0, deaths = 0 } })

tm.component(BODY, { config = { size = 100 }, state = { x = 0, y = 0, vx = 0, vy = 0, load = 0 } })

tm.component(VITALS, {
  config = { most = 100, appetite = 1 },
  state = { health = 100, hunger = 0, mood = tm.enum { "calm", "hurt" }, friends = tm.list(tm.entity()) },
  methods = {
    is_starving = function(self)
      return self.hunger > 40
    end,
  },
  on = {
    hit = function(self, event)
      self.health = self.health - event.damage
    end,
  },
})

tm.component(BAG, {
  config = { capacity = 20 },
  state = { items = tm.map(tm.text(), tm.int()) },
  methods = {
    put = function(self, item, amount)
      self.items[item] = math.min((self.items[item] or 0) + amount, self.capacity)
    end,
    has = function(self, item, amount)
      return (self.items[item] or 0) >= amount
    end,
  },
  on = {
    gift = function(self)
      self:put("flour", 9)
      self:put("water", 5)
    end,
  },
})

tm.component(FIGHTER, { config = { damage = 7, reach = 60 }, state = { target = tm.entity(), cooldown = 1 } })

local RECIPE = { { item = "flour", amount = 2 }, { item = "water", amount = 1 } }
tm.component(WORKSHOP, {
  config = { time = 12, recipe = tm.list(tm.record { item = "", amount = 1 }, { default = RECIPE }) },
  state = { progress = 0 },
})

tm.on("ate" .. suffix, function(event)
  local town = world:resource(TOWN)
  town.meals = town.meals + event.loaves
end)

tm.system("walk" .. suffix, {
  query = { BODY },
  each = function(body)
    body.x, body.y = body.x + body.vx, body.y + body.vy
    if body.x < 0 or body.x > body.size then
      body.vx = -body.vx
    end
    if body.y < 0 or body.y > body.size then
      body.vy = -body.vy
    end
  end,
})

local ATE = "ate" .. suffix
tm.system("eat" .. suffix, {
  query = { VITALS, BAG },
  each = function(vitals, bag)
    vitals.hunger = vitals.hunger + vitals.appetite
    if vitals:is_starving() then
      if bag:has("bread", 1) then
        bag:put("bread", -1)
        vitals.hunger = 0
        world:emit(ATE, { loaves = 1 })
      else
        vitals.health = vitals.health - 1
      end
    end
  end,
})

tm.system("fight" .. suffix, {
  query = { FIGHTER, BODY },
  each = function(fighter, body)
    fighter.cooldown = fighter.cooldown - 1
    local foe = world:get(fighter.target, BODY)
    if fighter.cooldown <= 0 and foe and (foe.x - body.x) ^ 2 + (foe.y - body.y) ^ 2 < fighter.reach ^ 2 then
      world:send(fighter.target, "hit", { damage = fighter.damage })
      fighter.cooldown = 10
    end
  end,
})

tm.system("bake" .. suffix, {
  query = { WORKSHOP, BAG },
  each = function(workshop, bag)
    for _, need in ipairs(workshop.recipe) do
      if not bag:has(need.item, need.amount) then
        return
      end
    end
    workshop.progress = workshop.progress + 1
    if workshop.progress >= workshop.time then
      for _, need in ipairs(workshop.recipe) do
        bag:put(need.item, -need.amount)
      end
      bag:put("bread", 1)
      workshop.progress = 0
    end
  end,
})

tm.system("mourn" .. suffix, {
  query = { VITALS },
  each = function(vitals, e)
    vitals.mood = vitals.health < vitals.most / 2 and "hurt" or "calm"
    if vitals.health <= 0 then
      local town = world:resource(TOWN)
      vitals.health, town.deaths = vitals.most, town.deaths + 1
      world:after(20, e, "gift")
    end
  end,
})

tm.system("weigh" .. suffix, {
  query = { BODY, BAG, VITALS },
  each = function(body, bag, vitals)
    local load = 0
    for _, amount in pairs(bag.items) do
      load = load + amount
    end
    for _, friend in ipairs(vitals.friends) do
      local other = world:get(friend, VITALS)
      load = load + (other and other.mood == "hurt" and 1 or 0)
    end
    body.load = load
  end,
})

tm.setup(function()
  local people = {}
  for n = 1, PEOPLE do
    people[n] = world:spawn(nil, {
      [BODY] = { x = n * 37 % 100, y = n * 61 % 100, vx = n % 5 - 2, vy = n % 3 - 1 },
      [VITALS] = { hunger = n % 40 },
      [BAG] = { items = { flour = n % 9, water = n % 4, bread = n % 3 } },
      [FIGHTER] = n % 2 == 0 and { cooldown = n % 10 } or nil,
      [WORKSHOP] = n % 3 > 0 and {} or nil,
    })
  end
  for n, e in ipairs(people) do
    local fighter = world:get(e, FIGHTER)
    if fighter then
      fighter.target = people[1 + n * 7 % PEOPLE]
    end
    world:get(e, VITALS).friends = { people[1 + n * 11 % PEOPLE], people[1 + n * 13 % PEOPLE] }
  end
end)

---@return number
return function()
  local sum = world:resource(TOWN).meals + world:resource(TOWN).deaths
  for _, body, vitals in world:query(BODY, VITALS) do
    sum = sum + body.x + body.load + vitals.health
  end
  return sum
end

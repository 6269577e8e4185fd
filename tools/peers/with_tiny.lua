-- The workloads on tiny-ecs: an entity is one flat table, and each system loops over its own list.

---@type any, string, integer, boolean
local tiny, workload, count, is_scrambled = ...

local world, workloads, all = tiny.world(), {}, {}

---@param field string What an entity needs to be in the system.
---@param update fun(system: { entities: table[] })?
---@return { entities: table[] }
local function system(field, update)
  return world:addSystem(tiny.system { filter = tiny.requireAll(field), update = update })
end

---@param members { entities: table[] }
---@return fun(): number
local function summing(members, ...)
  local fields = { ... }
  return function()
    local total = 0
    world:refresh()
    for _, entity in ipairs(members.entities) do
      for _, field in ipairs(fields) do
        total = total + entity[field]
      end
    end
    return total
  end
end

local function spawn_movers()
  for n = 1, count do
    all[n] = { x = 0, y = 0, vx = n % 7, vy = n % 5 }
  end
end

function workloads.move()
  spawn_movers()
  local movers = system("vx", function(self)
    local entities = self.entities
    for index = 1, #entities do
      local mover = entities[index]
      mover.x, mover.y = mover.x + mover.vx * 0.5, mover.y + mover.vy * 0.5
    end
  end)
  return summing(movers, "x", "y")
end

function workloads.produce()
  local dice = 1
  for n = 1, count do
    dice = dice * 48271 % 2147483647
    local cap = 2 + math.floor(dice / 14) % 8
    all[n] = { stage = "waiting", progress = 0, time = 2 + dice % 14, input = 0, output = 0, cap = cap }
  end
  local mills = system("stage", function(self)
    local entities = self.entities
    for index = 1, #entities do
      local mill = entities[index]
      if mill.stage == "working" then
        mill.progress = mill.progress + 1
        if mill.progress >= mill.time then
          mill.stage = "done"
        end
      elseif mill.stage == "waiting" then
        if mill.input > 0 then
          mill.input, mill.progress, mill.stage = mill.input - 1, 0, "working"
        else
          mill.input = 4
        end
      elseif mill.output < mill.cap then
        mill.output, mill.stage = mill.output + 1, "waiting"
      else
        mill.output = 0
      end
    end
  end)
  return summing(mills, "progress", "input", "output")
end

function workloads.attack()
  local dice = 1
  for n = 1, count do
    all[n] = { health = 100, damage = 1 + n % 9, target = false }
  end
  for n = 1, count do
    dice = dice * 48271 % 2147483647
    all[n].target = all[1 + dice % count]
  end
  local attackers = system("target", function(self)
    local entities = self.entities
    for index = 1, #entities do
      local target = entities[index].target
      if target.health then
        local left = target.health - entities[index].damage
        target.health = left > 0 and left or 100
      end
    end
  end)
  return summing(attackers, "health")
end

function workloads.churn()
  return summing(
    system("vx", function(self)
      local entities = self.entities
      for index = 1, #entities do
        world:removeEntity(entities[index])
      end
      for _ = 1, #entities == 0 and count or 0 do
        world:addEntity { x = 0, y = 0, vx = 1, vy = 1 }
      end
    end),
    "vx"
  )
end

function workloads.toggle()
  spawn_movers()
  system("vx", function(self)
    local entities = self.entities
    for index = 1, #entities do
      local entity = entities[index]
      entity.heat = not entity.heat and 1 or nil
      world:addEntity(entity)
    end
  end)
  return summing(system "heat", "heat")
end

local checksum = workloads[workload]()
for index = 1, is_scrambled and #all or 0 do
  local other = math.random(index)
  all[index], all[other] = all[other], all[index]
  for _, tag in ipairs { "a", "b", "c", "d", "e" } do
    all[other][tag] = math.random(2) == 1 or nil
  end
end
for _, entity in ipairs(all) do
  world:addEntity(entity)
end
return function()
  world:update(0)
end, checksum

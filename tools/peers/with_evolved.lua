-- The workloads on evolved.lua, as its manual recommends: a column for each number, and batch operations.
-- `churn_single` and `toggle_single` change one entity at a time, as a game that decides per entity must.

---@type any, string, integer, boolean
local evolved, workload, count, is_scrambled = ...

local workloads = {}

---@param entities any[]
---@return any[]
local function shuffled(entities)
  local copy = {}
  for index, entity in ipairs(entities) do
    local at = math.random(index)
    copy[index] = copy[at]
    copy[at] = entity
  end
  return copy
end

---@return any
local function query(...)
  return evolved.builder():include(...):build()
end

---@return number
local function sum(fragment)
  local total = 0
  for chunk, _, length in evolved.execute(query(fragment)) do
    local column = chunk:components(fragment)
    for row = 1, length do
      total = total + column[row]
    end
  end
  return total
end

local all = {}
local x, y, vx, vy = evolved.id(4)
local movers = query(x, y, vx, vy)

local function spawn_movers()
  for n = 1, count do
    all[n] = evolved.spawn { [x] = 0, [y] = 0, [vx] = n % 7, [vy] = n % 5 }
  end
end

function workloads.move()
  spawn_movers()
  return function()
    for chunk, _, length in evolved.execute(movers) do
      local xs, ys, vxs, vys = chunk:components(x, y, vx, vy)
      for row = 1, length do
        xs[row], ys[row] = xs[row] + vxs[row] * 0.5, ys[row] + vys[row] * 0.5
      end
    end
  end, function()
    return sum(x) + sum(y)
  end
end

function workloads.produce()
  local stage, progress, time, input, output, cap = evolved.id(6)
  local mills, dice = query(stage), 1
  for n = 1, count do
    dice = dice * 48271 % 2147483647
    local mill = { [stage] = "waiting", [progress] = 0, [time] = 2 + dice % 14, [input] = 0, [output] = 0 }
    mill[cap] = 2 + math.floor(dice / 14) % 8
    all[n] = evolved.spawn(mill)
  end
  return function()
    for chunk, _, length in evolved.execute(mills) do
      local stages, progresses, times = chunk:components(stage, progress, time)
      local inputs, outputs, caps = chunk:components(input, output, cap)
      for row = 1, length do
        local now = stages[row]
        if now == "working" then
          progresses[row] = progresses[row] + 1
          if progresses[row] >= times[row] then
            stages[row] = "done"
          end
        elseif now == "waiting" then
          if inputs[row] > 0 then
            inputs[row], progresses[row], stages[row] = inputs[row] - 1, 0, "working"
          else
            inputs[row] = 4
          end
        elseif outputs[row] < caps[row] then
          outputs[row], stages[row] = outputs[row] + 1, "waiting"
        else
          outputs[row] = 0
        end
      end
    end
  end, function()
    return sum(progress) + sum(input) + sum(output)
  end
end

function workloads.attack()
  local health, target, damage = evolved.id(3)
  local attackers, dice = query(target), 1
  for n = 1, count do
    all[n] = evolved.spawn { [health] = 100, [target] = 0, [damage] = 1 + n % 9 }
  end
  for n = 1, count do
    dice = dice * 48271 % 2147483647
    evolved.set(all[n], target, all[1 + dice % count])
  end
  return function()
    for chunk, _, length in evolved.execute(attackers) do
      local targets, damages = chunk:components(target, damage)
      for row = 1, length do
        local home, place = evolved.locate(targets[row])
        if home then
          local healths = home:components(health)
          local left = healths[place] - damages[row]
          healths[place] = left > 0 and left or 100
        end
      end
    end
  end, function()
    return sum(health)
  end
end

---A tick function that alternates between two.
---@param first function
---@param second function
---@return function
local function alternating(first, second)
  return function()
    first()
    first, second = second, first
  end
end

local SPARK = { [x] = 0, [y] = 0, [vx] = 1, [vy] = 1 }
local heat = evolved.id()

local function count_sparks()
  return sum(vx)
end

local function count_burning()
  return sum(heat)
end

function workloads.churn()
  return alternating(function()
    evolved.multi_spawn_nr(count, SPARK)
  end, function()
    evolved.batch_destroy(movers)
  end),
    count_sparks
end

function workloads.churn_single()
  local sparks = {}
  return alternating(function()
    for n = 1, count do
      sparks[n] = evolved.spawn(SPARK)
    end
  end, function()
    for n = 1, count do
      evolved.destroy(sparks[n])
    end
  end),
    count_sparks
end

function workloads.toggle()
  spawn_movers()
  return alternating(function()
    evolved.batch_set(movers, heat, 1)
  end, function()
    evolved.batch_remove(movers, heat)
  end),
    count_burning
end

function workloads.toggle_single()
  spawn_movers()
  return alternating(function()
    for n = 1, count do
      evolved.set(all[n], heat, 1)
    end
  end, function()
    for n = 1, count do
      evolved.remove(all[n], heat)
    end
  end),
    count_burning
end

for _, entity in ipairs(is_scrambled and shuffled((evolved.multi_spawn(count))) or {}) do
  evolved.destroy(entity)
end
local tick, checksum = workloads[workload]()
for _ = 1, is_scrambled and 5 or 0 do
  local tag = evolved.builder():tag():build()
  for _, entity in ipairs(shuffled(all)) do
    if math.random(2) == 1 then
      evolved.set(entity, tag)
    end
  end
end
return tick, checksum

local tm = require "tidemill"
local owned = require "economy.owned"
local places = require "economy.places"
local world = tm.world

local SECONDS_BETWEEN_ACTS = 1
local STANCES = { "hold_ground", "aggressive", "flee", "none" }
local HUNTING = { hold_ground = { search = 5, leash = 15 }, aggressive = { search = 15, leash = 25 } }
local FLEE_SEARCH, FLEE_MARGIN = 20, 21
-- Straight away from the threat if that is open, else ever further to either side. In radians.
local FLEE_TURNS = { 0, 0.5, -0.5, 1, -1, 1.5, -1.5 }

---@class Stance: tm.View
local Stance = {}

---Only units and towers, which have stances, are attacked or feared without an order.
---@param e tm.Entity
---@param radius number
---@param component string What else they must have.
---@return tm.Entity[] enemies Nearest first.
local function enemies_near(e, radius, component)
  local position, ours, enemies = world:get(e, "Position"), owned.faction(e), {}
  for _, other in ipairs(world:within(position.x, position.y, radius, "Stance", component)) do
    local theirs = owned.faction(other)
    if ours and theirs and ours:at_war_with(theirs) then
      table.insert(enemies, other)
    end
  end
  return enemies
end

---@param self Stance
---@return boolean
local function is_walking(self)
  local walker = world:get(self.entity, "Walker")
  return walker ~= nil and walker.walking
end

---@param self Stance
---@param x number
---@param y number
---@return boolean started
local function walk_to(self, x, y)
  local walker = world:get(self.entity, "Walker")
  return walker ~= nil and walker:follow(walker:route_to(math.floor(x), math.floor(y)))
end

---Fires at the target, or closes in on it.
---@param self Stance
---@return boolean going_on False once the target is gone or cannot be reached.
local function press_attack(self)
  local target = self.target
  local weapon, walker = world:get(self.entity, "Weapon"), world:get(self.entity, "Walker")
  if not (target and weapon and world:has(target, "Position")) then
    return false
  elseif not weapon:reaches(target) then
    return walker ~= nil and walker:follow(walker:route_beside(target))
  elseif walker then
    walker:stop()
  end
  weapon:fire(target)
  return true
end

---@param self Stance
local function obey(self)
  local weapon = world:get(self.entity, "Weapon")
  local carry_on = self.activity == "user_attack" and press_attack or is_walking
  if not carry_on(self) then
    self.activity, self.target = "idle", nil
  elseif weapon and self.stance == "aggressive" then
    local enemy = enemies_near(self.entity, weapon.range, "Health")[1]
    if enemy then
      weapon:fire(enemy)
    end
  end
end

---@param self Stance
---@param weapon Weapon
---@param rules { search: number, leash: number }
local function hunt(self, weapon, rules)
  local on_leash = places.distance_to(self.entity, self.anchor_x, self.anchor_y) <= rules.leash
  if self.activity ~= "auto_attack" and on_leash then
    local search = world:has(self.entity, "Walker") and rules.search or 0
    self.target = enemies_near(self.entity, search + weapon.range, "Health")[1]
    self.activity = self.target and "auto_attack" or self.activity
  end
  if self.activity == "auto_attack" and not (on_leash and press_attack(self)) then
    self.target = nil
    self.activity = walk_to(self, self.anchor_x, self.anchor_y) and "move_back" or "idle"
  end
end

---@param self Stance
local function flee(self)
  local threat, lowest = nil, math.huge
  for _, enemy in ipairs(enemies_near(self.entity, FLEE_SEARCH, "Weapon")) do
    local measure = places.distance(self.entity, enemy) + world:get(enemy, "Weapon").range
    if measure < lowest then
      threat, lowest = enemy, measure
    end
  end
  if not threat then
    return
  end
  local here, there = world:get(self.entity, "Position"), world:get(threat, "Position")
  local away = math.atan2(here.y - there.y, here.x - there.x)
  local distance = world:get(threat, "Weapon").range + FLEE_MARGIN
  for _, turn in ipairs(FLEE_TURNS) do
    local x, y = there.x + distance * math.cos(away + turn), there.y + distance * math.sin(away + turn)
    if walk_to(self, x + 0.5, y + 0.5) then
      self.activity = "flee"
      return
    end
  end
end

---@param self Stance
local function act(self)
  local position, weapon = world:get(self.entity, "Position"), world:get(self.entity, "Weapon")
  self.timer = world:after(tm.ticks(SECONDS_BETWEEN_ACTS), self.entity, "stance_due")
  if not position then
    return
  elseif self.activity == "user_move" or self.activity == "user_attack" then
    return obey(self)
  elseif self.activity ~= "auto_attack" and not is_walking(self) then
    self.activity, self.anchor_x, self.anchor_y = "idle", position.x, position.y
  end
  if weapon and HUNTING[self.stance] then
    hunt(self, weapon, HUNTING[self.stance])
  elseif self.activity == "auto_attack" then
    self.activity, self.target = "idle", nil
  elseif self.stance == "flee" and self.activity ~= "flee" then
    flee(self)
  end
end

---@param x number
---@param y number
---@return boolean accepted False if there is no way there.
function Stance:order_move(x, y)
  local started = walk_to(self, x, y)
  if started then
    self.activity, self.target = "user_move", nil
  end
  return started
end

---@param target tm.Entity
---@return boolean accepted False without a weapon, or for a target that cannot be hurt.
function Stance:order_attack(target)
  local possible = target ~= self.entity and world:has(self.entity, "Weapon") and world:has(target, "Health")
  if possible then
    self.activity, self.target = "user_attack", target
  end
  return possible
end

tm.component("Stance", {
  doc = "Obeys orders, and between them fights or flees on its own. Without a Walker it stands, as a tower does.",
  state = {
    stance = tm.enum(STANCES, { doc = "How it behaves without orders. Assign it to switch." }),
    activity = tm.enum(
      { "idle", "user_move", "user_attack", "auto_attack", "move_back", "flee" },
      { doc = "What it is doing." }
    ),
    target = tm.entity { doc = "What it is attacking." },
    anchor_x = tm.number { doc = "Where it returns after a fight." },
    anchor_y = tm.number { doc = "Where it returns after a fight." },
    timer = tm.number { doc = "The timer of its next act." },
  },
  methods = Stance,
  ---@param self Stance
  init = function(self)
    self.timer = world:after(tm.ticks(SECONDS_BETWEEN_ACTS), self.entity, "stance_due")
  end,
  ---@param self Stance
  remove = function(self)
    world:cancel(self.timer)
  end,
  on = { stance_due = act },
})

return { names = STANCES }

local tm = require "tidemill"
local world = tm.world

local function soldier(x, stance, outlaw)
  local e = world:spawn("soldier", {
    Position = { x = x, y = 5 },
    Stance = { stance = stance },
    Owned = { faction = world:spawn("player", { Faction = { outlaw = outlaw } }) },
  })
  return world:get(e, "Stance")
end

---A soldier at x = 40, and a passive enemy `distance` to the right.
local function face_off(stance, distance)
  world:add_grid("land", 120, 11, 1)
  return soldier(40, stance, false), soldier(40 + distance, "none", true)
end

local function x_of(stance)
  return world:get(stance.entity, "Position").x
end

local function health_of(stance)
  return world:get(stance.entity, "Health").health
end

for stance, reach in pairs { hold_ground = 8, aggressive = 18 } do
  tm.test(stance .. " attacks within its search plus range, and walks back", function(t)
    local ours, enemy = face_off(stance, reach)
    local target = enemy.entity
    t.step(16)
    t.equal({ ours.activity, ours.target }, { "auto_attack", target })
    t.step(800)
    t.equal({ world:alive(target), x_of(ours), ours.activity }, { false, 40, "idle" })
  end)

  tm.test(stance .. " ignores an enemy one cell further, and a neutral beside it", function(t)
    local ours = face_off(stance, reach + 1)
    soldier(41, "none", false)
    t.step(100)
    t.equal(ours.activity, "idle")
  end)
end

tm.test("a chase ends at the leash", function(t)
  local ours, enemy = face_off("hold_ground", 8)
  enemy:order_move(110, 5)
  ours.activity, ours.target, ours.anchor_x, ours.anchor_y = "auto_attack", enemy.entity, 40, 5
  local farthest = 0
  for _ = 1, 60 do
    t.step(16)
    farthest = math.max(farthest, x_of(ours))
  end
  assert(farthest > 55 and farthest <= 58, farthest)
  t.equal({ x_of(ours), ours.activity }, { 40, "idle" })
end)

tm.test("a finished order moves the anchor, and only an aggressive unit fires on the way", function(t)
  for _, stance in ipairs { "hold_ground", "aggressive" } do
    world:add_grid(stance, 120, 11, 1)
    local ours, enemy = soldier(40, stance, false), soldier(45, "none", true)
    world:remove(ours.entity, "Walker")
    world:add(ours.entity, "Walker", { grid = stance })
    assert(ours:order_move(80, 5))
    t.step(41 * 12 + 32)
    t.equal({ ours.activity, ours.anchor_x, health_of(enemy) < 100 }, { "idle", 80, stance == "aggressive" })
    world:despawn(ours.entity)
    world:despawn(enemy.entity)
  end
end)

tm.test("flee retreats to 20 to 22 cells beyond the enemy's range", function(t)
  local ours, enemy = face_off("flee", 10)
  t.step(16)
  t.equal(ours.activity, "flee")
  t.step(400)
  local beyond = x_of(enemy) - x_of(ours) - 3
  assert(beyond >= 20 and beyond <= 22, beyond)
  t.equal(ours.activity, "idle")
end)

tm.test("none only obeys orders", function(t)
  local ours, enemy = face_off("none", 2)
  local target = enemy.entity
  t.step(100)
  t.equal(health_of(enemy), 100)
  assert(ours:order_attack(target))
  t.step(200)
  t.equal({ world:alive(target), ours.activity }, { false, "idle" })
end)

tm.test("switching the stance carries an order over", function(t)
  local ours = face_off("hold_ground", 60)
  ours:order_move(30, 5)
  ours.stance = "flee"
  t.step(32)
  t.equal(ours.activity, "user_move")
end)

tm.test("a tower fires at what is in range, and stays", function(t)
  local tower, enemy = face_off("hold_ground", 3)
  world:remove(tower.entity, "Walker")
  t.step(32)
  t.equal({ health_of(enemy), x_of(tower) }, { 80, 40 })
end)

tm.test("without a position it idles", function(t)
  local stance = world:get(world:spawn(nil, { Stance = {}, Weapon = {} }), "Stance")
  t.step(50)
  t.equal({ stance:order_move(1, 1), stance.activity }, { false, "idle" })
end)

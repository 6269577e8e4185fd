-- Random structural changes, made also from inside systems and hooks, beside a plain model of the world.
-- With the setting `trials`, the same changes are made inside `world:try` as well.

local tm = require "tidemill"
local world = tm.world

local NAMES = { "Plain", "Tag", "Hooked", "Listed", "Wide" }
local model = tm.scratch()
local act

local function between(low, high)
  -- Dice of its own, so that a trial's concealed ones do not repeat.
  model.dice = (model.dice * 48271) % 2147483647
  return low + model.dice % (high - low + 1)
end

local function sometimes(e)
  if model.depth < 3 and between(1, 3) == 1 then
    model.depth = model.depth + 1
    act(e)
    model.depth = model.depth - 1
  end
end

-- Each hook must alternate with its counterpart.
local function flip(kind, e, value)
  if not model.is_trying then
    assert((model[kind][e] or false) ~= value, ("%s of %d came twice"):format(kind, e))
    model[kind][e] = value or nil
  end
  sometimes(e)
end

tm.component("Plain", { state = { value = 0 } })
tm.component("Tag", {})
tm.component(
  "Listed",
  { config = { limit = 1 }, state = { value = 0, items = tm.list(tm.int()), label = "" } }
)
tm.component("Wide", { state = { a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, value = 0 } })
tm.component("Hooked", {
  state = { value = 0 },
  init = function(self)
    flip("started", self.entity, true)
  end,
  remove = function(self)
    flip("started", self.entity, false)
  end,
  on = {
    poke = function(self)
      sometimes(self.entity)
    end,
  },
})
tm.resource("Counter", { state = { value = 0, items = tm.list(tm.int()) } })

tm.system("watch", {
  query = { "Plain", "Hooked" },
  without = { "Tag" },
  enter = function(plain, hooked, e)
    assert(plain.value and hooked.value)
    flip("entered", e, true)
  end,
  exit = function(plain, hooked, e)
    assert(plain.value and hooked.value)
    flip("entered", e, false)
  end,
})
tm.system("watch_widths", {
  query = { "Wide" },
  without = { "Listed" },
  enter = function(_, e)
    flip("widened", e, true)
  end,
  exit = function(_, e)
    flip("widened", e, false)
  end,
})
tm.system("marked", { query = { "Wide" }, changed = { "Wide" }, interval = 5, each = function() end })

local function record(e, name, value)
  if not model.is_trying then
    model.rows[e] = model.rows[e] or {}
    model.rows[e][name] = value
  end
end

local function fields(name)
  return name ~= "Tag" and { value = between(1, 1000), limit = name == "Listed" and between(1, 2) or nil }
    or {}
end

local actions = {}

function actions.spawn()
  local overrides = {}
  for _, name in ipairs(NAMES) do
    overrides[name] = between(1, 2) == 1 and fields(name) or nil
  end
  -- Hooks run before the id is returned, so the model learns it from a bare spawn and then adds.
  local e = world:spawn(nil, { Plain = overrides.Plain, Tag = overrides.Tag, Listed = overrides.Listed })
  assert(model.is_trying or not model.seen[e], "an id came twice")
  model.seen[e] = not model.is_trying or model.seen[e]
  model.ids[between(1, 40)] = e
  for _, name in ipairs { "Plain", "Tag", "Listed" } do
    record(e, name, overrides[name] and (overrides[name].value or true))
  end
end

function actions.despawn(e)
  local is_outermost = not model.leaving[e]
  model.leaving[e] = true
  world:despawn(e)
  if is_outermost then
    model.leaving[e] = nil
    assert(not world:alive(e))
    model.rows[e] = model.is_trying and model.rows[e] or nil
  end
end

function actions.add(e, name)
  if world:alive(e) and not world:has(e, name) then
    local given = fields(name)
    record(e, name, given.value or true)
    world:add(e, name, given)
  end
end

function actions.remove(e, name)
  world:remove(e, name)
  if world:alive(e) and not world:has(e, name) then
    record(e, name, nil)
  end
end

function actions.write(e, name)
  local view = name ~= "Tag" and world:get(e, name)
  if view then
    view.value = between(1, 1000)
    record(e, name, view.value)
  end
  if view and name == "Listed" then
    table.insert(view.items, view.value)
    view.label = tostring(view.value)
  end
end

function actions.other(e)
  local counter = world:resource "Counter"
  counter.value, counter.items[1] = math.random(100), between(1, 9)
  world:send(e, "poke")
  world:cancel(between(1, 200))
  world:after(between(1, 9), world:alive(e) and e or nil, "poke", { e })
end

local function trial()
  local was_trying, depth, leaving, ids = model.is_trying, model.depth, model.leaving, model.ids
  model.is_trying, model.leaving, model.ids = true, {}, table.move(ids, 1, 40, 1, {})
  for e in pairs(leaving) do
    model.leaving[e] = true
  end
  local ok, problem = pcall(world.try, world, function()
    for _ = 1, between(1, 8) do
      act()
    end
    assert(between(1, 3) > 1, "planned")
  end)
  assert(ok or problem:find "planned", problem)
  model.is_trying, model.depth, model.leaving, model.ids = was_trying, depth, leaving, ids
end

local CHOICES =
  { "spawn", "spawn", "despawn", "add", "add", "add", "add", "remove", "write", "write", "other" }

function act(near)
  if tm.settings.trials and between(1, 12) == 1 then
    return trial()
  end
  local e = near and between(1, 2) == 1 and near or model.ids[between(1, 40)] or 1
  actions[CHOICES[between(1, #CHOICES)]](e, NAMES[between(1, #NAMES)])
end

local function compare()
  local count, members = 0, 0
  for e, row in pairs(model.rows) do
    count = count + 1
    for _, name in ipairs(NAMES) do
      local view = world:get(e, name)
      assert((view and (name == "Tag" or view.value)) == row[name], ("%s of %d differs"):format(name, e))
    end
    members = members + (row.Plain and row.Wide and 1 or 0)
    assert(model.started[e] == (row.Hooked and true), "init and remove do not pair up")
    assert(
      model.entered[e] == (row.Plain and row.Hooked and not row.Tag or nil),
      "enter and exit do not pair up"
    )
    assert(
      model.widened[e] == (row.Wide and not row.Listed or nil),
      "the second enter and exit do not pair up"
    )
  end
  for _, kind in ipairs { "started", "entered", "widened" } do
    for e in pairs(model[kind]) do
      assert(model.rows[e], "a despawned entity missed a hook")
    end
  end
  assert(world:count() == count and world:count("Plain", "Wide") == members)
end

tm.system("stir", {
  query = { "Plain" },
  pre = function()
    model.due, model.last = {}, 0
    for e, row in pairs(model.rows) do
      model.due[e] = row.Plain and true
    end
  end,
  each = function(plain, e)
    assert(model.due[e] and plain.value == model.rows[e].Plain and e % 2 ^ 24 > model.last)
    model.due[e], model.last = nil, e % 2 ^ 24
    sometimes(e)
    for other in pairs(model.due) do
      model.due[other] = model.due[other] == true and world:has(other, "Plain") or "lapsed"
    end
  end,
  post = function()
    for e, due in pairs(model.due) do
      assert(due == "lapsed", ("%d matched all along and was not visited"):format(e))
    end
    for _ = 1, 12 do
      act()
    end
    compare()
  end,
})

tm.setup(function()
  model.dice, model.depth = math.random(1000000), 0
  for _, name in ipairs { "rows", "ids", "seen", "started", "entered", "widened", "leaving" } do
    model[name] = {}
  end
end)

return { trial = trial }

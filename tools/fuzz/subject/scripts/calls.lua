-- Turns bytes into calls. Their arguments come from a pool of odd values, which their results join.

local tm = require "tidemill"
local world = tm.world

local run = tm.scratch()

local METHODS =
  [[spawn spawn despawn alive get get has add add remove touch template count query resource emit send call
  after cancel command nearest within add_grid set_cost cost path finish set_phase result moves
  spawn_many despawn_all add_all remove_all]]
local WORDS =
  "Bag Named Ship Box Hook Position Town poke words spot mood kind friend on extra size items name x wild"

---@type any[], any[]
local calls, constants =
  {}, { 0, 1, 2, 3, 7, -1, 0.5, 2 ^ 24, 2 ^ 53, 1e308, 1 / 0, 0 / 0, true, false, "", "\255", tm.null }
for word in WORDS:gmatch "%S+" do
  constants[#constants + 1] = word
end

---@param count integer
---@return integer
local function choose(count)
  run.at = run.at + 1
  return 1 + (run.bytes:byte(run.at) or 0) % count
end

---@return any
local function pick()
  local source = choose(3) == 1 and run.pool or constants
  return source[choose(source == constants and #constants + 1 or 8)]
end

local function act()
  if run.at >= #run.bytes or run.depth > 4 then
    return
  end
  local call, a, b, c, d = calls[choose(#calls)], pick(), pick(), pick(), pick()
  run.depth = run.depth + 1
  local ok, result = pcall(call, a, b, c, d)
  run.depth = run.depth - 1
  if ok and result ~= nil then
    run.pool[choose(8)] = result
  elseif not ok and tostring(result):find("[kernel]", 1, true) then
    run.fault = result
  end
end

for name in METHODS:gmatch "%S+" do
  calls[#calls + 1] = function(a, b, c, d)
    return world[name](world, a, b, c, d, pick())
  end
end
for _, call in ipairs {
  function(view, field)
    return view[field]
  end,
  function(view, field, value)
    view[field] = value
  end,
  function(key, value)
    return { [key] = value }
  end,
  function(e, key, value)
    return { [e] = { [key] = value } }
  end,
  function(value)
    for _, item in pairs(value) do
      run.pool[1] = item
    end
  end,
  function()
    world:try(function()
      act()
      act()
    end)
  end,
  next,
  tostring,
  table.insert,
  table.sort,
  tm.log,
  tm.metric,
} do
  calls[#calls + 1] = call
end

tm.component("Hook", { init = act, remove = act, on = { poke = act } })
tm.system(
  "watch",
  { query = { "Named" }, without = { "Box" }, changed = { "Named" }, each = act, enter = act, exit = act }
)
tm.setup(function()
  run.bytes, run.at, run.depth, run.pool, run.fault = "", 0, 0, {}, nil
end)

---@param bytes string
return function(bytes)
  run.bytes = bytes
  while run.at < #bytes do
    act()
  end
  assert(not run.fault, "kernel fault: " .. tostring(run.fault))
end

-- Computer players that are written in Lua, and the two that every game gets.

local declarations = require "declarations"
local errors = require "errors"
local game = require "game"
local native = require "native"
local running = require "running"
local sandbox = require "sandbox"
local trials = require "trials"

local kernel, set_thinker = native.kernel, native.bind "set_thinker"
local report_search, must_stop_search = native.bind "report_search", native.bind "must_stop_search"
local random = sandbox.globals.math.random

local DEFAULT_NODES = 10000

local engines = {
  ---@type table<string, { task: kernel.Task, interval: integer }>
  by_name = {},
  ---@type table<integer, table> By seat.
  memories = {},
}

declarations.add("engine", "first", {
  doc = "Plays the first move that the game lists.",
  think = function(seat)
    return game.moves(seat)[1]
  end,
})

declarations.add("engine", "random", {
  doc = "Plays any move that the game lists.",
  think = function(seat)
    local moves = game.moves(seat)
    return #moves > 0 and moves[random(#moves)] or nil
  end,
})

function engines.link()
  for _, engine in ipairs(declarations.all "engine") do
    if engine.spec.think then
      local task = running.new_task(("engine `%s`"):format(engine.name), engine.spec.think)
      engines.by_name[engine.name] = { task = task, interval = engine.spec.interval or 1 }
    else
      errors.report(engine.site, ("the engine `%s` has no `think`"):format(engine.name))
    end
  end
end

local function exhausted(budget, nodes)
  if type(nodes) ~= "number" then
    errors.expect(false, "the nodes for budget:exhausted(nodes)", "a number", nodes)
  end
  return must_stop_search(kernel, nodes) or nodes >= budget.nodes
end

local function report(_, depth, nodes)
  if type(depth) ~= "number" or type(nodes) ~= "number" then
    errors.fail("budget:report(depth, nodes) takes two numbers")
  end
  report_search(kernel, depth, nodes)
end

---@param name string
---@param seat integer
---@param nodes integer?
---@return { command: string, args: table? }?
function engines.think(name, seat, nodes)
  local engine = engines.by_name[name]
  if not engine then
    errors.fail(("unknown engine `%s`"):format(errors.label(name)), errors.suggest(name, engines.by_name))
  end
  errors.expect(
    type(seat) == "number" and seat >= 1 and seat <= game.seats(),
    "the seat",
    "one of the game's",
    seat
  )
  engines.memories[seat] = engines.memories[seat] or {}
  local budget = { nodes = nodes or DEFAULT_NODES, exhausted = exhausted, report = report }
  set_thinker(kernel, seat)
  local move = trials.read_only(engine.task, seat, engines.memories[seat], budget)
  set_thinker(kernel, 0)
  return move
end

return engines

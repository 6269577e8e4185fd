-- What the playroom asks of a game. An engine's move is held here between thinking and playing, so that it
-- becomes Rust data only if somebody wants to see it.

local checks = require "checks"
local commands = require "commands"
local engines = require "engines"
local errors = require "errors"
local game = require "game"
local modules = require "modules"
local native = require "native"
local order = require "order"
local running = require "running"
local ticks = require "ticks"
local trials = require "trials"

local signals, tasks = native.signals, game.tasks

local OVER, NOBODY = -2, -1
local MOVE = '{ command = "name", args = { ... } }'

-- The JIT drops a trace that returns into the `xpcall` around a call from Rust, which would leave all that follows
-- a script's last loop to the interpreter. A function that it cannot compile ends the trace in time.
---@type fun()
local end_trace = coroutine.running

local playing = {}

---@type any, any
local held_command, held_args

---@return table
function playing.rules()
  ---@type table<string, any>
  local rules = { min_seats = game.min_seats, max_seats = game.max_seats, engines = {}, commands = {} }
  for name, engine in next, engines.by_name do
    rules.engines[name] = engine.interval
  end
  for name, command in next, commands.by_name do
    rules.commands[name] = {}
    for argument in order.pairs(command.args.fields) do
      table.insert(rules.commands[name], argument)
    end
  end
  for name in next, tasks do
    rules[name] = true
  end
  return rules
end

playing.seats, playing.phase, playing.result, playing.moves = game.seats, game.phase, game.result, game.moves

---@return integer The seat to move, `NOBODY` or `OVER`.
local function standing()
  return game.is_over() and OVER or game.turn() or NOBODY
end
playing.standing = standing

---Calls `text`, `transcript` or `parse` of tm.game.
---@return any, any
local function ask(name, a, b)
  if tasks[name] then
    return trials.read_only(tasks[name], a, b)
  end
end

---@param name "text"|"transcript"
---@param info table?
---@return string?
function playing.write(name, info)
  local text = ask(name, info)
  if tasks[name] and type(text) ~= "string" then
    running.task = tasks[name]
    errors.expect(false, ("the result of `%s`"):format(name), "text", text)
  end
  return text
end

---@param seat integer
---@param line string
---@return table|string? move_or_reason
function playing.parse(seat, line)
  local move, reason = ask("parse", seat, line)
  return type(move) == "table" and move or type(reason) == "string" and reason or nil
end

---@param code string
---@return any
function playing.inspect(code)
  return (trials.read_only { label = "inspect", fn = modules.compile("inspect", code) })
end

---@param name string
---@param seat integer
---@param nodes number
---@return boolean has_move
function playing.think(name, seat, nodes)
  local move = engines.think(name, seat, nodes)
  if not move then
    return false
  end
  local entries = checks.entries_of(move)
  if not entries or type(entries.command) ~= "string" then
    running.task = engines.by_name[name].task
    errors.fail(("`think` must return nil or a move like %s, not %s"):format(MOVE, errors.describe(move)))
  end
  ---@cast entries -?
  held_command, held_args = entries.command, entries.args
  end_trace()
  return true
end

---@return { command: string, args: any }
function playing.held_move()
  local args = checks.copy_any(held_args, 0)
  return { command = held_command, args = args ~= checks.BAD and args or nil }
end

playing.begin_tick = ticks.begin

---Takes back a `begin_tick` after which nothing was accepted.
function playing.cancel_tick()
  signals.tick = signals.tick - 1
end

---@param seat integer
---@param name string? Without one, the held move is played.
---@param args any
---@return string? refusal
local function apply(seat, name, args)
  if not name then
    name, args = held_command, held_args
  end
  local _, reason = commands.issue(seat, name, args)
  if not reason then
    ticks.check_step(commands.by_name[name].apply)
  end
  return reason
end
playing.apply = apply

---@return integer standing
local function finish_tick()
  ticks.finish()
  local result = standing()
  end_trace()
  return result
end
playing.finish_tick = finish_tick

---@return integer standing
function playing.idle_tick()
  ticks.begin()
  return (finish_tick())
end

---A whole tick with the held move, in one call.
---@param seat integer
---@return integer|string standing_or_refusal
function playing.held_tick(seat)
  ticks.begin()
  local refusal = apply(seat)
  if refusal then
    playing.cancel_tick()
  end
  return refusal or (finish_tick())
end

---@param loser integer
---@param reason string
function playing.forfeit(loser, reason)
  local winners, scores = {}, {}
  for seat = 1, game.seats() do
    scores[seat] = seat == loser and 0 or 1
    winners[#winners + 1] = seat ~= loser and seat or nil
  end
  game.finish { winners = winners, scores = scores, reason = reason }
end

function playing.abort()
  if tasks.aborted then
    ticks.step(tasks.aborted)
  end
  game.finish { reason = "aborted" }
end

return playing

-- The rules of play that every game shares: seats, phases, turns, commands and the result.

local checks = require "checks"
local components = require "components"
local declarations = require "declarations"
local errors = require "errors"
local host = require "host"
local journal = require "journal"
local messages = require "messages"
local order = require "order"
local running = require "running"
local trials = require "trials"
local types = require "types"
local views = require "views"

local t = types.constructors
local MOST_SEATS = 1000
local RESOURCE = "tm.Game"
local RESULT =
  t.record { winners = t.list(t.int { min = 1 }), scores = t.list(t.number()), reason = t.text() }

-- As a resource, the game's progress is saved, hashed and undone like any other state.
declarations.add("resource", RESOURCE, {
  doc = "Where the game stands.",
  state = {
    seats = t.int { default = 1, min = 1 },
    phase = t.text(),
    is_over = false,
    result = t.optional(RESULT),
  },
})

---@class kernel.Command
---@field cause string Its name in the journal.
---@field phases table<string, boolean>?
---@field args kernel.Type
---@field copy_args fun(args: any): any
---@field check kernel.Task?
---@field apply kernel.Task?

local game = {
  min_seats = 1,
  max_seats = 1,
  ---@type table<string, kernel.Task> `turn`, `moves` and the other functions of `tm.game`.
  tasks = {},
  ---@type table<string, kernel.Command>
  commands = {},
}
local tasks, commands = game.tasks, game.commands

---@type any The view of the resource.
local progress
---@type string?
local start_phase
---@type table<string, table<string, boolean>> The phases that each may lead to.
local phases = {}

---@param declaration kernel.Declaration
local function link_rules(declaration)
  local spec, site = declaration.spec, declaration.site
  local seats = spec.seats or {}
  local low = seats.min or 1
  local high = seats.max or low
  if
    type(low) == "number"
    and type(high) == "number"
    and low % 1 == 0
    and high % 1 == 0
    and 1 <= low
    and low <= high
    and high <= MOST_SEATS
  then
    game.min_seats, game.max_seats = low, high
  else
    local message = ("`seats` must be like { min = 2, max = 4 }, with at most %d"):format(MOST_SEATS)
    errors.report(site, message, { word = "seats" })
  end
  for phase, successors in order.pairs(spec.phases or {}) do
    if type(phase) ~= "string" or type(successors) ~= "table" then
      errors.report(
        site,
        '`phases` must be like { placing = { "scoring" }, scoring = {} }',
        { word = "phases" }
      )
      break
    end
    phases[phase] = phases[phase] or {}
    for _, successor in ipairs(successors) do
      phases[phase][successor], phases[successor] = true, phases[successor] or {}
    end
  end
  start_phase = spec.start
  if spec.phases and not phases[start_phase] then
    errors.report(
      site,
      "`start` must name one of the phases",
      { help = errors.suggest(start_phase or "", phases) }
    )
  elseif start_phase then
    phases[start_phase] = phases[start_phase] or {}
  end
  for key, value in order.pairs(spec) do
    tasks[key] = type(value) == "function" and running.new_task(("`%s` of tm.game"):format(key), value) or nil
  end
end

---@param declaration kernel.Declaration
---@return kernel.Command
local function link_command(declaration)
  ---@type table<string, any>, table<string, any>
  local spec, command = declaration.spec, { cause = "command:" .. declaration.name }
  for _, phase in ipairs(spec.phases) do
    command.phases = command.phases or {}
    command.phases[phase] = true
    if not phases[phase] then
      local details = { help = errors.suggest(phase, phases), word = phase }
      errors.report(declaration.site, ("unknown phase `%s`"):format(phase), details)
    end
  end
  local fields = {}
  for name, declared in next, types.resolve_fields(spec.args, declaration.site) do
    fields[name] = { required = declared.default == nil and declared.kind ~= "optional" }
    for key, value in next, declared do
      fields[name][key] = value
    end
  end
  command.args = { kind = "record", fields = fields, site = declaration.site }
  local mistake = host.type_mistake(command.args)
  if mistake then
    errors.report(declaration.site, mistake, { word = "args" })
  else
    command.copy_args = checks.copier(command.args)
  end
  for _, key in ipairs { "check", "apply" } do
    command[key] = spec[key]
      and running.new_task(("`%s` of command `%s`"):format(key, declaration.name), spec[key])
  end
  return command
end

function game.link()
  progress = views.of_resource(components.resources[RESOURCE])
  game.is_declared = #declarations.all "game" > 0
  if game.is_declared then
    link_rules(declarations.all("game")[1])
  end
  for _, declaration in ipairs(declarations.all "command") do
    commands[declaration.name] = link_command(declaration)
  end
end

---@param seats integer? The fewest, by default.
function game.begin(seats)
  seats = seats or game.min_seats
  if type(seats) ~= "number" or seats < game.min_seats or seats > game.max_seats then
    errors.fail(
      ("this game has %d to %d seats, not %s"):format(game.min_seats, game.max_seats, errors.label(seats))
    )
  end
  progress.seats, progress.phase = seats, start_phase or ""
end

---@return integer
function game.seats()
  return progress.seats
end

---@return boolean
function game.is_over()
  return progress.is_over
end

---@return string?
function game.phase()
  local phase = progress.phase
  return phase ~= "" and phase or nil
end

---@param phase string
function game.set_phase(phase)
  local current = progress.phase
  if not phases[phase] then
    errors.fail(("unknown phase `%s`"):format(errors.label(phase)), errors.suggest(phase, phases))
  elseif phase ~= current and phases[current] and not phases[current][phase] then
    errors.fail(
      ("the phase `%s` does not lead to `%s`"):format(current, phase),
      "list it in `phases` of tm.game"
    )
  end
  progress.phase = phase
end

---@param seat any
---@return boolean
local function is_seat(seat)
  return type(seat) == "number" and seat >= 1 and seat <= progress.seats and seat % 1 == 0
end

---The seat to move; nil in real time, and once the game is over.
---@return integer?
function game.turn()
  if not tasks.turn or progress.is_over then
    return nil
  end
  local seat = trials.read_only(tasks.turn)
  if seat ~= nil and not is_seat(seat) then
    running.task = tasks.turn
    errors.fail(
      ("`turn` must return a seat from 1 to %d, not %s"):format(progress.seats, errors.describe(seat))
    )
  end
  return seat
end

---@param seat integer
---@return { command: string, args: table? }[]
function game.moves(seat)
  errors.expect(is_seat(seat), "the seat for world:moves", "one of the game's", seat)
  if not tasks.moves then
    errors.fail("this game does not list its moves", "give tm.game a function `moves`")
  elseif progress.is_over or tasks.turn and game.turn() ~= seat then
    return {}
  end
  local moves = trials.read_only(tasks.moves, seat)
  if type(moves) ~= "table" then
    running.task = tasks.moves
    errors.expect(false, "the result of `moves`", "a list", moves)
  end
  return moves
end

---The first result stands.
---@param result { winners: integer[]?, scores: number[]?, reason: string? }?
function game.finish(result)
  if not progress.is_over then
    progress.result = result or {}
    for _, seat in ipairs(progress.result.winners) do
      if not is_seat(seat) then
        progress.result = nil
        errors.expect(false, "each winner", "one of the game's seats", seat)
      end
    end
    progress.is_over = true
  end
end

---@return { winners: integer[], scores: number[], reason: string }?
function game.result()
  return progress.is_over and checks.copy_any(progress.result, 0) or nil
end

---Why the seat may not give the command now, whatever its arguments.
---@param seat any
---@param name any
---@return string?
local function objection(seat, name)
  local command = commands[name]
  if not command then
    local help = errors.suggest(name, commands)
    return ("unknown command `%s`"):format(errors.label(name)) .. (help and "; " .. help or "")
  elseif progress.is_over then
    return "the game is over"
  elseif not is_seat(seat) then
    return ("there is no seat %s: this game has %d"):format(errors.label(seat), progress.seats)
  elseif command.phases and not command.phases[progress.phase] then
    return ("`%s` cannot be played in the phase `%s`"):format(name, progress.phase)
  elseif tasks.turn then
    local mover = game.turn()
    if mover ~= seat then
      return mover and ("it is the turn of seat %d, not of seat %d"):format(mover, seat)
        or "it is nobody's turn"
    end
  end
  return nil
end

---@return false, string
local function refuse(seat, name, args, reason)
  journal.leave(journal.command(commands[name], seat, name, args, reason))
  return false, reason
end

---Applies a command and drains its events, or refuses it and changes nothing.
---@param seat integer
---@param name string
---@param args table?
---@return boolean accepted, string? reason
function game.command(seat, name, args)
  local reason = objection(seat, name)
  if reason then
    return refuse(seat, name, args, reason)
  end
  local command = commands[name]
  local checked = command.copy_args(args or {})
  if checked == checks.BAD then
    return refuse(seat, name, args, (host.explain(name, command.args, args or {}):gsub("\nhelp: ", "; ")))
  elseif command.check then
    local is_allowed, why = trials.read_only(command.check, seat, checked)
    if not is_allowed then
      return refuse(
        seat,
        name,
        args,
        type(why) == "string" and why or ("`%s` is not allowed now"):format(name)
      )
    end
  end
  local causes = journal.command(command, seat, name, checked)
  if command.apply then
    running.invoke(command.apply, 0, seat, checked)
  end
  messages.drain()
  journal.leave(causes)
  return true
end

return game

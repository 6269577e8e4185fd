-- The only way for a player to change the world.

local checks = require "checks"
local declarations = require "declarations"
local errors = require "errors"
local game = require "game"
local host = require "host"
local journal = require "journal"
local messages = require "messages"
local running = require "running"
local trials = require "trials"
local types = require "types"

---@class kernel.Command
---@field cause string Its name in the journal.
---@field phases table<string, boolean>?
---@field args kernel.Type
---@field copy_args fun(args: any): any
---@field check kernel.Task?
---@field apply kernel.Task?

local commands = {
  ---@type table<string, kernel.Command>
  by_name = {},
}
local by_name, phases = commands.by_name, game.phases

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

---Comes after the game's phases are known.
function commands.link()
  for _, declaration in ipairs(declarations.all "command") do
    by_name[declaration.name] = link_command(declaration)
  end
end

---Why the seat may not give the command now, whatever its arguments.
---@param seat any
---@param name any
---@return string?
local function objection(seat, name)
  local command = by_name[name]
  if not command then
    local help = errors.suggest(name, by_name)
    return ("unknown command `%s`"):format(errors.label(name)) .. (help and "; " .. help or "")
  elseif game.is_over() then
    return "the game is over"
  elseif not game.is_seat(seat) then
    return ("there is no seat %s: this game has %d"):format(errors.label(seat), game.seats())
  elseif command.phases and not command.phases[game.phase()] then
    return ("`%s` cannot be played in the phase `%s`"):format(name, game.phase())
  elseif game.tasks.turn then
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
  journal.leave(journal.command(by_name[name], seat, name, args, reason))
  return false, reason
end

---Applies a command and drains its events, or refuses it and changes nothing.
---@param seat integer
---@param name string
---@param args table?
---@return boolean accepted, string? reason
function commands.issue(seat, name, args)
  local reason = objection(seat, name)
  if reason then
    return refuse(seat, name, args, reason)
  end
  local command = by_name[name]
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

return commands

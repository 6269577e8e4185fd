-- The rules of play that every game shares: seats, phases, turns and the result.

local checks = require "checks"
local components = require "components"
local declarations = require "declarations"
local errors = require "errors"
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

local game = {
  min_seats = 1,
  max_seats = 1,
  ---@type table<string, kernel.Task> `turn`, `moves` and the other functions of `tm.game`.
  tasks = {},
  ---@type table<string, table<string, boolean>> The phases that each may lead to.
  phases = {},
}
local tasks, phases = game.tasks, game.phases

---@type any The view of the resource.
local progress
---@type string?
local start_phase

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

function game.link()
  progress = views.of_resource(components.resources[RESOURCE])
  game.is_declared = #declarations.all "game" > 0
  if game.is_declared then
    link_rules(declarations.all("game")[1])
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
game.is_seat = is_seat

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

return game

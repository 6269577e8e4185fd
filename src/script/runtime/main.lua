-- Everything that Rust calls. Each call returns true and a result, or false, after which `recover` says why.

require "tuning"

local api = require "api"
local checks = require "checks"
local commands = require "commands"
local components = require "components"
local declarations = require "declarations"
local engines = require "engines"
local entities = require "entities"
local errors = require "errors"
local frozen = require "frozen"
local game = require "game"
local hidden = require "hidden"
local host = require "host"
local inspection = require "inspection"
local journal = require "journal"
local messages = require "messages"
local modules = require "modules"
local native = require "native"
local observing = require "observing"
local pictures = require "pictures"
local playing = require "playing"
local plugins = require "plugins"
local profiling = require "profiling"
local running = require "running"
local space = require "space"
local systems = require "systems"
local testing = require "testing"
local text = require "text"
local ticks = require "ticks"
local views = require "views"

local now, list = running.now, components.list
local end_trials, set_thinker = native.bind "end_trials", native.bind "set_thinker"

local MOST_FRAMES = 20

local is_loading = true

modules.provide("tidemill", api.tm)

local entries = {
  register_scripts = modules.register,
  abandon_scripts = modules.abandon,
  apply_patch = declarations.apply_patch,
  changed_locals = hidden.changes,
  declare_plugin = plugins.declare,
  outline = require "outline",
  picture = pictures.take,
  search = inspection.search,
  entity_near = inspection.entity_near,
  describe_entity = inspection.describe,
  assignment = inspection.assignment,
  list_tasks = profiling.list_tasks,
  start_profiling = profiling.start_profiling,
  stop_profiling = profiling.stop_profiling,
  take_profile = profiling.take_profile,
}
for name, entry in next, playing do
  entries[name] = entry
end
for name, entry in next, observing do
  entries[name] = entry
end

---@param position integer
function entries.run_script(position)
  if not modules.scripts[position].status then
    modules.run(modules.scripts[position])
  end
end

---@return table
function entries.describe()
  plugins.replace_systems()
  declarations.is_open = false
  local properties = {}
  for position, property in ipairs(declarations.all "property") do
    properties[position] = { name = property.name, type = property.spec.type, site = property.site }
  end
  return { components = components.describe(), properties = properties }
end

---@param layouts table[]
function entries.link(layouts)
  components.place(layouts)
  systems.prepare()
  space.prepare()
  for _, define in ipairs { views.define, views.define_getter } do
    for _, component in ipairs(list) do
      define(component)
    end
  end
  journal.link(list)
  for _, part in ipairs { messages, game, commands, engines, ticks, pictures } do
    part.link()
  end
end

---@return table[]
function entries.take_problems()
  local problems = errors.problems
  errors.problems = {}
  return problems
end

---@param templates (kernel.Template|{ properties: table })[]
---@param scenarios table<string, kernel.Spawn[]>
function entries.publish(templates, scenarios)
  for number, template in ipairs(templates) do
    local properties = template.properties
    template.number, properties.id, properties.abstract = number, template.id, template.is_abstract
    checks.templates[template.id], entities.templates_by_number[number] = template, template
    api.templates[template.id] =
      frozen.deep(properties, "tm.templates", "change a template with a patch in YAML")
  end
  setmetatable(api.templates, nil)
  ticks.scenarios = scenarios
end

function entries.run_ready()
  for _, ready in ipairs(declarations.all "ready") do
    running.invoke(running.new_task("tm.ready", ready.spec.fn), 0)
  end
end

---Comes last, as each system's loop is chosen from the final values of the scripts' locals.
function entries.link_systems()
  systems.link()
  ticks.link_systems()
end

---Calls a component's `construct` or `migrate`, which work on data alone.
---@param id integer
---@param hook "construct"|"migrate"
---@param data any
---@param version integer?
---@return any
function entries.transform(id, hook, data, version)
  local closed = now.closed
  now.closed = 1
  local result = running.invoke(list[id + 1][hook], now.entity, data, version)
  now.closed = closed
  return result
end

function entries.finish_loading()
  local has_default_row = native.bind "has_default_row"
  for _, component in ipairs(list) do
    component.has_default_row = has_default_row(native.kernel, component.id)
  end
  hidden.remember()
  is_loading, now.closed = false, 0
end

---@param seats integer?
---@param scenario string?
function entries.start(seats, scenario)
  observing.reset_scratch()
  ticks.open(seats)
  ticks.setup()
  if scenario then
    ticks.scenario(scenario)
  end
  ticks.settle()
end

function entries.tick()
  ticks.begin()
  ticks.finish()
end

---Brings a restored world in line with content that has changed since its capture.
---@param changes { resources: integer[], lost: integer[][], gained: integer[][], mods: table<string, boolean> }
function entries.adapt(changes)
  for _, id in ipairs(changes.resources) do
    ticks.start_resource(list[id + 1])
  end
  for _, loss in ipairs(changes.lost) do
    entities.remove(loss[1], list[loss[2] + 1])
  end
  for _, gain in ipairs(changes.gained) do
    local e, component = gain[1], list[gain[2] + 1]
    if native.locate(e) and not component.get(e) then
      entities.add(e, component)
    end
  end
  ticks.setup(changes.mods)
  messages.drain()
end

---@param source string
---@param code string
---@return any
function entries.eval(source, code)
  journal.enter({ cause = "eval" }, 0)
  local result = modules.compile(source, code)()
  messages.drain()
  return result
end

---@return { name: string, site: kernel.Site? }[]
function entries.list_tests()
  local tests = {}
  for position, test in ipairs(declarations.all "test") do
    tests[position] = { name = test.name, site = test.site }
  end
  return tests
end

---@param position integer
function entries.run_test(position)
  local test = declarations.all("test")[position]
  ticks.open()
  running.invoke({ label = ("test `%s`"):format(test.name), site = test.site, fn = test.spec.fn }, 0, testing)
  messages.drain()
end

---@param problem any
---@return table
local function describe_error(problem)
  -- LuaJIT corrupts its stack if an allocation fails in a message handler. Recovery puts the limit back.
  host.lift_memory_limit()
  local frames = errors.frames(MOST_FRAMES)
  local labels = {}
  for _, task in ipairs(running.tasks) do
    labels[task.untimed or task.fn] = task.label
  end
  for _, frame in ipairs(frames) do
    -- `fn` is only the field through which the kernel calls a task.
    local name = frame.name ~= "fn" and frame.name or nil
    frame.name, frame.fn = labels[frame.fn] or name and "`" .. name .. "`", nil
  end
  return { problem = problem, frames = frames, raiser = errors.raiser() }
end

---Turns what was raised into text. That may run a script's `__tostring`, so it is protected too.
---@param problem any
---@return string
local function message_of(problem)
  local ok, message = pcall(running.is_from_rust(problem) and tostring or text.tostring, problem)
  if not ok then
    return "a script failed"
  elseif problem == nil or message == "table" then
    return ("a script raised %s as its error"):format(errors.describe(problem))
  end
  return message
end

local main =
  { entries = entries, heap = native.heap, message_names = messages.names, memories = engines.memories }

---@type any What the last failed call raised.
local caught

---After a failure it allocates and tidies nothing, as memory may be what ran out. `main.recover` does that.
---@param entry function
---@return boolean ok, any result
function main.call(entry, a, b, c, d)
  local ok, result = xpcall(entry, describe_error, a, b, c, d)
  if ok then
    return true, result
  end
  caught = result
  return false, nil
end

---Describes the failure of a call. A failure inside another call is raised there, so only the outermost tidies.
---@param is_outermost boolean
---@return table
function main.recover(is_outermost)
  -- Without room to call `describe_error`, the error comes bare.
  local failure = type(caught) == "table" and caught
    or { problem = caught or "not enough memory", frames = {} }
  local task, step, entity = running.task, running.step, running.entity()
  caught = nil
  if is_outermost then
    running.step, running.task, running.transitions, running.nesting = nil, nil, 0, 0
    now.entity, now.closed = 0, is_loading and 1 or 0
    end_trials(native.kernel, 0)
    set_thinker(native.kernel, 0)
  end
  return {
    message = message_of(failure.problem),
    is_duplicate = failure.problem == modules.ALREADY_REPORTED,
    is_from_script = type(failure.problem) == "string"
      and failure.raiser
      and errors.site_of(failure.raiser) ~= nil,
    is_broken_invariant = failure.raiser == ticks.check_invariants,
    frames = failure.frames,
    task = task and task.label,
    step = step and step.label,
    site = task and task.site or step and step.site,
    entity = entity ~= 0 and entity or nil,
  }
end

---@param id integer
---@param config table<string, any>
---@return table<string, any>
function main.freeze_config(id, config)
  for name, value in next, config do
    local title = type(value) == "table" and ("the config `%s.%s`"):format(list[id + 1].name, name) or name
    config[name] = frozen.deep(value, title, "to change it during play, copy it into a field under `state`")
  end
  return config
end

return main

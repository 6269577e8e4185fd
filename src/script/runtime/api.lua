-- The module `tidemill` that scripts require.

local checks = require "checks"
local declarations = require "declarations"
local errors = require "errors"
local frozen = require "frozen"
local host = require "host"
local journal = require "journal"
local metrics = require "metrics"
local running = require "running"
local scratch = require "scratch"
local types = require "types"
local world = require "world"

local floor, TICK_RATE = math.floor, host.tick_rate

---Filled in once the templates are resolved.
local templates = setmetatable({}, {
  __index = function()
    errors.fail(
      "tm.templates cannot be read while scripts load",
      "read it inside tm.ready, tm.setup, a system or a hook"
    )
  end,
})

---@type table<string, any>
local tm = {
  world = world.instance,
  dt = 1 / TICK_RATE,
  null = host.null,
  settings = frozen.deep(host.settings, "tm.settings", "set it in mod.yaml or with --set"),
  templates = frozen.wrap(templates, "tm.templates", "change a template with a patch in YAML"),
}

for name, constructor in next, types.constructors do
  tm[name] = constructor
end

for _, kind in ipairs { "component", "resource", "system", "command", "engine" } do
  tm[kind] = function(name, spec)
    declarations.add(kind, name, spec)
  end
end

for _, kind in ipairs { "component", "system", "command", "engine" } do
  tm["patch_" .. kind] = function(name, edit)
    declarations.patch(kind, name, edit)
  end
end

for _, kind in ipairs { "on", "test" } do
  tm[kind] = function(name, fn)
    errors.expect(type(fn) == "function", "the second argument of tm." .. kind, "a function", fn)
    declarations.append(kind, name, { fn = fn })
  end
end

function tm.invariant(name, fn, options)
  errors.expect(type(fn) == "function", "the second argument of tm.invariant", "a function", fn)
  errors.expect(options == nil or type(options) == "table", "the options of tm.invariant", "a table", options)
  local spec = { fn = fn }
  for key, value in next, options or spec do
    spec[key] = spec[key] or value
  end
  declarations.add("invariant", name, spec)
end

function tm.ready(fn)
  errors.expect(type(fn) == "function", "the argument of tm.ready", "a function", fn)
  declarations.append("ready", "ready", { fn = fn })
end

function tm.setup(fn)
  errors.expect(type(fn) == "function", "the argument of tm.setup", "a function", fn)
  declarations.append("setup", "setup", { fn = fn })
end

function tm.view(fn)
  errors.expect(type(fn) == "function", "the argument of tm.view", "a function", fn)
  declarations.append("view", "view", { fn = fn })
end

function tm.game(spec)
  declarations.add("game", "tm.game", spec)
end

function tm.patch_game(edit)
  errors.expect(type(edit) == "function", "the argument of tm.patch_game", "a function", edit)
  declarations.patch("game", "tm.game", edit)
end

function tm.property(name, declared)
  declarations.add("property", name, { type = types.resolve(declared, errors.site(), errors.label(name)) })
end

tm.scratch = scratch.new

function tm.ticks(seconds)
  errors.expect(
    type(seconds) == "number" and seconds - seconds == 0,
    "the seconds for tm.ticks",
    "a number",
    seconds
  )
  local exact = seconds * TICK_RATE
  local whole = floor(exact)
  local rest = exact - whole
  return (rest > 0.5 or rest == 0.5 and whole % 2 == 1) and whole + 1 or whole
end

---@param root string What an error calls the value.
---@param value any
---@return any
local function copy_of(root, value)
  local copy = checks.copy_any(value, 0)
  if copy == checks.BAD then
    checks.reject(root, { kind = "any" }, value)
  end
  return copy
end

function tm.copy(value)
  return (copy_of("tm.copy: value", value))
end

function tm.log(name, data)
  errors.expect(type(name) == "string", "the name for tm.log", "text", name)
  copy_of("tm.log: data", data)
  journal.log(name, data, running.now.entity)
end

tm.metric = metrics.record

tm.component("Position", { doc = "Where an entity stands.", state = { x = 0, y = 0 } })

setmetatable(tm, {
  __index = function(_, name)
    errors.fail(("there is no tm.%s"):format(errors.label(name)), errors.suggest(name, tm))
  end,
})

return { tm = frozen.wrap(tm, "the module `tidemill`"), templates = templates }

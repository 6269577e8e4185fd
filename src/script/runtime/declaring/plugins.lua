-- Declares what a host brings in Rust, as a script would, and carries out the commands of native systems.

local components = require "components"
local declarations = require "declarations"
local errors = require "errors"
local frozen = require "frozen"
local modules = require "modules"
local native = require "native"
local running = require "running"
local types = require "types"
local world = require("world").instance --[[@as any]]

local kernel, signals, now, unmark = native.kernel, native.signals, running.now, native.bind "unmark"

local ITEMS_PER_ORDER = 6

---@class kernel.NativeSystem
---@field name string
---@field accessed string[]
---@field written string[]
---@field names string[][] Each a key of the declaration, and a name to list under it.
---@field interval integer?
---@field run fun(query: integer, is_watched: boolean, listed: tm.Entity[]?): table|false|nil, string, tm.Entity

local plugins = {}

---@type table<function, kernel.NativeSystem> By the `each` that stands in for it.
local natives = {}
---@type kernel.NativeSystem[]
local replacements = {}

---@param spec table
---@param system kernel.NativeSystem
local function take_over(spec, system)
  function spec.each()
    errors.fail(
      ("the `each` of `%s` is native, and cannot be called"):format(system.name),
      "replace it whole"
    )
  end
  natives[spec.each], spec.interval = system, system.interval or spec.interval
  for _, entry in ipairs(system.names) do
    spec[entry[1]] = spec[entry[1]] or {}
    table.insert(spec[entry[1]], entry[2])
  end
end

---@param title string
---@param call function Returns a result, or nil and a message.
---@return function
local function raising(title, call)
  return function(...)
    local result, problem = call(...)
    if problem then
      errors.fail(("%s: %s"):format(title, problem))
    end
    return result
  end
end

---@param name string
---@param declared { name: string, doc: string, state: table }[]
---@param plugin table
function plugins.declare(name, declared, plugin)
  for _, component in ipairs(declared) do
    for field, described in next, component.state do
      local make, options = types.constructors[described.kind], described.options
      component.state[field] = described.kind == "enum" and make(described.values, options) or make(options)
    end
    declarations.add("component", component.name, { doc = component.doc, state = component.state })
  end
  for _, system in ipairs(plugin.systems) do
    local spec = { query = { unpack(system.accessed) } }
    take_over(spec, system)
    declarations.add("system", system.name, spec)
  end
  table.move(plugin.replacements, 1, #plugin.replacements, #replacements + 1, replacements)
  for _, listener in ipairs(plugin.listeners) do
    local function hear(data)
      local problem = signals.depth == 0 and listener.hear(data)
      if problem then
        errors.fail(problem)
      end
    end
    declarations.append("on", listener.name, { fn = hear })
  end
  for key, call in next, plugin.functions do
    plugin.functions[key] = raising(name .. "." .. key, call)
  end
  if next(plugin.functions) then
    modules.provide(name, frozen.wrap(plugin.functions, ("the module `%s`"):format(name)))
  end
end

---Comes after the scripts' own patches, so that it replaces what they have made of a system.
function plugins.replace_systems()
  local declared = declarations.by_name "system"
  for _, system in ipairs(replacements) do
    if declared[system.name] then
      take_over(declared[system.name].spec, system)
    else
      local message = ("a plugin replaces the unknown system `%s`"):format(system.name)
      errors.report(nil, message, { help = errors.suggest(system.name, declared) })
    end
  end
end

---Carries out the commands of entity `e`, if they start at `position`, and returns where the next ones start.
---@param orders table
---@param position integer
---@param e tm.Entity
---@return integer
local function obey(orders, position, e)
  local is_alive = native.locate(e) ~= nil
  now.entity = e
  while orders[position] == e do
    local method, a, b, c, d = unpack(orders, position + 1, position + ITEMS_PER_ORDER - 1)
    if is_alive and method ~= "set" then
      world[method](world, a, b, c, d)
    elseif is_alive and world:has(a, b) then
      world:get(a, b)[c] = d
    end
    position = position + ITEMS_PER_ORDER
  end
  now.entity = 0
  return position
end

---The components that the system may write, variants included.
---@param system kernel.NativeSystem
---@param declaration kernel.Declaration
---@param query kernel.Query
---@return kernel.Component[]
local function written_by(system, declaration, query)
  local is_queried, written = {}, {}
  for _, component in ipairs(query.with) do
    is_queried[component] = true
  end
  for _, name in ipairs(system.accessed) do
    local component = components.lookup(name)
    if component and not is_queried[component] then
      local message = ("the native system `%s` asks for `%s`, which is not in its query"):format(
        system.name,
        name
      )
      errors.report(declaration.site, message, { word = "query" })
    end
  end
  for _, name in ipairs(system.written) do
    local variants = (components.lookup(name) or { variants = {} }).variants
    table.move(variants, 1, #variants, #written + 1, written)
  end
  return written
end

---For a native system: a function that visits some keys, and one that visits the whole query.
---@param declaration kernel.Declaration
---@param query kernel.Query
---@param watcher integer -1 without `changed`.
---@return fun(keys: any, count: integer)?, (fun(): boolean)?
function plugins.loops(declaration, query, watcher)
  local system = natives[declaration.spec.each]
  if not system then
    return nil, nil
  end
  local written = written_by(system, declaration, query)

  local function run(listed)
    local is_watched = false
    for _, component in ipairs(written) do
      is_watched = is_watched or component.is_watched or signals[component.write_signal] ~= 0
    end
    local orders, problem, e = system.run(query.id, is_watched, listed)
    if problem then
      now.entity = e
      errors.fail(problem)
    end
    return orders
  end

  local function visit(keys, count)
    local listed = {}
    for position = 1, count do
      listed[position] = native.id_of(keys[position - 1])
    end
    local orders, position = run(listed), 1
    for _, e in ipairs(listed) do
      position = orders and obey(orders, position, e) or position
      if watcher >= 0 then
        unmark(kernel, watcher, e)
      end
    end
  end

  local function sweep()
    local orders, position = run(), 1
    while orders and orders[position] do
      position = obey(orders, position, orders[position])
    end
    return true
  end

  return visit, sweep
end

return plugins

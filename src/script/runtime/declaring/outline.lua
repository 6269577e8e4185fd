-- Describes the declarations and the API itself as plain data, for editors and reference pages.

local api = require "api"
local commands = require "commands"
local components = require "components"
local declarations = require "declarations"
local errors = require "errors"
local frozen = require "frozen"
local order = require "order"
local systems = require "systems"
local testing = require "testing"
local world = require "world"

---@param fn function
---@return table
local function describe_method(fn)
  local info, parameters = debug.getinfo(fn, "u"), {}
  for index = 2, info.nparams do
    parameters[#parameters + 1] = debug.getlocal(fn, index)
  end
  parameters[#parameters + 1] = info.isvararg and "..." or nil
  return { receiver = debug.getlocal(fn, 1), parameters = parameters, site = errors.site_of(fn) }
end

---@param kind string
---@param list { name: string }[]
---@return table[]
local function describe_all(kind, list)
  local declared, described = declarations.by_name(kind), {}
  for position, item in ipairs(list) do
    local spec = declared[item.name] and declared[item.name].spec or {}
    local args = kind == "command" and commands.by_name[item.name].args or nil
    described[position] =
      { name = item.name, doc = spec.doc, query = spec.query, interval = spec.interval, args = args }
  end
  return described
end

---@return table<string, string[]>
local function offered_names()
  local owners = { tidemill = api.tm, ["tm.World"] = world.methods, ["tm.Test"] = testing }
  for kind, shape in next, declarations.SHAPES do
    owners[("tm.%s%sSpec"):format(kind:sub(1, 1):upper(), kind:sub(2))] = shape
  end
  local offered = {}
  for class, owner in next, owners do
    offered[class] = {}
    for name in order.pairs(frozen.raw(owner)) do
      -- A spec's `fn` is an argument of its own to scripts.
      offered[class][#offered[class] + 1] = name ~= "fn" and name or nil
    end
  end
  return offered
end

return function()
  local methods = {}
  for _, component in ipairs(components.list) do
    methods[component.name] = {}
    for name, fn in next, component.methods do
      methods[component.name][name] = describe_method(fn)
    end
  end
  return {
    methods = methods,
    system = describe_all("system", systems.list),
    command = describe_all("command", declarations.all "command"),
    engine = describe_all("engine", declarations.all "engine"),
    api = offered_names(),
  }
end

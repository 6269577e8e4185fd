-- The type constructors. A type is a plain table, which `declarations.rs` reads.

local errors = require "errors"
local frozen = require "frozen"
local order = require "order"

---@class kernel.Type
---@field kind string
---@field site kernel.Site?
---@field default any
---@field doc string?
---@field required boolean?
---@field min number?
---@field max number?
---@field values (string|integer)[]?
---@field key kernel.Type?
---@field item kernel.Type?
---@field fields table<string, kernel.Type>?

local types = {
  ---@type table<string, function>
  constructors = {},
}
local constructors = types.constructors

-- A type that is used twice at each level doubles, and all that reads it walks it whole.
local MOST_PARTS = 10000
local TOO_LARGE = ("a type can consist of at most %d others"):format(MOST_PARTS)
local SMALLER = "use tm.any() for a part of it"

---@type table<table, integer> Each type, with how many it consists of.
local made = setmetatable({}, { __mode = "k" })

local OPTIONS = { default = "any", doc = "string", required = "boolean" }
local NUMBER_OPTIONS =
  { default = "any", doc = "string", required = "boolean", min = "number", max = "number" }
local BARE_KINDS = { number = "number", boolean = "bool", string = "text" }

---@param declared kernel.Type
---@return integer
local function count_parts(declared)
  local count = 1 + (made[declared.key] or 0) + (made[declared.item] or 0)
  for _, field in next, declared.fields or {} do
    count = count + made[field]
  end
  return count
end

---@param declared kernel.Type
---@param options table?
---@return kernel.Type
local function finish(declared, options)
  local kind = declared.kind
  declared.site = declared.site or errors.site()
  made[declared] = count_parts(declared)
  if made[declared] > MOST_PARTS then
    errors.fail(TOO_LARGE, SMALLER)
  end
  if options ~= nil and type(options) ~= "table" then
    local help = ("write tm.%s { default = ... }"):format(kind)
    errors.report(declared.site, ("the options of tm.%s must be a table"):format(kind), { help = help })
    return declared
  end
  local known = (kind == "number" or kind == "int") and NUMBER_OPTIONS or OPTIONS
  for name, value in order.pairs(options or {}) do
    if not known[name] then
      local message = ("tm.%s has no option `%s`"):format(kind, errors.label(name))
      errors.report(declared.site, message, { help = errors.suggest(name, known), word = errors.label(name) })
    elseif known[name] ~= "any" and known[name] ~= type(value) then
      local message = ("`%s` must be a %s, not %s"):format(name, known[name], errors.describe(value))
      errors.report(declared.site, message, { word = name })
    else
      declared[name] = value
    end
  end
  return declared
end

---@param value any
---@return boolean
function types.is_type(value)
  return made[value] ~= nil
end

---The type that `value` declares. After a mistake it is `any`, so that no further errors follow from it.
---@param value any
---@param site kernel.Site?
---@param name string? The field that it is for.
---@return kernel.Type
function types.resolve(value, site, name)
  if made[value] then
    return value
  elseif BARE_KINDS[type(value)] then
    return finish { kind = BARE_KINDS[type(value)], default = value, site = site }
  end
  local help = type(value) == "function" and "call it, as in tm.number()"
    or "use a number, a boolean or text as the default, or a type such as tm.list(tm.text())"
  local message = ("%s must be a type, not %s"):format(
    name and "`" .. name .. "`" or "this",
    errors.describe(value)
  )
  errors.report(site, message, { help = help, word = name })
  return finish { kind = "any", site = site }
end

---@param fields table
---@return integer
function types.count_fields(fields)
  local count = 0
  for _ in next, frozen.raw(fields) do
    count = count + 1
  end
  return count
end

---@param fields any
---@param site kernel.Site?
---@return table<string, kernel.Type>
function types.resolve_fields(fields, site)
  local resolved = {}
  if type(fields) ~= "table" or made[fields] then
    errors.report(
      site,
      "fields must be a table of names and types",
      { help = "write { name = tm.number() }" }
    )
    return resolved
  elseif types.count_fields(fields) >= MOST_PARTS then
    errors.report(site, TOO_LARGE, { help = SMALLER })
    return resolved
  end
  for name, value in order.pairs(fields) do
    if type(name) ~= "string" then
      errors.report(site, "each field needs a name", { help = "write { name = tm.number() }" })
    elseif errors.check_name(name, site) then
      resolved[name] = types.resolve(value, site, name)
    end
  end
  return resolved
end

for _, kind in ipairs { "number", "int", "bool", "text", "key", "entity", "template", "any" } do
  constructors[kind] = function(options)
    return (finish({ kind = kind }, options))
  end
end

function constructors.enum(values, options)
  errors.expect(type(values) == "table", "the values of tm.enum", "a list", values)
  return (finish({ kind = "enum", values = table.move(frozen.raw(values), 1, #values, 1, {}) }, options))
end

function constructors.list(item, options)
  return (finish({ kind = "list", item = types.resolve(item, errors.site()) }, options))
end

function constructors.map(key, item, options)
  local site = errors.site()
  return (finish({ kind = "map", key = types.resolve(key, site), item = types.resolve(item, site) }, options))
end

function constructors.record(fields, options)
  return (finish({ kind = "record", fields = types.resolve_fields(fields, errors.site()) }, options))
end

function constructors.optional(item, options)
  return (finish({ kind = "optional", item = types.resolve(item, errors.site()) }, options))
end

return types

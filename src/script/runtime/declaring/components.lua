-- The declared components and resources, with what variants inherit filled in.

local declarations = require "declarations"
local errors = require "errors"
local host = require "host"
local order = require "order"
local running = require "running"
local types = require "types"

local MOST_BASES, MOST_FIELDS, MOST_REQUIRED = 16, host.max_fields, host.max_per_entity

---@class kernel.Component
---@field name string
---@field site kernel.Site?
---@field is_resource boolean
---@field parent kernel.Component?
---@field depth integer How many components it extends, directly or not.
---@field requires string[]
---@field config table<string, kernel.Type>
---@field state table<string, kernel.Type>
---@field input kernel.Type?
---@field methods table<string, function>
---@field on table<string, kernel.Task>
---@field init kernel.Task?
---@field remove kernel.Task?
---@field construct kernel.Task?
---@field migrate kernel.Task?
---@field doc string?
---@field log string? Its own text in the journal.
---@field version integer
---@field id integer From here on, set once the schemas are frozen.
---@field stride integer
---@field cells string[] The state fields in row order.
---@field config_names string[] The config fields in the order of the schema.
---@field variants kernel.Component[] Itself and all that answer to its name.
---@field is_watched boolean? Some system lists it under `changed`.
---@field is_position boolean? It answers to `Position`.
---@field has_watchers boolean? Gaining or losing it can fire `enter` or `exit`.
---@field has_default_row boolean It can be added without data.
---@field View ffi.ctype*
---@field keep fun(key: ffi.cdata*): any The same view each time.
---@field get_kept fun(e: tm.Entity): any That view, if the entity has exactly this component.
---@field RowView ffi.ctype* The view that a sweep hands out.
---@field Row ffi.ctype*
---@field write_signal string The signal that is set when its writes must be announced.
---@field get fun(e: any): any A view of the variant that the entity has.
---@field fill fun(name: any, value: any, row: any, given: table): boolean Whether it could put the field in a staged row.

local components = {
  ---@type kernel.Component[] In the order of `init`.
  list = {},
  ---@type table<string, kernel.Component>
  by_name = {},
  ---@type table<string, kernel.Component>
  resources = {},
}

---@type table<string, kernel.Component>
local resolved = {}

---@generic T
---@param inherited table<string, T>?
---@param own table<string, T>
---@return table<string, T>
local function overlay(inherited, own)
  for name, value in next, inherited or own do
    own[name] = own[name] or value
  end
  return own
end

---No row can hold too many fields, so that ends the loading.
---@param declaration kernel.Declaration
---@param own table<string, any>
---@param inherited table<string, kernel.Type>?
---@return table<string, kernel.Type>
local function all_fields(declaration, own, inherited)
  local count = types.count_fields(own)
  for name in next, inherited or {} do
    count = count + (own[name] == nil and 1 or 0)
  end
  if count > MOST_FIELDS then
    running.task = { label = "the declarations", site = declaration.site, fn = all_fields }
    errors.fail(
      ("`%s` has more than %d fields"):format(declaration.name, MOST_FIELDS),
      "group some in a tm.record, or split the component"
    )
  end
  return (overlay(inherited, types.resolve_fields(own, declaration.site)))
end

---@param component kernel.Component
local function check_names(component)
  local owners = { entity = "the owner's id" }
  for _, part in ipairs { "config", "state", "methods" } do
    for name in order.pairs(component[part]) do
      if owners[name] then
        local message = ("`%s.%s` is in %s, but is already %s"):format(
          component.name,
          name,
          part,
          owners[name]
        )
        errors.report(component.site, message, { help = "rename it", word = name })
        component[part][name] = nil
      end
      owners[name] = owners[name] or ("in " .. part)
    end
  end
end

---@param declaration kernel.Declaration
---@param parent kernel.Component?
---@return kernel.Component
local function build(declaration, parent)
  local name, spec, site, base = declaration.name, declaration.spec, declaration.site, parent or {}
  local on = {}
  for event, handler in order.pairs(spec.on) do
    errors.check_name(event, site)
    on[event] = running.new_task(
      ("the `%s` handler of `%s`"):format(event, name),
      handler,
      ("handler:%s.%s"):format(name, event)
    )
  end
  for method, fn in order.pairs(spec.methods) do
    running.new_task(("the method `%s:%s`"):format(name, method), fn)
  end
  local input = spec.input
  if input and not types.is_type(input) then
    input = { kind = "record", fields = types.resolve_fields(input, site), site = site }
  end
  if spec.requires and #spec.requires > MOST_REQUIRED then
    errors.report(
      site,
      ("`requires` can name at most %d components"):format(MOST_REQUIRED),
      { word = "requires" }
    )
    spec.requires = {}
  end
  local component = {
    name = name,
    site = site,
    doc = spec.doc,
    log = spec.log or base.log,
    version = spec.version or base.version or 1,
    is_resource = declaration.kind == "resource",
    parent = parent,
    depth = parent and parent.depth + 1 or 0,
    requires = spec.requires or {},
    config = all_fields(declaration, spec.config, base.config),
    state = all_fields(declaration, spec.state, base.state),
    input = input or base.input,
    methods = overlay(base.methods, spec.methods),
    on = overlay(base.on, on),
  }
  table.move(base.requires or {}, 1, #(base.requires or {}), #component.requires + 1, component.requires)
  for _, hook in ipairs { "init", "remove", "construct", "migrate" } do
    component[hook] = spec[hook]
        and running.new_task(("`%s` of `%s`"):format(hook, name), spec[hook], hook .. ":" .. name)
      or base[hook]
  end
  if component.input and not component.construct then
    local details =
      { help = "add construct = function(data) ... end, or use config and state", word = "input" }
    errors.report(site, ("`%s` has `input` but no `construct`"):format(name), details)
  end
  check_names(component)
  return component
end

---@param declaration kernel.Declaration
---@param declared table<string, kernel.Declaration>
---@param visiting table<string, boolean>
---@return kernel.Component
local function resolve(declaration, declared, visiting)
  local name, base = declaration.name, declaration.spec.extends
  if not resolved[name] then
    visiting[name] = true
    local parent
    if base and not declared[base] then
      local details = { help = errors.suggest(base, declared), word = base }
      errors.report(declaration.site, ("`%s` extends the unknown component `%s`"):format(name, base), details)
    elseif visiting[base] then
      errors.report(
        declaration.site,
        ("`%s` extends itself, through `%s`"):format(name, base),
        { word = base }
      )
    elseif base then
      parent = resolve(declared[base], declared, visiting)
      if parent.depth == MOST_BASES then
        local message = ("a variant can have at most %d components above it"):format(MOST_BASES)
        errors.report(declaration.site, message, { word = "extends" })
        parent = nil
      end
    end
    visiting[name] = nil
    resolved[name] = build(declaration, parent)
  end
  return resolved[name]
end

---The schemas, as plain data for Rust to check and order.
---@return table[]
function components.describe()
  local declared, described = declarations.by_name "component", {}
  for _, kind in ipairs { "component", "resource" } do
    for _, declaration in ipairs(declarations.all(kind)) do
      local component = resolve(declaration, declared, {})
      described[#described + 1] = {
        name = component.name,
        site = component.site,
        doc = component.doc,
        version = component.version,
        is_resource = component.is_resource,
        extends = component.parent and component.parent.name,
        requires = component.requires,
        config = component.config,
        state = component.state,
        input = component.construct and (component.input or { kind = "any" }),
        migrate = component.migrate and (component.migrate.site or {}),
      }
    end
  end
  return described
end

---@param layouts { name: string, stride: integer, cells: string[], config_names: string[] }[] In the order of the components' ids.
function components.place(layouts)
  for position, layout in ipairs(layouts) do
    local component = resolved[layout.name]
    component.id, component.stride, component.cells = position - 1, layout.stride, layout.cells
    component.config_names, component.variants = layout.config_names, {}
    components.list[position] = component
    components[component.is_resource and "resources" or "by_name"][layout.name] = component
  end
  for _, component in ipairs(components.list) do
    local base = component --[[@as kernel.Component?]]
    while base do
      table.insert(base.variants, component)
      base = base.parent
    end
  end
end

---The message and the help for a name that is no component's.
---@param name any
---@return string, string?
function components.explain_unknown(name)
  if components.resources[name] then
    return ("`%s` is a resource, not a component"):format(name),
      ('read it with world:resource("%s")'):format(name)
  elseif type(name) ~= "string" then
    return "a component's name must be text, not " .. errors.describe(name),
      type(name) == "table" and "write names without braces around them" or nil
  end
  return ("unknown component `%s`"):format(name),
    errors.suggest((name:gsub("Component$", "")), components.by_name)
end

---@param name any
---@return kernel.Component?
function components.lookup(name)
  return components.by_name[name]
    or type(name) == "string" and components.by_name[name:match "^(.+)Component$"]
    or nil
end

local by_name = components.by_name

---@param name any
---@return kernel.Component
function components.find(name)
  local component = by_name[name] or components.lookup(name)
  if not component then
    errors.fail(components.explain_unknown(name))
  end
  return component --[[@as kernel.Component]]
end

return components

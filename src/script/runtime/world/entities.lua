-- Spawning, despawning, adding and removing.

local checks = require "checks"
local components = require "components"
local errors = require "errors"
local hooks = require "hooks"
local host = require "host"
local journal = require "journal"
local native = require "native"
local order = require "order"
local plans = require "plans"
local running = require "running"
local unrolled = require "unrolled"

local next, type, entries_of, all = next, type, checks.entries_of, unrolled.all
local kernel, locate, refused, by_name = native.kernel, native.locate, running.refused, components.by_name
local discard_stage, stage_prototype = native.bind "discard_stage", native.bind "stage_prototype"
local spawn, despawn, template_of = native.bind "spawn", native.bind "despawn", native.bind "template_of"
local add, remove, check_removal = native.bind "add", native.bind "remove", native.bind "check_removal"

---@class kernel.Template
---@field id string|integer?
---@field number integer From 1; 0 stands for no template.
---@field is_abstract boolean?
---@field has_run boolean? Whether it was ever spawned, for coverage.
---@field given table<string, table> What YAML gives each of its components.

local NOTHING = {}

---@type table<string|integer, kernel.Template>
local templates = checks.templates

local entities = {
  ---@type table<integer, kernel.Template>
  templates_by_number = { [0] = { number = 0, given = NOTHING } },
}
local templates_by_number = entities.templates_by_number

---@param e tm.Entity A living one.
---@return kernel.Template
function entities.template_of(e)
  return templates_by_number[template_of(kernel, e)]
end

---@param id any
---@return kernel.Template
local function find_template(id)
  local template = id == nil and templates_by_number[0] or templates[id]
  if not template and type(id) == "table" then
    errors.fail(
      "expected a template's id, found a table",
      "components come second: world:spawn(nil, { ... })"
    )
  elseif not template then
    local other_spelling = type(id) == "string" and templates[tonumber(id)]
    local help = other_spelling and "its id is a number: leave out the quotes"
      or errors.suggest(id, templates)
    errors.fail(("unknown template `%s`"):format(errors.label(id)), help)
  elseif template.is_abstract then
    errors.fail(("the template `%s` is abstract"):format(id), "spawn one that extends it")
  end
  return template
end
entities.find_template = find_template

---Stages a row from fields that need no merging and no `construct`. Anything else is left to Rust, mistakes included.
---@param component kernel.Component
---@param template kernel.Template
---@param fields any
---@return boolean
local function stage_quickly(component, template, fields)
  local entries = fields == true and NOTHING or entries_of(fields)
  if not entries or component.construct and next(entries) ~= nil then
    return false
  end
  local row = stage_prototype(kernel, template.number, component.id)
  return row ~= nil
    and (entries == NOTHING or all(entries, component.fill, row, template.given[component.name] or NOTHING))
end

---@param component kernel.Component
---@param template kernel.Template
---@param fields any
local function stage_slowly(component, template, fields)
  local problem = host.stage(component.id, template.number, fields == true and NOTHING or fields)
  if problem then
    errors.fail(problem)
  end
end

---Goes in key order, so that of several mistakes the same one is raised in every process.
---@param template kernel.Template
---@param overrides table
local function stage_all_slowly(template, overrides)
  local named, data = {}, {}
  for name, fields in order.pairs(overrides) do
    if type(name) == "number" then
      name, fields = fields, true
    end
    local component = components.find(name)
    for _, variant in ipairs(component.variants) do
      component = template.given[variant.name] and variant or component
    end
    if data[component] == nil then
      named[#named + 1], data[component] = component, fields
    elseif data[component] == true then
      data[component] = fields
    elseif fields ~= true then
      errors.fail(
        ("`%s` is given twice, under two of its names"):format(component.name),
        "join the two tables"
      )
    end
  end
  discard_stage(kernel)
  for _, component in ipairs(named) do
    stage_slowly(component, template, data[component])
  end
end

---Stages one entry of the components for a spawn, if that needs no care for their order.
---@param name any
---@param fields any
---@param template kernel.Template
---@param entries table All of them.
---@return boolean
local function stage_entry(name, fields, template, entries)
  if type(name) == "number" and type(fields) == "string" and entries[fields] == nil then
    name, fields = fields, true
  end
  local component = by_name[name]
  local is_certain = component and (#component.variants == 1 or template.number == 0)
  return is_certain and stage_quickly(component, template, fields)
end

---@param id string|integer?
---@param overrides table?
---@return tm.Entity, boolean had_hooks
function entities.spawn(id, overrides)
  local template = find_template(id)
  template.has_run = true
  if overrides ~= nil then
    discard_stage(kernel)
    local entries = entries_of(overrides)
    errors.expect(entries, "the components for world:spawn", "a table", overrides)
    if
      not all(entries --[[@as table]], stage_entry, template, entries)
    then
      stage_all_slowly(template, overrides)
    end
  end
  local e = spawn(kernel, template.number, overrides ~= nil)
  local _, slot = locate(e)
  if not slot then
    refused()
  end
  journal.finish_jobs()
  local plan = plans.of(slot)
  if plan.on_spawn then
    hooks.spawned(e, plan)
  end
  return e, plan.on_spawn
end

---Fails unless `e` could be an entity's id, or is nil.
---@param e any
function entities.check_id(e)
  if e ~= nil and type(e) ~= "number" then
    local help = type(e) == "cdata" and "a view's entity is view.entity" or nil
    errors.fail("expected an entity's id, found " .. errors.describe(e), help)
  end
end

local function despawn_now(e)
  journal.part(e)
  if not despawn(kernel, e) then
    refused()
  end
end

local function add_now(e, component, is_staged)
  if not add(kernel, e, component.id, is_staged) then
    refused()
  end
  journal.finish_jobs()
end

local function remove_now(e, component)
  journal.part(e)
  if not remove(kernel, e, component.id) then
    refused()
  end
end

---@param e tm.Entity A dead one, or nil, is left alone.
function entities.despawn(e)
  local _, slot = locate(e)
  if not slot then
    entities.check_id(e)
  elseif not (plans.of(slot).on_despawn or hooks.is_changing(e)) then
    despawn_now(e)
  elseif check_removal(kernel, e, -1) then
    hooks.around_despawn(e, slot, despawn_now)
  else
    refused()
  end
end

---@param e tm.Entity
---@param component kernel.Component
---@param fields table?
function entities.add(e, component, fields)
  local _, slot = locate(e)
  if not slot then
    entities.check_id(e)
    errors.fail(("`%s` cannot be added: entity %s is not alive"):format(component.name, errors.label(e)))
  elseif slot.columns[component.id] ~= nil then
    errors.fail(
      ("entity %d already has `%s`"):format(e, component.name),
      "ask world:has first, or assign its fields"
    )
  end
  local is_staged = fields ~= nil or not component.has_default_row
  if is_staged then
    local template = entities.template_of(e)
    discard_stage(kernel)
    if not stage_quickly(component, template, fields == nil or fields) then
      discard_stage(kernel)
      stage_slowly(component, template, fields == nil or fields)
    end
  end
  if component.init or component.has_watchers or hooks.is_changing(e) then
    hooks.around_add(e, slot, component, add_now, is_staged)
  else
    add_now(e, component, is_staged)
  end
end

---@param slot any
---@param base kernel.Component
---@return kernel.Component?
local function variant_in(slot, base)
  if slot.columns[base.id] ~= nil then
    return base
  elseif #base.variants > 1 then
    for _, variant in ipairs(base.variants) do
      if slot.columns[variant.id] ~= nil then
        return variant
      end
    end
  end
  return nil
end
entities.variant_in = variant_in

---@param e tm.Entity A dead one, or nil, is left alone.
---@param base kernel.Component
function entities.remove(e, base)
  local _, slot = locate(e)
  local component = slot and variant_in(slot, base)
  if not component then
    entities.check_id(e)
  elseif not (component.remove or component.has_watchers or hooks.is_changing(e)) then
    remove_now(e, component)
  elseif check_removal(kernel, e, component.id) then
    hooks.around_remove(e, slot, component, remove_now)
  else
    refused()
  end
end

return entities

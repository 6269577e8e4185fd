-- What an inspector asks of the world.

local checks = require "checks"
local components = require "components"
local entities = require "entities"
local errors = require "errors"
local native = require "native"
local order = require "order"
local trials = require "trials"

---@type any
local world = require("world").instance

local inspection = {}

---@param e tm.Entity
---@param component kernel.Component
---@return boolean
local function has_exactly(e, component)
  local _, slot = native.locate(e)
  return slot ~= nil and slot.columns[component.id] ~= nil
end

---@param name any
---@param text string In lower case.
---@return boolean
local function mentions(name, text)
  return name ~= nil and string.find(string.lower(tostring(name)), text, 1, true) ~= nil
end

---@param text string Part of a template's or a component's name, or an id.
---@param most integer
---@return { total: integer, found: { id: tm.Entity, template: any }[] }
function inspection.search(text, most)
  text = string.lower(text)
  local id, templates, named, found, total = tonumber(text), {}, {}, {}, 0
  for name, template in next, checks.templates do
    templates[template] = mentions(name, text)
  end
  for _, component in ipairs(components.list) do
    named[#named + 1] = not component.is_resource and mentions(component.name, text) and component or nil
  end
  local holders = {}
  for _, component in ipairs(text ~= "" and named or {}) do
    for e in world:query(component.name) do
      holders[e] = true
    end
  end
  for e in world:query() do
    local template = entities.template_of(e)
    if text == "" or e == id or templates[template] or holders[e] then
      total = total + 1
      if total <= most then
        found[total] = { id = e, template = template.id }
      end
    end
  end
  return { total = total, found = found }
end

---It looks at every entity, since the index behind `world:nearest` would be kept up ever after.
---@param x number
---@param y number
---@param radius number
---@return tm.Entity?
function inspection.entity_near(x, y, radius)
  local nearest, least = nil, radius * radius
  for e, at in world:query "Position" do
    local distance = (at.x - x) ^ 2 + (at.y - y) ^ 2
    if distance <= least then
      nearest, least = e, distance
    end
  end
  return nearest
end

---@param e tm.Entity
---@return table
local function describe(e)
  local described = {}
  for _, component in ipairs(components.list) do
    local view = e == 0 and component.is_resource and world:resource(component.name)
      or e ~= 0 and has_exactly(e, component) and component.get(e)
    if view then
      local fields = {}
      for _, declared in ipairs { component.config, component.state } do
        for name in next, declared do
          local copy = checks.copy_any(view[name], 0)
          if copy ~= checks.BAD then
            fields[name] = copy
          end
        end
      end
      described[component.name] = fields
    end
  end
  return { template = e ~= 0 and entities.template_of(e).id or nil, components = described }
end

---@param e tm.Entity Or 0, for the resources.
---@return table?
function inspection.describe(e)
  if e == 0 or native.locate(e) then
    return (trials.read_only({ label = "the inspector", fn = describe }, e))
  end
  return nil
end

---@param value any Plain data.
---@return string
local function literal(value)
  local kind = type(value)
  if kind == "table" then
    local entries = {}
    for key, item in order.pairs(value) do
      entries[#entries + 1] = ("[%s] = %s"):format(literal(key), literal(item))
    end
    return "{ " .. table.concat(entries, ", ") .. " }"
  elseif kind == "string" then
    return string.format("%q", value)
  elseif kind == "number" then
    return checks.number_literal(value)
  end
  return kind == "userdata" and "tm.null" or tostring(value)
end

---@param e tm.Entity Or 0, for a resource.
---@param name string
---@param field string
---@param value any
---@return string code
function inspection.assignment(e, name, field, value)
  if e ~= 0 and not world:has(e, name) then
    errors.fail(("entity %d has no `%s`"):format(e, name))
  end
  local holder = e == 0 and ("resource(%s)"):format(literal(name))
    or ("get(%s, %s)"):format(literal(e), literal(name))
  return ('local tm = require "tidemill"; tm.world:%s[%s] = %s'):format(
    holder,
    literal(field),
    literal(value)
  )
end

return inspection

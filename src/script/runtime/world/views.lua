-- Generates each component's view type. A view is only the entity's key: every access finds the row anew
-- and checks that it is there, and the JIT does that once for all accesses in a row.

local accessors = require "accessors"
local ffi = require "ffi"
local generate = require "generate"

local views = {}

---@param prefix string
---@param component kernel.Component
---@param index function
---@param newindex function
---@return ffi.ctype*
local function view_type(prefix, component, index, newindex)
  -- The struct is never completed, so the FFI refuses to index a view by number or to add to one.
  local struct = ("struct tm_%s_%d"):format(prefix, component.id)
  ffi.cdef(struct .. ";")
  ffi.metatype(struct, {
    __index = index,
    __newindex = newindex,
    -- Only asked about values that are no pointers, which LuaJIT would take for the address 1: the first entity's id.
    __eq = function()
      return false
    end,
    __tostring = function(view)
      local e = view.entity
      return e and ("%s of %d"):format(component.name, e) or component.name
    end,
  })
  return (ffi.typeof(struct .. " *"))
end

local KEEPER = [[
local kept = {}

local function keep(key)
  local number = slot_number(key)
  local view = kept[number]
  if not view or view ~= key then
    view = cast(View, key)
    kept[number] = view
  end
  return view
end

return keep, function(e)
  local key, slot = locate(e)
  if key and slot.columns[$id] ~= nil then return (keep(key)) end
  return nil
end]]

---Gives the component its view types and `fill`.
---@param component kernel.Component
function views.define(component)
  component.Row = ffi.typeof("double (*)[$]", math.max(component.stride, 1))
  component.write_signal = component.is_position and "moves_watched" or "watched"
  local keyed, swept, fill = accessors.generate(component)
  component.View = view_type("view", component, unpack(keyed))
  component.RowView = view_type("row", component, unpack(swept))
  component.fill = fill
  component.keep, component.get_kept =
    generate.run(generate.expand(KEEPER, { id = component.id }), { View = component.View })
end

---Code for whether the entity with these `columns` answers to `base`.
---@param base kernel.Component
---@return string
function views.presence_code(base)
  local tests = {}
  for position, variant in ipairs(base.variants) do
    tests[position] = ("columns[%d] ~= nil"):format(variant.id)
  end
  return "(" .. table.concat(tests, " or ") .. ")"
end

---Code for the view of the variant of `base` that the entity with this `key` and these `columns` has.
---A fresh view costs nothing in straight code, but is allocated if it lives across a loop. A kept one never is.
---@param base kernel.Component
---@param names table<string, any> Gains what the code refers to.
---@param is_kept boolean?
---@return string
function views.view_code(base, names, is_kept)
  local name, call = (is_kept and "keep" or "View") .. base.id, is_kept and "%s(key)" or "cast(%s, key)"
  if #base.variants == 1 then
    names[name] = is_kept and base.keep or base.View
    return call:format(name)
  end
  local choices = {}
  names[name] = {}
  for position, variant in ipairs(base.variants) do
    names[name][position] = is_kept and variant.keep or variant.View
    choices[position] = ("columns[%d] ~= nil and "):format(variant.id)
      .. call:format(name .. "[" .. position .. "]")
  end
  return "(" .. table.concat(choices, " or ") .. ")"
end

local GETTER = [[
return function(e)
  local key, slot = locate(e)
  if key then
    local columns = slot.columns
    if $present then return ($view) end
  end
  return nil
end]]

---Gives the component its `get`, once all its variants are defined.
---@param component kernel.Component
function views.define_getter(component)
  local names = {}
  local values = { present = views.presence_code(component), view = views.view_code(component, names) }
  component.get = generate.run(generate.expand(GETTER, values), names)
end

---@param resource kernel.Component
---@return any
function views.of_resource(resource)
  -- Slot 0, in a generation that keeps the pointer from being equal to nil or to another resource's.
  return (ffi.cast(resource.View, (resource.id + 1) * 2 ^ 24))
end

return views

-- Generates each component's view type. A view is only the entity's key: every access finds the row anew
-- and checks that it is there, and the JIT does that once for all accesses in a row.

local checks = require "checks"
local errors = require "errors"
local ffi = require "ffi"
local generate = require "generate"
local host = require "host"
local journal = require "journal"
local native = require "native"
local order = require "order"
local running = require "running"

local kernel, heap, signals, slot_number, BAD =
  native.kernel, native.heap, native.signals, native.slot_number, checks.BAD
local renew_handle = native.bind "renew_handle"

local views = {
  ---@type table<integer, { [1]: integer, [2]: tm.Entity, [3]: integer }> Under `--strict`, by handle: the
  ---component, entity and cell of each table that a script has had since the last check.
  exposed = {},
}

local TEMPLATE = [[
local function row_of(view)
  local slot = directory.slots[slot_number(view)]
  local column = slot.columns[$id]
  if $is_stale then stale(view) end
  return cast(Row, column)[slot.row]
end

local function row_to_write(view, cell)
  local row = row_of(view)
  if ($is_watched or signals.$watched ~= 0) and not note_write(kernel, slot_number(view), $id, cell) then refused() end
  return row
end

local function table_in(view, cell)
  local handle = row_of(view)[cell]
  if signals.handle_depths[handle] ~= signals.depth and type(heap[handle]) == "table" then
    handle = own_copy(view, cell, heap[handle])
  end
  if $is_strict then expose(view, cell, handle) end
  if signals.causes ~= 0 then journal.lend(slot_number(view), $id, cell) end
  return heap[handle]
end

local function store(view, cell, value)
  local handle = row_to_write(view, cell)[cell]
  if signals.handle_depths[handle] ~= signals.depth then handle = renew_handle(kernel, slot_number(view), $id, cell) end
  heap[handle] = value
  journal.finish_jobs()
end

local function accessors(row_of, row_to_write, table_in, store, key_of)
  local function index(view, name)
    $reads
    if name == "entity" then return $entity end
    return methods[name] or unknown(name)
  end

  local function newindex(view, name, value)
    $writes
    unassignable(name)
  end

  return index, newindex
end

local function itself(view) return view end
local function swept_row(view) return (cast(Cells, view)) end
local function swept_table(_, cell) return (table_in(swept_key(), cell)) end
local function swept_store(_, cell, value) store(swept_key(), cell, value) end

local function fill(row, fields, given)
  for name, value in next, fields do
    $fills
    do return false end
    ::filled::
  end
  return true
end

return { accessors(row_of, row_to_write, table_in, store, itself) },
  { accessors(swept_row, swept_row, swept_table, swept_store, swept_key) },
  fill
]]

---How each inline type is read from its cell, and what is written there.
local CELLS = {
  number = { read = "return row_of(view)[$cell]", write = "value" },
  int = { read = "return row_of(view)[$cell]", write = "value + 0" },
  bool = { read = "return row_of(view)[$cell] ~= 0", write = "value and 1 or 0" },
  entity = {
    read = "local e = row_of(view)[$cell] if e ~= 0 then return e end return nil",
    write = "value or 0",
  },
  enum = { read = "return choices[$cell][row_of(view)[$cell]]", write = "positions[$cell][value]" },
}
local SCALAR_HANDLES = { text = true, key = true, template = true }
-- An override of these merges with what the template gives, which Rust does.
local MERGING = { map = true, record = true, any = true, optional = true }

local INLINE = {
  write = [[if name == $name then
    if not ($test) then reject(name, value) end
    row_to_write(view, $cell)[$cell] = $write
    return
  end]],
  fill = "if name == $name and ($test) then row[$cell] = $write goto filled end",
}
local HANDLE = {
  write = [[if name == $name then
    local copy = copiers[$cell](value)
    if copy == BAD then reject(name, value) end
    store(view, $cell, copy)
    return
  end]],
  fill = [[if name == $name and not ($merges and given[name] ~= nil) then
    local copy = copiers[$cell](value)
    if copy == BAD then return false end
    local handle = acquire_handle(kernel)
    heap[handle], row[$cell] = copy, handle
    goto filled
  end]],
}

---The functions that the generated code calls on its slow paths.
---@param component kernel.Component
---@return table<string, any>
local function slow_paths(component)
  local title, names = component.name, {}

  function names.stale(view)
    local e = native.id_of(view)
    local reason = native.locate(e) and "no longer has it" or "was despawned"
    errors.fail(
      ("this view of `%s` is stale: entity %d %s"):format(title, e, reason),
      "keep the entity's id instead, and call world:get when you need the component"
    )
  end

  function names.unknown(name)
    local known = { entity = true }
    for _, part in ipairs { component.config, component.state, component.methods } do
      for field in next, part do
        known[field] = true
      end
    end
    errors.fail(
      ("`%s` has no field or method `%s`"):format(title, errors.label(name)),
      errors.suggest(name, known)
    )
  end

  function names.unassignable(name)
    if component.config[name] then
      errors.fail(
        ("`%s.%s` is config, which is read-only"):format(title, name),
        "to change it during play, declare it under `state`"
      )
    elseif name == "entity" or component.methods[name] then
      errors.fail(("`%s.%s` cannot be assigned"):format(title, name))
    end
    errors.fail(
      ("`%s` has no field `%s`"):format(title, errors.label(name)),
      errors.suggest(name, component.state) or "declare it under `state`"
    )
  end

  function names.reject(name, value)
    checks.reject(title .. "." .. name, component.state[name], value)
  end

  function names.own_copy(view, cell, original)
    local copy = checks.copy_any(original, 0)
    if copy == BAD then
      names.reject(component.cells[cell + 1], original)
    end
    local handle = renew_handle(kernel, slot_number(view), component.id, cell)
    heap[handle] = copy
    return handle
  end

  function names.expose(view, cell, handle)
    if signals.depth == 0 and not views.exposed[handle] then
      views.exposed[handle] = { component.id, native.id_of(view), cell }
    end
  end

  return names
end

---@param component kernel.Component
---@param names table<string, any> Gains the tables that the code looks values up in.
---@return { reads: string, writes: string, fills: string }
local function field_code(component, names)
  local reads, writes, fills = {}, {}, {}
  names.choices, names.positions, names.copiers = {}, {}, {}
  for position, name in ipairs(component.cells) do
    local declared, cell = component.state[name], position - 1
    local inline = CELLS[declared.kind]
    local values = { name = string.format("%q", name), cell = cell, test = checks.test(declared) }
    local read = SCALAR_HANDLES[declared.kind] and "return heap[row_of(view)[$cell]]"
      or "return (table_in(view, $cell))"
    if declared.kind == "enum" then
      names.choices[cell], names.positions[cell] = declared.values, checks.positions(declared)
      values.test = generate.expand(inline.write, values)
    end
    if inline then
      read, values.write = inline.read, generate.expand(inline.write, values)
    else
      names.copiers[cell], values.merges = checks.copier(declared), tostring(MERGING[declared.kind] or false)
    end
    local code = inline and INLINE or HANDLE
    reads[position] = generate.expand("if name == $name then " .. read .. " end", values)
    writes[position], fills[position] =
      generate.expand(code.write, values), generate.expand(code.fill, values)
  end
  for name in order.pairs(component.config) do
    local values = { name = string.format("%q", name), cell = #component.cells }
    reads[#reads + 1] =
      generate.expand("if name == $name then return heap[row_of(view)[$cell]][$name] end", values)
  end
  return {
    reads = table.concat(reads, "\n"),
    writes = table.concat(writes, "\n"),
    fills = table.concat(fills, "\n"),
  }
end

local note_write, acquire_handle = native.bind "note_write", native.bind "acquire_handle"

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
  local names = slow_paths(component)
  names.Row = ffi.typeof("double (*)[$]", math.max(component.stride, 1))
  names.Cells, names.swept_key = ffi.typeof "double *", running.swept_key
  names.methods, names.BAD, names.refused, names.journal = component.methods, BAD, running.refused, journal
  names.note_write, names.renew_handle, names.acquire_handle = note_write, renew_handle, acquire_handle
  local values = field_code(component, names) --[[@as table]]
  values.id = component.id
  values.is_watched, values.is_strict = tostring(component.is_watched or false), tostring(host.strict)
  values.watched = component.is_position and "moves_watched" or "watched"
  values.is_stale = component.is_resource and "false" or "slot.key ~= view or column == nil"
  values.entity = component.is_resource and "nil" or "(id_of(key_of(view)))"
  local keyed, swept, fill = generate.run(generate.expand(TEMPLATE, values), names)
  component.View = view_type("view", component, unpack(keyed))
  component.keep, component.get_kept =
    generate.run(generate.expand(KEEPER, values), { View = component.View })
  component.RowView = view_type("row", component, unpack(swept))
  component.Row, component.fill, component.write_signal = names.Row, fill, values.watched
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
  -- Slot 0, in a generation that keeps the pointer from being equal to nil.
  return (ffi.cast(resource.View, 2 ^ 24))
end

return views

-- Generates the code that reads, assigns and first fills each field of a component.

local checks = require "checks"
local ffi = require "ffi"
local generate = require "generate"
local host = require "host"
local journal = require "journal"
local misuse = require "misuse"
local native = require "native"
local running = require "running"

local accessors = {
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

local function own_copy(view, cell, original)
  local copy = copy_any(original, 0)
  if copy == BAD then reject(cells[cell + 1], original) end
  local handle = renew_handle(kernel, slot_number(view), $id, cell)
  constant.heap[handle] = copy
  return handle
end

local function table_in(view, cell)
  local heap, handle = constant.heap, tobit(row_of(view)[cell])
  if signals.handle_depths[handle] ~= signals.depth and type(heap[handle]) == "table" then
    handle = own_copy(view, cell, heap[handle])
  end
  if $is_strict and signals.depth == 0 and not exposed[handle] then exposed[handle] = { $id, id_of(view), cell } end
  if signals.causes ~= 0 then journal.lend(slot_number(view), $id, cell) end
  return heap[handle]
end

local function store(view, cell, value)
  local heap, handle = constant.heap, tobit(row_to_write(view, cell)[cell])
  if signals.handle_depths[handle] ~= signals.depth then handle = renew_handle(kernel, slot_number(view), $id, cell) end
  heap[handle] = value
  journal.finish_jobs()
end

local function metamethods(row_of, row_to_write, table_in, store, key_of)
  local function index(view, name)
    $reads
    if name == "entity" then return $entity end
    return $methods[name] or unknown(name)
  end

  local function newindex(view, name, value)
    $writes
    unassignable(name)
  end

  return { index, newindex }
end

local function itself(view) return view end
local function swept_row(view) return (cast(Cells, view)) end
local function swept_table(_, cell) return (table_in(swept_key(), cell)) end
local function swept_store(_, cell, value) store(swept_key(), cell, value) end

-- A staged row starts with its template's config, whose handle is a constant.
local function own_config(row, position, cell)
  local heap = constant.heap
  if signals.handle_depths[row[$config_cell] ] < 0 then
    local shared, handle = heap[row[$config_cell] ], begin_override(kernel)
    heap[handle], row[$config_cell] = { $config_copies }, handle
  end
  note_override(kernel, row[$config_cell], $id, position, cell)
  return heap[row[$config_cell] ]
end

local function fill(name, value, row, given)
  $fills
  return false
end

return metamethods(row_of, row_to_write, table_in, store, itself),
  metamethods(swept_row, swept_row, swept_table, swept_store, swept_key),
  fill
]]

---How each type that lies in the row becomes a `cell`, and comes back from one.
local CODECS = {
  number = { encode = "value", decode = "cell" },
  int = { encode = "value + 0", decode = "cell" },
  bool = { encode = "value and 1 or 0", decode = "cell > 0" },
  entity = { encode = "value or 0", decode = "cell > 0 and cell or nil" },
  enum = { encode = "$positions[value]", decode = "$choices[tobit(cell)]" },
}
local SCALAR_HANDLES = { text = true, key = true, template = true }
-- An override of these merges with what the template gives, which Rust does.
local MERGING = { map = true, record = true, any = true, optional = true }

local INLINE = {
  reads = "if name == $name then local cell = row_of(view)[$cell] return $decode end",
  writes = [[if name == $name then
    if not ($test) then reject(name, value) end
    row_to_write(view, $cell)[$cell] = $encode
    return
  end]],
  fills = "if name == $name and ($test) then row[$cell] = $encode return true end",
}

local HANDLE = {
  reads = "if name == $name then if $is_scalar then return constant.heap[tobit(row_of(view)[$cell])] end return (table_in(view, $cell)) end",
  writes = [[if name == $name then
    local copy = $copy(value)
    if copy == BAD then reject(name, value) end
    store(view, $cell, copy)
    return
  end]],
  fills = [[if name == $name and not ($merges and given[name] ~= nil) then
    local copy = $copy(value)
    if copy == BAD then return false end
    local handle = acquire_handle(kernel)
    constant.heap[handle], row[$cell] = copy, handle
    return true
  end]],
}

local CONFIG = {
  reads = "if name == $name then return constant.heap[tobit(row_of(view)[$cell])][$name] end",
  config_copies = "[$name] = shared[$name],",
}

local INLINE_CONFIG = {
  fills = [[if name == $name and ($test) then
    local cell = $encode
    own_config(row, $position, cell)[$name] = $decode
    return true
  end]],
}

---What the snippets above need to know of one field.
---@param name string
---@param declared kernel.Type
---@return table<string, any>
local function describe_field(name, declared)
  local kind, codec = declared.kind, CODECS[declared.kind]
  local field = { name = string.format("%q", name), test = checks.test(declared) }
  field.is_scalar, field.merges = tostring(SCALAR_HANDLES[kind] or false), tostring(MERGING[kind] or false)
  if kind == "enum" then
    field.choices, field.positions =
      generate.constant(declared.values), generate.constant(checks.positions(declared))
  end
  if codec then
    field.encode, field.decode = generate.expand(codec.encode, field), generate.expand(codec.decode, field)
  end
  field.test = field.test or field.encode
  return field
end

---@param component kernel.Component
---@return table<string, any>
local function field_code(component)
  local code = { reads = "", writes = "", fills = "", config_copies = "", config_cell = #component.cells }
  local function append(snippets, field)
    for part, snippet in next, snippets do
      code[part] = code[part] .. generate.expand(snippet, field) .. "\n"
    end
  end
  for position, name in ipairs(component.cells) do
    local field = describe_field(name, component.state[name])
    field.cell = position - 1
    field.copy = not field.encode and generate.constant(checks.copier(component.state[name]))
    append(field.encode and INLINE or HANDLE, field)
  end
  for position, name in ipairs(component.config_names) do
    local field = describe_field(name, component.config[name])
    field.cell, field.position = code.config_cell, position - 1
    append(CONFIG, field)
    append(field.encode and INLINE_CONFIG or {}, field)
  end
  return code
end

local BOUND = { "note_write", "acquire_handle", "renew_handle", "begin_override", "note_override" }

---@param component kernel.Component
---@return function[] keyed `__index` and `__newindex` for the views that are keys.
---@return function[] swept The same for those of a sweep.
---@return function fill
function accessors.generate(component)
  local names = misuse(component) --[[@as table<string, any>]]
  names.Row, names.Cells, names.swept_key = component.Row, ffi.typeof "double *", running.swept_key
  names.cells, names.exposed = component.cells, accessors.exposed
  names.BAD, names.copy_any, names.refused, names.journal =
    checks.BAD, checks.copy_any, running.refused, journal
  for _, name in ipairs(BOUND) do
    names[name] = native.bind(name)
  end
  local values = field_code(component)
  values.methods = generate.constant(component.methods)
  values.id, values.watched = component.id, component.write_signal
  values.is_watched, values.is_strict = tostring(component.is_watched or false), tostring(host.strict)
  values.is_stale = component.is_resource and "false" or "slot.key ~= view or column == nil"
  values.entity = component.is_resource and "nil" or "(id_of(key_of(view)))"
  return generate.run(generate.expand(TEMPLATE, values), names)
end

return accessors

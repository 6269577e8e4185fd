-- The memory and the functions that Rust shares through the FFI. `script/ffi` is the other half.

local ffi = require "ffi"
local host = require "host"

ffi.cdef [[
typedef struct { void *key; double **columns; int32_t row; } tm_slot;
typedef struct { tm_slot *slots; int32_t len; } tm_directory;
typedef struct { int32_t *handle_depths; int32_t depth, watched, moves_watched, causes, jobs; double tick, target; } tm_signals;
]]

local cast, band, tonumber, type = ffi.cast, bit.band, tonumber, type
local int32, intptr, pointer = ffi.typeof "int32_t", ffi.typeof "intptr_t", ffi.typeof "void *"
local directory = cast("tm_directory *", host.directory) --[[@as any]]

local native = {
  ---@type any The first argument of every function from `bind`.
  kernel = cast(pointer, host.kernel),
  ---@type any
  signals = cast("tm_signals *", host.signals),
  directory = directory,
  ---@type table<integer, any> What each handle stands for.
  heap = { [0] = {} },
}

-- On x86-64, LuaJIT fuses a load from C memory into the instruction that uses it, even past a call that changes
-- the memory. It never does so past a store, and so each call comes with one.
local FENCED = [[
local fence, call = ...
return function(%s)
  fence[0] = 0
  return (call(%s))
end]]
local fence = ffi.new "int32_t[1]"

---@type table<string, function> Each parse of a signature uses up types, of which a VM has few.
local bound = {}

---@param name string
---@return function
function native.bind(name)
  if not bound[name] then
    local entry, parameters = host.functions[name], {}
    for position = 1, entry.arity do
      parameters[position] = "a" .. position
    end
    local list = table.concat(parameters, ", ")
    local make = assert(load(FENCED:format(list, list), "=[kernel]/native"))
    bound[name] = make(fence, cast(entry.signature, entry.address))
  end
  return bound[name]
end

-- A key is an entity's id in a pointer's bits. Views are keys of other pointer types. Nothing is ever read
-- through one, so a script that holds a view holds no address.

---@param key ffi.cdata*
---@return integer
local function slot_number(key)
  -- In brackets, here and below: tail calls count against the JIT's limit on unrolling, and abort long traces.
  return (
    band(tonumber(cast(int32, key)) --[[@as integer]], 0xffffff)
  )
end
native.slot_number = slot_number

---@param key ffi.cdata*
---@return tm.Entity
local function id_of(key)
  return (tonumber(cast(intptr, key))) --[[@as tm.Entity]]
end
native.id_of = id_of

---@param slot any
---@return integer
function native.archetype_of(slot)
  return (tonumber(cast(int32, slot.columns[-1]))) --[[@as integer]]
end

---The key and the slot of `e`, if it is a living entity.
---@param e any
---@return ffi.cdata*? key
---@return any slot
function native.locate(e)
  if type(e) == "number" then
    local key = cast(pointer, e)
    local number = slot_number(key)
    if number < directory.len then
      local slot = directory.slots[number]
      if slot.key == key and id_of(key) == e then
        return key, slot
      end
    end
  end
  return nil, nil
end

return native

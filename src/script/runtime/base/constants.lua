-- Look-ups that cost nothing in compiled code. The JIT loads and checks a table from an outer local on every use,
-- and each entry that is read from it. It takes the entries of an FFI type's `__index` table for constants.

local ffi = require "ffi"

local type = type

local constants = {}

local made = 0

---A face for `entries`, to be read by text keys only. An entry must never change once it has been read. Code that
---reads it is compiled anew for each key, so this suits keys that stand in the source.
---@param entries table<string, any>
---@return table<string, any>
function constants.of(entries)
  made = made + 1
  local struct = "struct tm_constants_" .. made
  ffi.cdef(struct .. ";")
  ffi.metatype(struct, { __index = entries })
  return ffi.cast(struct .. " *", made) --[[@as table]]
end

---A function that gives what `find` does, and asks it only once for each name.
---@generic T
---@param find fun(name: any): T
---@return fun(name: any): T
function constants.memo(find)
  local found = constants.of(setmetatable({}, {
    __index = function(entries, name)
      entries[name] = find(name)
      return entries[name]
    end,
  }))
  return function(name)
    return type(name) == "string" and found[name] or (find(name))
  end
end

return constants

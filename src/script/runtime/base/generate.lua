-- Compiles generated code. Each component and system gets its own, because the JIT specialises per function.

local constants = require "constants"
local ffi = require "ffi"
local native = require "native"
local order = require "order"

---@type table<string, any>, integer
local pool, pooled = { heap = native.heap }, 0

local COMMON = {
  cast = ffi.cast,
  constant = constants.of(pool),
  directory = native.directory,
  floor = math.floor,
  id_of = native.id_of,
  kernel = native.kernel,
  locate = native.locate,
  next = next,
  signals = native.signals,
  slot_number = native.slot_number,
  tobit = bit.tobit,
  type = type,
}

local generate = {}

---Replaces each `$name` in `template`.
---@param template string
---@param values table<string, string|number>
---@return string
function generate.expand(template, values)
  return (string.gsub(template, "%$([%a_]+)", values))
end

---Code that stands for the value.
---@param value table|function
---@return string
function generate.constant(value)
  pooled = pooled + 1
  pool["value" .. pooled] = value
  return "constant.value" .. pooled
end

---Runs `source` with the common names and those of `names` as locals, which the JIT treats as constants.
---@param source string
---@param names table<string, any>
---@return any ...
function generate.run(source, names)
  local lines = { "local common, own = ..." }
  for _, origin in ipairs { "common", "own" } do
    for name in order.pairs(origin == "own" and names or COMMON) do
      lines[#lines + 1] = string.format("local %s = %s.%s", name, origin, name)
    end
  end
  lines[#lines + 1] = source
  return assert(load(table.concat(lines, "\n"), "=[kernel]/generated", "t", {}))(COMMON, names)
end

return generate

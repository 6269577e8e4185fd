-- The tables from `tm.scratch`. A new game or a restored world finds them as loading left them, so that nothing
-- played before in this VM can reach it.

local clear = require "table.clear"
local errors = require "errors"
local frozen = require "frozen"

local scratch = {
  ---@type table<table, boolean>
  tables = setmetatable({}, { __mode = "k" }),
}

---@type function[]
local resets = {}

---@return table
function scratch.new()
  local new = {}
  scratch.tables[new] = true
  return new
end

---Has the local's present value put back by each reset.
---@param fn function
---@param index integer
function scratch.keep_local(fn, index)
  local _, value = debug.getupvalue(fn, index)
  resets[#resets + 1] = function()
    debug.setupvalue(fn, index, value)
  end
end

---@param t table
---@param key any
function scratch.keep_entry(t, key)
  local value = rawget(t, key)
  resets[#resets + 1] = function()
    rawset(t, key, value)
  end
end

---@param t table
---@param reach fun(value: any)
local function keep_table(t, reach)
  local keys, values, metatable = {}, {}, debug.getmetatable(t)
  for key, value in next, t do
    keys[#keys + 1], values[#keys + 1] = key, value
    reach(key)
    reach(value)
  end
  reach(metatable)
  resets[#resets + 1] = function()
    clear(t)
    debug.setmetatable(t, metatable)
    for index = 1, #keys do
      rawset(t, keys[index], values[index])
    end
  end
end

---Notes what each scratch table holds, however deep.
---@param constants table<any, boolean> What may not change anyway.
function scratch.remember(constants)
  local queue, seen = {}, {}
  local function reach(value)
    local may_change = type(value) == "table" and not frozen.guts(value)
      or type(value) == "function" and errors.site_of(value)
    if may_change and not seen[value] and (scratch.tables[value] or not constants[value]) then
      seen[value], queue[#queue + 1] = true, value
    end
  end
  for t in next, scratch.tables do
    reach(t)
  end
  for _, value in ipairs(queue) do
    if type(value) == "table" then
      keep_table(value, reach)
    else
      for index = 1, debug.getinfo(value, "u").nups do
        scratch.keep_local(value, index)
        reach((select(2, debug.getupvalue(value, index))))
      end
    end
  end
end

function scratch.reset()
  for _, reset in ipairs(resets) do
    reset()
  end
end

return scratch

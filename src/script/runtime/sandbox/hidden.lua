-- Finds state that hides in scripts' locals, where a save would not find it.

local coroutines = require "coroutines"
local errors = require "errors"
local frozen = require "frozen"
local host = require "host"
local modules = require "modules"
local running = require "running"
local scratch = require "scratch"
local util = require "jit.util"

---How a script reaches a value: through the local `name` of the function at `site`, then along `path`.
---@alias kernel.Route { site: kernel.Site, name: string?, path: string }

local hidden = {}
local is_scratch = scratch.tables

---@type { route: kernel.Route, changed: fun(): string? }[] Each returns the step at which its value changed.
local sentinels = {}

local function same(a, b)
  return rawequal(a, b) or a ~= a and b ~= b or is_scratch[a] and is_scratch[b]
end

---@param key any
---@return string
local function step_to(key)
  return type(key) == "string" and "." .. key or "[" .. errors.describe(key) .. "]"
end

---The quick answer for a table that is as it was.
---@param t table
---@param copy table
---@param size integer
---@return boolean
local function is_copy(t, copy, size)
  for key, value in next, t do
    if not rawequal(copy[key], value) then
      return false
    end
    size = size - 1
  end
  return size == 0
end

---@param t table
---@return fun(): string?
local function table_sentinel(t)
  local copy, size, metatable = {}, 0, debug.getmetatable(t)
  for key, value in next, t do
    copy[key], size = value, size + 1
  end
  return function()
    local least = debug.getmetatable(t) ~= metatable and "" or nil
    if is_copy(t, copy, size) then
      return least
    end
    for _, side in ipairs { copy, t } do
      for key in next, side do
        if not same(rawget(t, key), copy[key]) and (not least or step_to(key) < least) then
          least = step_to(key)
        end
      end
    end
    return least
  end
end

---@param fn function
---@param index integer
---@param value any
---@return fun(): string?
local function local_sentinel(fn, index, value)
  return function()
    return not same(select(2, debug.getupvalue(fn, index)), value) and "" or nil
  end
end

local NATIVE_GMATCH = util.funcinfo(string.gmatch("", "")).ffid

---Such a function keeps its place in the text, in a local of its own.
---@param fn function
---@return boolean
local function is_gmatch_iterator(fn)
  local info = util.funcinfo(fn)
  return info.ffid == NATIVE_GMATCH or info.source == "=[kernel]/pattern_matching"
end

---Notes the present value of every local that the scripts' functions can reach.
function hidden.remember()
  local queue, seen, watched_locals, watched_tables = {}, {}, {}, {}
  local function reach(value, route, step)
    value = coroutines.wrapped[value] or value
    local kind = type(value)
    if (kind == "table" or kind == "function" or kind == "thread") and not seen[value] then
      seen[value] = true
      route = step and { site = route.site, name = route.name, path = route.path .. step } or route
      queue[#queue + 1] = { value, route }
    end
  end
  local function watch(route, changed)
    sentinels[#sentinels + 1] = { route = route, changed = changed }
  end
  local visit = {}
  visit["function"] = function(fn, holder)
    local site = errors.site_of(fn)
    for index = 1, (site or is_gmatch_iterator(fn)) and debug.getinfo(fn, "u").nups or 0 do
      local name, value = debug.getupvalue(fn, index)
      local id = debug.upvalueid(fn, index)
      if not watched_locals[id] then
        watched_locals[id] = true
        watch(site and { site = site, name = name, path = "" } or holder, local_sentinel(fn, index, value))
      end
      reach(site and value, { site = site, name = name, path = "" })
      if is_scratch[value] then
        scratch.keep_local(fn, index)
      end
    end
  end
  function visit.table(t, route)
    if not is_scratch[t] and not frozen.guts(t) then
      watch(route, table_sentinel(t))
      watched_tables[#watched_tables + 1] = t
      reach(debug.getmetatable(t), route)
      for key, value in next, t do
        reach(key, route)
        if type(value) ~= "number" then
          reach(value, route, step_to(key))
        end
        if is_scratch[value] then
          scratch.keep_entry(t, key)
        end
      end
    end
  end
  function visit.thread(thread, route)
    local resumes = coroutines.resumes[thread]
    watch(route, function()
      return coroutines.resumes[thread] ~= resumes and "" or nil
    end)
  end
  local visited = 0
  local function flood()
    while visited < #queue do
      visited = visited + 1
      local value, route = unpack(queue[visited])
      visit[type(value)](value, route)
    end
  end
  -- Functions go first, so that a table is named after a local wherever one holds it.
  for _, task in ipairs(running.tasks) do
    reach(task.fn)
  end
  flood()
  for _, script in ipairs(modules.scripts) do
    reach(script.value, { site = { source = script.source, line = 1 }, path = "" })
  end
  flood()
  scratch.remember(seen)
  host.note_held(watched_tables)
end

---@return kernel.Route[]
function hidden.changes()
  local found = {}
  for _, sentinel in ipairs(sentinels) do
    local route, step = sentinel.route, sentinel.changed()
    if step then
      found[#found + 1] = { site = route.site, name = route.name, path = route.path .. step }
    end
  end
  return found
end

return hidden

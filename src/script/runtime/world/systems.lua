-- Builds each system's loop, and orders the systems.

local components = require "components"
local declarations = require "declarations"
local errors = require "errors"
local generate = require "generate"
local host = require "host"
local native = require "native"
local plans = require "plans"
local plugins = require "plugins"
local priming = require "priming"
local purity = require "purity"
local queries = require "queries"
local running = require "running"
local sweeps = require "sweeps"

---@class kernel.System: kernel.Task
---@field name string
---@field each kernel.Task?
---@field interval integer
---@field query integer? Its id.

local systems = {
  ---@type kernel.System[] The enabled ones, in the order in which they run.
  list = {},
  ---@type table<string, kernel.System>
  by_name = {},
}

local TEMPLATE = [[
local keys, capacity, count, version = Keys(0), 0, 0, -1

-- The loop's own frame holds no cdata, which a loop inside `each` would force the JIT to allocate.
local function member(keys, position)
  local key = keys[position]
  local slot = directory.slots[slot_number(key)]
  local columns = slot.columns
  if slot.key == key and $matches then return id_of(key), $views end
  return nil
end

local function gather()
  local current = query_version(kernel, $query)
  if $has_marks or current ~= version then
    version, count = current, query_count(kernel, $query)
    if count > capacity then
      keys, capacity = Keys(2 * count), 2 * count
      -- Makes the kept views now, so that the loop is compiled for finding them.
      for position = 0, $has_loops and query_members(kernel, $query, keys, count) - 1 or -1 do
        member(keys, position)
      end
    end
    if $has_marks then
      count = take_marks(kernel, $watcher, $query, keys, count)
    else
      query_members(kernel, $query, keys, count)
    end
  end
end

local function visit(keys, count)
  if $has_marks and keys then each_task.has_run = true end
  -- The loop's own counter is a double, as narrowing is off.
  local position = 0
  for _ = 1, count do
    if keys then
      local e, $parameters = member(keys, tobit(position))
      position = tobit(tobit(position) + 1)
      if e then
        now.entity = e
        each($parameters, e)
        if $has_marks then unmark(kernel, $watcher, e) end
      end
    end
  end
  now.entity = 0
end
if $has_loops or $delegates then prime(visit) end

local visit = native_visit or visit

local function run()
  -- What `pre` adds must wait for the next run, so the members are noted before it.
  local start = pre and query_version(kernel, $query)
  if each and (pre or not sweep) then gather() end
  if pre then pre() end
  if each and not (sweep and (not pre or start == query_version(kernel, $query)) and sweep()) then
    if sweep and not pre then gather() end
    if count > 0 then visit(keys, count) end
  end
  if post then post() end
end

local function matches(columns)
  return $matches
end

local function on_enter(e)
  local key, slot = locate(e)
  local columns = slot.columns
  enter($views, e)
end

local function on_exit(e)
  local key, slot = locate(e)
  local columns = slot.columns
  exit($views, e)
end

return run, matches, on_enter, on_exit
]]

local CALLBACKS = { "pre", "each", "post", "enter", "exit" }

---@param system kernel.Declaration
---@param key string
---@return kernel.Component[]
local function named_components(system, key)
  local found = {}
  for _, name in ipairs(system.spec[key]) do
    local component = components.lookup(name)
    found[#found + 1] = #found < queries.MAX_COMPONENTS and component or nil
    if not component then
      local message, help = components.explain_unknown(name)
      errors.report(system.site, message, { help = help, word = name })
    end
  end
  if #system.spec[key] > queries.MAX_COMPONENTS then
    local message = ("`%s` can name at most %d components"):format(key, queries.MAX_COMPONENTS)
    errors.report(system.site, message, { word = key })
  end
  return found
end

---@param bases kernel.Component[]
---@return kernel.Component[]
local function all_variants(bases)
  local found = {}
  for _, base in ipairs(bases) do
    table.move(base.variants, 1, #base.variants, #found + 1, found)
  end
  return found
end

---@param bases kernel.Component[]
---@param flag "is_watched"|"has_watchers"
local function flag_variants(bases, flag)
  for _, variant in ipairs(all_variants(bases)) do
    variant[flag] = true
  end
end

---@type table<kernel.Declaration, { query: kernel.Component[], without: kernel.Component[], changed: kernel.Component[] }>
local filters = {}

---Checks the filters, and flags the components whose writes must be noted. Comes before views are defined.
function systems.prepare()
  for _, system in ipairs(declarations.all "system") do
    local spec, filter = system.spec, {}
    for _, key in ipairs { "query", "without", "changed" } do
      filter[key] = named_components(system, key)
    end
    for _, key in ipairs { "each", "enter", "exit", "without", "changed" } do
      if #spec.query == 0 and spec[key] and (type(spec[key]) == "function" or #spec[key] > 0) then
        local details = { help = "add query = { ... }, or use `pre` to run once a tick", word = key }
        errors.report(
          system.site,
          ("the system `%s` has `%s` but no `query`"):format(system.name, key),
          details
        )
      end
    end
    if spec.enabled ~= false and spec.each then
      flag_variants(filter.changed, "is_watched")
    end
    filters[system] = filter
  end
end

---@param declaration kernel.Declaration
---@return kernel.System
local function build(declaration)
  local name, spec, filter = declaration.name, declaration.spec, filters[declaration]
  local findings = purity.examine(spec.each or type, filter.query)
  local query = queries.new(filter.query, filter.without, findings.has_loops)
  local watched = {}
  for position, component in ipairs(all_variants(filter.changed)) do
    watched[position] = component.id
  end
  local has_marks = spec.each ~= nil and #watched > 0
  local names, tasks = query.names, {}
  names.Keys, names.now, names.prime = queries.Keys, running.now, priming.add
  for _, function_name in ipairs { "query_version", "query_count", "query_members", "take_marks", "unmark" } do
    names[function_name] = native.bind(function_name)
  end
  for _, callback in ipairs(CALLBACKS) do
    names[callback] = spec[callback] or false
    tasks[callback] = spec[callback]
      and running.new_task(("`%s` of system `%s`"):format(callback, name), spec[callback])
  end
  local watcher = has_marks and host.watch(name, watched) or -1
  local native_visit, native_sweep = plugins.loops(declaration, query, watcher)
  names.native_visit = native_visit or false
  local may_sweep = host.jit and not has_marks
  names.sweep = may_sweep and (native_sweep or sweeps.plan(query, spec.each, findings)) or false
  local parameters = { "view1" }
  for position = 1, #filter.query do
    parameters[position] = "view" .. position
  end
  names.each_task = tasks.each or false
  local source = generate.expand(TEMPLATE, {
    query = query.id,
    matches = query.code.matches,
    views = #filter.query > 0 and query.code.views or "nil",
    parameters = table.concat(parameters, ", "),
    has_loops = tostring(findings.has_loops),
    delegates = tostring(findings.delegates),
    has_marks = tostring(has_marks),
    watcher = watcher,
  })
  local run, matches, on_enter, on_exit = generate.run(source, names)
  if spec.enter or spec.exit then
    flag_variants(filter.query, "has_watchers")
    flag_variants(filter.without, "has_watchers")
    table.insert(plans.watchers, {
      matches = matches,
      needs = all_variants(filter.query),
      enter = tasks.enter
        and { label = tasks.enter.label, site = tasks.enter.site, cause = "enter:" .. name, fn = on_enter },
      exit = tasks.exit
        and { label = tasks.exit.label, site = tasks.exit.site, cause = "exit:" .. name, fn = on_exit },
    })
  end
  local label = ("system `%s`"):format(name)
  local system = {
    name = name,
    label = label,
    site = declaration.site,
    fn = run,
    interval = spec.interval or 1,
    cause = "system:" .. name,
    is_reactive = has_marks,
  }
  system.query = #filter.query > 0 and query.id or nil
  system.each = tasks.each
  return system
end

---@param declared kernel.Declaration[]
---@return integer[]
local function running_order(declared)
  local positions, constraints = {}, { before = {}, after = {} }
  for position, system in ipairs(declared) do
    positions[system.name] = position
  end
  for position, system in ipairs(declared) do
    for _, key in ipairs { "before", "after" } do
      for _, other in ipairs(system.spec[key]) do
        if positions[other] then
          table.insert(constraints[key], { position, positions[other] })
        else
          local details = { help = errors.suggest(other, positions), word = other }
          errors.report(system.site, ("unknown system `%s`"):format(other), details)
        end
      end
    end
  end
  local sequence, is_cycle = host.schedule(#declared, constraints.before, constraints.after)
  if is_cycle then
    local cycle = {}
    for index = 0, #sequence do
      cycle[index + 1] = declared[sequence[index % #sequence + 1]].name
    end
    local message = "systems wait for each other in a cycle: " .. table.concat(cycle, " after ")
    errors.report(declared[sequence[1]].site, message, { help = "drop one `before` or `after`" })
  end
  return sequence
end

function systems.link()
  local declared = declarations.all "system"
  for _, position in ipairs(running_order(declared)) do
    if declared[position].spec.enabled ~= false then
      local system = build(declared[position])
      systems.list[#systems.list + 1], systems.by_name[system.name] = system, system
    end
  end
end

return systems

-- Which systems, handlers, commands and templates have run. Each function is watched only until its first call.

local commands = require "commands"
local components = require "components"
local declarations = require "declarations"
local entities = require "entities"
local native = require "native"
local plans = require "plans"
local systems = require "systems"

local query_count = native.bind "query_count"

local coverage = {}

---@type table<integer, kernel.Task|kernel.Template> Those that have yet to run, by their position in the list.
local waiting = {}

---@param task kernel.Task
local function watch(task)
  local fn = task.fn
  function task.fn(...)
    task.has_run, task.fn = true, fn
    return fn(...)
  end
end

---One with `each` has run once it has visited an entity. Only a reactive system's own loop can tell that.
---@param system kernel.System
local function watch_system(system)
  local fn, each = system.fn, system.each
  function system.fn()
    system.has_run = true
    if each and not system.is_reactive and query_count(native.kernel, system.query) > 0 then
      each.has_run = true
    end
    if not each or each.has_run then
      system.fn = fn
    end
    fn()
  end
end

---@param add fun(kind: string, task: kernel.Task?)
local function add_handlers(add)
  for _, component in ipairs(components.list) do
    add("handler", component.init)
    add("handler", component.remove)
    for _, task in next, component.on do
      add("handler", task)
    end
  end
  for _, listener in ipairs(declarations.all "on") do
    add("handler", listener.task)
  end
end

---Starts to watch. A template is listed by its number alone.
---@return { kind: string, label: string?, site: kernel.Site?, number: integer? }[]
function coverage.begin()
  local parts, listed = {}, {}
  local function list(subject, part)
    parts[#parts + 1] = part
    waiting[#parts] = subject
  end
  local function add(kind, task)
    if task and not listed[task] then
      listed[task] = true
      watch(task)
      list(task, { kind = kind, label = task.label, site = task.site })
    end
  end
  for _, system in ipairs(systems.list) do
    watch_system(system)
    list(system.each or system, { kind = "system", label = system.label, site = system.site })
  end
  for _, watcher in ipairs(plans.watchers) do
    add("system", watcher.enter)
    add("system", watcher.exit)
  end
  add_handlers(add)
  for _, command in next, commands.by_name do
    add("command", command.apply or command.check)
  end
  for number, template in ipairs(entities.templates_by_number) do
    if not template.is_abstract then
      list(template, { kind = "template", number = number })
    end
  end
  return parts
end

---The positions of those that have run for the first time since the last call.
---@return integer[]?
function coverage.take()
  local positions
  for position, subject in next, waiting do
    if subject.has_run then
      positions = positions or {}
      positions[#positions + 1], waiting[position] = position, nil
    end
  end
  return positions
end

return coverage

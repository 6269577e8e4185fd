-- Runs the mods' scripts, each once, and gives them `require`.

local bytecode = require "bytecode"
local errors = require "errors"
local running = require "running"
local sandbox = require "sandbox"
local util = require "jit.util"

local SETS_OUTER_LOCAL = { USETV = true, USETS = true, USETN = true, USETP = true }

---@class kernel.Script
---@field module string
---@field mod string
---@field source string The file's name.
---@field text string
---@field status "running"|"done"|"failed"|nil
---@field value any

local modules = {
  ---@type kernel.Script[]
  scripts = {},
  ---@type string? The mod whose script is running.
  current_mod = nil,
  ---@type table<string, table<string, boolean>> By chunk name: the outer locals that a function assigns.
  assigned_locals = {},
  ---Raised in a script that requires a broken one, which has its own report.
  ALREADY_REPORTED = setmetatable({}, { __metatable = false }),
}

---@type table<string, kernel.Script>
local by_name = {}

local globals = sandbox.globals
local provided =
  { bit = globals.bit, ["table.new"] = globals.table.new, ["table.clear"] = globals.table.clear }

---@param name string
---@param value any
function modules.provide(name, value)
  provided[name] = value
end

---@param scripts kernel.Script[]
function modules.register(scripts)
  modules.scripts = scripts
  for _, script in ipairs(scripts) do
    by_name[script.module] = by_name[script.module] or script
  end
end

---@param chunk function
---@return boolean assigns_globals
---@return table<string, boolean> outer_locals
local function find_assignments(chunk)
  local assigns_globals, outer_locals = false, {}
  bytecode.walk(chunk, function(fn, at)
    local instruction, target = bytecode.decode(fn, at)
    if instruction == "GSET" then
      assigns_globals = true
    elseif SETS_OUTER_LOCAL[instruction] then
      outer_locals[util.funcuvname(fn, target)] = true
    end
  end)
  return assigns_globals, outer_locals
end

---@param source string
---@param text string
---@return function
function modules.compile(source, text)
  local chunk, problem = load(text, "@" .. source, "t", sandbox.environment)
  if not chunk then
    -- A lack of memory is known by its bare words.
    local is_whole = problem == "not enough memory" or assert(problem):find ":%d+:"
    error(is_whole and problem or ("%s:1: %s"):format(source, problem), 0)
  end
  local assigns_globals, outer_locals = find_assignments(chunk)
  modules.assigned_locals["@" .. source] = outer_locals
  -- Code that assigns no global can have the real table, which is quicker to read than its read-only face.
  return assigns_globals and chunk or setfenv(chunk, globals)
end

---@param script kernel.Script
function modules.run(script)
  local outer_mod = modules.current_mod
  script.status, modules.current_mod = "running", script.mod
  local chunk = modules.compile(script.source, script.text)
  local task =
    { label = "loading " .. script.source, fn = chunk, site = { source = script.source, line = 1 } }
  local value = running.invoke(task, 0, script.module)
  script.value, script.status, modules.current_mod = value == nil or value, "done", outer_mod
end

---Marks the scripts that an error cut short.
---@return integer[] positions
function modules.abandon()
  local positions = {}
  for position, script in ipairs(modules.scripts) do
    if script.status == "running" then
      script.status, positions[#positions + 1] = "failed", position
    end
  end
  return positions
end

---@param name string
---@return any
function globals.require(name)
  if provided[name] then
    return provided[name]
  end
  local script = by_name[name]
  if not script then
    local in_own_mod = type(name) == "string" and ("%s.%s"):format(modules.current_mod, name)
    errors.fail(
      ("there is no module `%s`"):format(errors.label(name)),
      by_name[in_own_mod] and ("did you mean `%s`?"):format(in_own_mod)
        or (errors.suggest(name, provided) or ""):match "^did.*"
        or errors.suggest(name, by_name)
    )
  elseif script.status == "running" then
    errors.fail(
      ("`%s` is required while it is still loading"):format(name),
      "move what both need to a third file"
    )
  elseif script.status == "failed" then
    error(modules.ALREADY_REPORTED)
  elseif not script.status then
    if script.mod ~= modules.current_mod then
      errors.fail(("the mod `%s` is not loaded yet"):format(script.mod), "add it to `depends` in mod.yaml")
    end
    modules.run(script)
  end
  return script.value
end

return modules

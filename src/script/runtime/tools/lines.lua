-- Notes which lines of the scripts run. Compiled code calls no hooks, so the JIT must be off.

local bytecode = require "bytecode"
local modules = require "modules"
local util = require "jit.util"

local getinfo = debug.getinfo

local lines = {}

---@type table<string, table<integer, boolean>> By file and line.
local seen = {}

---@type table<function, table<integer, boolean>|false> The part of that for each function; false for the kernel's.
local seen_in = setmetatable({}, { __mode = "k" })

---@param fn function
---@return table<integer, boolean>|false
local function find_file(fn)
  local file = getinfo(fn, "S").source:match "^@(.*)"
  if file then
    seen[file] = seen[file] or {}
  end
  seen_in[fn] = file and seen[file] or false
  return seen_in[fn]
end

local function note(_, line)
  local fn = getinfo(2, "f").func
  local own = seen_in[fn]
  if own == nil then
    own = find_file(fn)
  end
  if own then
    own[line] = true
  end
end

function lines.begin()
  debug.sethook(note, "l")
end

---The lines that ran since the last call, by file.
---@return table<string, integer[]>
function lines.take()
  local taken = {}
  for file, own in next, seen do
    taken[file] = {}
    for line in next, own do
      table.insert(taken[file], line)
      own[line] = nil
    end
  end
  return taken
end

---The line of each instruction, by file.
---@return table<string, integer[]>
function lines.with_code()
  local found = {}
  for _, script in ipairs(modules.scripts) do
    local own = {}
    bytecode.walk(modules.compile(script.source, script.text), function(fn, at)
      own[#own + 1] = util.funcinfo(fn, at).currentline
    end)
    found[script.source] = own
  end
  return found
end

return lines

-- Notes which lines of the scripts run. Compiled code calls no hooks, so the JIT must be off.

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

---@param fn any A function, or the prototype of one.
---@param found integer[]
local function add_lines(fn, found)
  local info = util.funcinfo(fn)
  for position = 1, info.bytecodes - 1 do
    found[#found + 1] = util.funcinfo(fn, position).currentline
  end
  for position = 1, info.children and info.gcconsts or 0 do
    local constant = util.funck(fn, -position)
    if type(constant) == "proto" then
      add_lines(constant, found)
    end
  end
end

---The line of each instruction, by file.
---@return table<string, integer[]>
function lines.with_code()
  local found = {}
  for _, script in ipairs(modules.scripts) do
    found[script.source] = {}
    add_lines(modules.compile(script.source, script.text), found[script.source])
  end
  return found
end

return lines

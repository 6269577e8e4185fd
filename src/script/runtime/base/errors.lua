-- Puts errors at the script line that caused them, past the kernel's own frames.

local host = require "host"

local getinfo, sub = debug.getinfo, string.sub

-- A loop can make any number of mistakes, and "did you mean" compares every name for each.
local MOST_PROBLEMS, MOST_SUGGESTIONS = 1000, 100

---@class kernel.Site
---@field source string A file's name.
---@field line integer

local errors = {}

---@type table[] Mistakes in declarations. Loading goes on after one, so that a single pass finds them all.
errors.problems = {}

---@param info debuginfo
---@return boolean
local function is_script(info)
  return sub(info.source, 1, 1) == "@"
end

---@param fn function
---@return kernel.Site?
function errors.site_of(fn)
  local info = getinfo(fn, "S")
  return is_script(info) and { source = sub(info.source, 2), line = info.linedefined } or nil
end

---The scripts' frames, innermost first.
---@param most integer
---@return { source: string, line: integer, short: string, name: string?, fn: function }[]
function errors.frames(most)
  local frames = {}
  for level = 2, 400 do
    local info = getinfo(level, "Slnf")
    if not info or #frames == most then
      break
    elseif is_script(info) then
      frames[#frames + 1] = {
        source = sub(info.source, 2),
        line = info.currentline,
        short = info.short_src,
        name = info.what ~= "main" and info.name or nil,
        fn = info.func,
      }
    end
  end
  return frames
end

---@return kernel.Site?
function errors.site()
  local frame = errors.frames(1)[1]
  return frame and { source = frame.source, line = frame.line }
end

---For a message handler: the Lua function that raised the error, or that had `errors.fail` raise it.
---@return function?
function errors.raiser()
  for level = 3, 6 do
    local info = getinfo(level, "Sf")
    if not info or info.what ~= "C" and info.func ~= errors.fail then
      return info and info.func
    end
  end
  return nil
end

---@param message string
---@param help string?
function errors.fail(message, help)
  local frame = errors.frames(1)[1]
  local place = frame and frame.short .. ":" .. frame.line .. ": " or ""
  error(place .. message .. (help and "\nhelp: " .. help or ""), 0)
end

---@param site kernel.Site?
---@param message string
---@param details { help: string?, word: string?, first: kernel.Site? }? `word` is the one to point at.
function errors.report(site, message, details)
  local problem = details or {} --[[@as table]]
  problem.site, problem.message = site, message
  if #errors.problems < MOST_PROBLEMS then
    errors.problems[#errors.problems + 1] = problem
  else
    errors.problems[MOST_PROBLEMS + 1] =
      { message = ("the declarations have more mistakes than these %d"):format(MOST_PROBLEMS) }
  end
end

---"Did you mean" among the keys of `known`.
---@param wrong any
---@param known table
---@return string?
function errors.suggest(wrong, known)
  if #errors.problems >= MOST_SUGGESTIONS then
    return nil
  end
  local names = {}
  for name in next, known do
    names[#names + 1] = (type(name) == "string" or type(name) == "number") and tostring(name) or nil
  end
  return host.suggest(errors.label(wrong), names)
end

---A value as a message names it, without any address.
---@param value any
---@return string
function errors.describe(value)
  local kind = type(value)
  if kind == "string" then
    return ("the text %q"):format(sub(value, 1, 60))
  elseif kind == "number" or kind == "boolean" or kind == "nil" then
    return tostring(value)
  end
  return kind == "cdata" and "a view" or "a " .. kind
end

---@param value any
---@return string
function errors.label(value)
  return type(value) == "string" and value or errors.describe(value)
end

---Reports a declared name that a save could not hold.
---@param name string
---@param site kernel.Site?
---@return boolean is_fine
function errors.check_name(name, site)
  local is_fine = host.is_utf8(name)
  if not is_fine then
    errors.report(site, ("the name `%s` is not UTF-8 text"):format(name))
  end
  return is_fine
end

---Fails unless `ok`.
---@param ok any
---@param what string
---@param expected string
---@param value any
function errors.expect(ok, what, expected, value)
  if not ok then
    errors.fail(("%s must be %s, not %s"):format(what, expected, errors.describe(value)))
  end
end

return errors

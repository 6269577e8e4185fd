-- Collects what scripts declare, applies their patches and checks the shape of each declaration.

local errors = require "errors"
local host = require "host"
local modules = require "modules"
local order = require "order"

---@class kernel.Declaration
---@field kind string
---@field name string
---@field spec table<string, any>
---@field site kernel.Site?
---@field mod string?
---@field task kernel.Task? A listener's, once it is linked.

local declarations = { is_open = true }

local MOST_COMPONENTS = host.max_components

local HOLDER = {
  doc = "string",
  log = "string",
  config = "table",
  state = "table",
  init = "function",
  methods = "functions",
  on = "functions",
  version = "count",
  migrate = "function",
}

---What each key of each kind of declaration holds.
---@type table<string, table<string, string>>
local SHAPES = {
  resource = HOLDER,
  component = {
    requires = "names",
    extends = "string",
    input = "table",
    construct = "function",
    remove = "function",
  },
  system = {
    doc = "string",
    query = "names",
    without = "names",
    changed = "names",
    before = "names",
    after = "names",
    interval = "count",
    enabled = "boolean",
    pre = "function",
    each = "function",
    post = "function",
    enter = "function",
    exit = "function",
  },
  game = {
    seats = "table",
    start = "string",
    phases = "table",
    turn = "function",
    moves = "function",
    text = "function",
    parse = "function",
    aborted = "function",
    transcript = "function",
  },
  command = { doc = "string", phases = "names", args = "table", check = "function", apply = "function" },
  invariant = { fn = "function", interval = "count" },
  engine = { doc = "string", interval = "count", think = "function" },
}
for key, shape in next, HOLDER do
  SHAPES.component[key] = shape
end
declarations.SHAPES = SHAPES

local PATCHED_BY = {
  component = "tm.patch_component",
  resource = "tm.patch_component",
  system = "tm.patch_system",
  command = "tm.patch_command",
  engine = "tm.patch_engine",
  game = "tm.patch_game",
}

local WORDS = {
  string = "text",
  table = "a table",
  boolean = "true or false",
  ["function"] = "a function",
  functions = "a table of named functions",
  names = "a list of names",
  count = "a whole number from 1 to 2^31",
}

---@type table<string, kernel.Declaration[]>
local lists = setmetatable({}, {
  __index = function(self, kind)
    self[kind] = {}
    return self[kind]
  end,
})
---@type table<string, kernel.Declaration> By kind and name. Components and resources share their names.
local named = {}
---@type { kind: string, name: string, edit: function, site: kernel.Site?, mod: string? }[]
local patches = {}
local patches_applied = 0

---@param kind string
---@param name string
---@return string
local function full_name(kind, name)
  return (kind == "resource" and "component" or kind) .. " " .. name
end

---@param shape string
---@param value any
---@return boolean
local function fits(shape, value)
  if shape == "count" then
    return type(value) == "number" and value >= 1 and value <= 2 ^ 31 and value % 1 == 0
  elseif shape ~= "names" and shape ~= "functions" then
    return type(value) == shape
  elseif type(value) ~= "table" then
    return false
  end
  local count = 0
  for key, item in order.pairs(value) do
    count = count + 1
    local is_name = key == count and type(item) == "string"
    local is_function = type(key) == "string" and type(item) == "function"
    if not (shape == "names" and is_name or shape == "functions" and is_function) then
      return false
    end
  end
  return true
end

---Reports each key that does not belong and drops it. Lists and tables that were left out become empty, and
---the others become copies, so that a patch can add to them.
---@param declaration kernel.Declaration
---@param site kernel.Site?
local function tidy(declaration, site)
  local shapes, spec = SHAPES[declaration.kind], {}
  local what = ("%s `%s`"):format(declaration.kind, declaration.name)
  for key, value in order.pairs(declaration.spec) do
    local shape = shapes[key]
    value = shape == "names" and type(value) == "string" and { value } or value
    if not shape then
      local details = { help = errors.suggest(key, shapes), word = errors.label(key) }
      errors.report(site, ("%s has an unknown key `%s`"):format(what, errors.label(key)), details)
    elseif not fits(shape, value) then
      errors.report(site, ("`%s` of %s must be %s"):format(key, what, WORDS[shape]), { word = key })
    else
      spec[key] = value
    end
  end
  for key, shape in next, shapes do
    if shape == "names" or shape == "functions" or key == "config" or key == "state" or key == "args" then
      local copy = {}
      for name, item in order.pairs(spec[key] or copy) do
        copy[name] = item
      end
      spec[key] = copy
    end
  end
  declaration.spec = spec
end

---@param kind string
local function check_open(kind)
  if not declarations.is_open then
    errors.fail(
      ("tm.%s can only be called while scripts load"):format(kind),
      "move it to the top level of a file"
    )
  end
end

---Adds a declaration whose name need not be unique.
---@param kind string
---@param name string
---@param spec table
---@return kernel.Declaration
function declarations.append(kind, name, spec)
  check_open(kind)
  errors.expect(type(name) == "string" and name ~= "", "the name for tm." .. kind, "text", name)
  errors.expect(host.is_utf8(name), "the name for tm." .. kind, "UTF-8 text", name)
  local declaration =
    { kind = kind, name = name, spec = spec, site = errors.site(), mod = modules.current_mod }
  table.insert(lists[kind], declaration)
  return declaration
end

---@param kind string
---@param name string
---@param spec table?
function declarations.add(kind, name, spec)
  errors.expect(spec == nil or type(spec) == "table", "the declaration for tm." .. kind, "a table", spec)
  if
    (kind == "component" or kind == "resource") and #lists.component + #lists.resource >= MOST_COMPONENTS
  then
    errors.fail(("there can be at most %d components and resources"):format(MOST_COMPONENTS))
  end
  local declaration = declarations.append(kind, name, spec or {})
  local first = named[full_name(kind, name)]
  if first then
    table.remove(lists[kind])
    local patch = PATCHED_BY[first.kind]
    local advice = kind == "game" and "edit the first with " .. patch
      or patch and "pick another name, or edit the first with " .. patch
      or "pick another name"
    errors.report(declaration.site, ("the %s `%s` is declared twice"):format(first.kind, name), {
      help = (first.site and "" or "the kernel declares it: ") .. advice,
      first = first.site,
      word = name,
    })
    return
  end
  named[full_name(kind, name)] = declaration
  if SHAPES[kind] then
    tidy(declaration, declaration.site)
  end
end

---@param kind string
---@param name string
---@param edit fun(spec: table)
function declarations.patch(kind, name, edit)
  check_open("patch_" .. kind)
  errors.expect(type(name) == "string", "the name for tm.patch_" .. kind, "text", name)
  errors.expect(type(edit) == "function", "the second argument of tm.patch_" .. kind, "a function", edit)
  patches[#patches + 1] =
    { kind = kind, name = name, edit = edit, site = errors.site(), mod = modules.current_mod }
end

---Applies the oldest patch. Patches wait until all scripts have run, so that file order does not matter.
---@return boolean applied Whether there was one.
function declarations.apply_patch()
  local patch = patches[patches_applied + 1]
  if not patch then
    return false
  end
  patches_applied = patches_applied + 1
  local target = named[full_name(patch.kind, patch.name)]
  if target and target.kind == "resource" and not target.site then
    local details = { help = "keep your own data in a tm.resource", word = patch.name }
    errors.report(patch.site, ("`%s` is the kernel's own, and cannot be patched"):format(patch.name), details)
  elseif target then
    -- The kernel's components have no line of their own to blame.
    target.site = target.site or target.kind == "component" and patch.site or nil
    modules.current_mod = patch.mod
    patch.edit(target.spec)
    tidy(target, patch.site)
  else
    local details = { help = errors.suggest(patch.name, declarations.by_name(patch.kind)), word = patch.name }
    errors.report(patch.site, ("unknown %s `%s`"):format(patch.kind, patch.name), details)
  end
  return true
end

---In the order of declaration.
---@param kind string
---@return kernel.Declaration[]
function declarations.all(kind)
  return lists[kind]
end

---@param kind string
---@return table<string, kernel.Declaration>
function declarations.by_name(kind)
  local found = {}
  for _, declaration in ipairs(lists[kind]) do
    found[declaration.name] = declaration
  end
  return found
end

return declarations

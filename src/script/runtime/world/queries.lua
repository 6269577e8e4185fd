-- Sets of entities by their components, for systems and for `world:query`.

local components = require "components"
local errors = require "errors"
local ffi = require "ffi"
local frozen = require "frozen"
local generate = require "generate"
local host = require "host"
local native = require "native"
local views = require "views"

local select = select
local kernel = native.kernel
local count_members, version_of = native.bind "query_count", native.bind "query_version"
local copy_members = native.bind "query_members"

local MAX_COMPONENTS = 32

---@class kernel.Query
---@field id integer
---@field with kernel.Component[]
---@field names table<string, any> What the code below refers to.
---@field code { matches: string, views: string } Expressions in `key` and `columns`.
---@field step function? The iterator of `world:query`.
---@field state table? What its loops share.
---@field version number? That of the members in `state`.
---@field lacking table<kernel.Component, integer>

local queries = { Keys = ffi.typeof "void *[?]", MAX_COMPONENTS = MAX_COMPONENTS }

---@param with kernel.Component[]
---@param without kernel.Component[]
---@param keeps_views boolean
---@return kernel.Query
function queries.new(with, without, keeps_views)
  local names, tests, view_list, with_ids, without_ids = {}, { "true" }, {}, {}, {}
  for position, component in ipairs(with) do
    with_ids[position] = component.id
    tests[#tests + 1] = views.presence_code(component)
    view_list[position] = views.view_code(component, names, keeps_views)
  end
  for position, component in ipairs(without) do
    without_ids[position] = component.id
    tests[#tests + 1] = "not " .. views.presence_code(component)
  end
  local code = { matches = table.concat(tests, " and "), views = table.concat(view_list, ", ") }
  return { id = host.query(with_ids, without_ids), with = with, names = names, code = code, lacking = {} }
end

-- A loop's state is the list of members, which all loops share until the members change. `at` only saves a search.
ffi.cdef "typedef struct { int32_t count, at; void *keys[?]; } tm_members;"
local Members = ffi.typeof "tm_members"

-- Scripts get the list inside a read-only table, under this key, which they can neither name nor list.
local function MEMBERS() end
local READ_ONLY = debug.getmetatable(frozen.wrap({}, "the state of a loop over world:query"))

---The position of the first member whose slot is above that of `e`.
---@param members any
---@param e any
---@return integer
local function position_after(members, e)
  errors.expect(type(e) == "number", "the last entity of a loop over world:query", "an entity's id", e)
  local slot, low, high = native.slot_number(ffi.cast("void *", e)), 0, members.count
  while low < high do
    local middle = bit.rshift(low + high, 1)
    if native.slot_number(members.keys[middle]) <= slot then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

local STEP = [[
local function columns_of(key)
  local slot = directory.slots[slot_number(key)]
  local columns = slot.columns
  return slot.key == key and $matches and columns
end

local function skip(members, position)
  while position < members.count and not columns_of(members.keys[position]) do position = position + 1 end
  return position
end

return function(state, previous)
  local members, position = rawget(state, MEMBERS), 0
  if previous ~= nil then
    position = members.at
    if position == 0 or id_of(members.keys[position - 1]) ~= previous then
      position = position_after(members, previous)
    end
  end
  if position < members.count and not columns_of(members.keys[position]) then position = skip(members, position) end
  if position >= members.count then return nil end
  members.at = position + 1
  local key = members.keys[position]
  local columns = directory.slots[slot_number(key)].columns
  return $results
end]]

---@alias kernel.QueryNode { [string]: kernel.QueryNode, [true]: kernel.Query? }
---@type kernel.QueryNode The queries so far, in a tree of their names.
local known = {}

---@return kernel.Query
local function find_slowly(...)
  local node, with = known, {}
  if select("#", ...) > MAX_COMPONENTS then
    errors.fail(("a query can name at most %d components"):format(MAX_COMPONENTS))
  end
  for position = 1, select("#", ...) do
    local name = select(position, ...)
    with[position] = components.find(name)
    node[name] = node[name] or {}
    node = node[name]
  end
  if not node[true] then
    local query = queries.new(with, {}, true)
    query.names.MEMBERS, query.names.rawget, query.names.position_after = MEMBERS, rawget, position_after
    local results = #with > 0 and "id_of(key), " .. query.code.views .. ", nil" or "(id_of(key))"
    query.step =
      generate.run(generate.expand(STEP, { matches = query.code.matches, results = results }), query.names)
    node[true] = query
  end
  return node[true]
end

---The query for these component names.
---@return kernel.Query
function queries.find(...)
  local count, a, b, c = select("#", ...), ...
  local node = known --[[@as any]]
  node = count < 1 and node or type(a) == "string" and node[a]
  node = count < 2 and node or node and type(b) == "string" and node[b]
  node = count < 3 and node or node and type(c) == "string" and node[c]
  return count <= 3 and node and node[true] or find_slowly(...)
end

---@param query kernel.Query
---@return integer
function queries.count(query)
  return (count_members(kernel, query.id))
end

---@param query kernel.Query
---@return function, table
function queries.iterate(query)
  local version = version_of(kernel, query.id)
  if query.version ~= version then
    local count = count_members(kernel, query.id)
    local members = Members(count) --[[@as any]]
    members.count = copy_members(kernel, query.id, members.keys, count)
    query.state, query.version = setmetatable({ [MEMBERS] = members }, READ_ONLY), version
  end
  return query.step, query.state
end

---The id of the query for those of the members that lack the component.
---@param query kernel.Query
---@param component kernel.Component
---@return integer
function queries.lacking(query, component)
  query.lacking[component] = query.lacking[component] or queries.new(query.with, { component }, false).id
  return query.lacking[component]
end

return queries

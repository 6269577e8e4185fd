-- Spawning, despawning, adding and removing for many entities in one call. Each does what a loop over the single
-- call would. Rust takes whole archetypes at once, unless a hook, a trial or the journal has to see each entity.

local entities = require "entities"
local errors = require "errors"
local host = require "host"
local native = require "native"
local plans = require "plans"
local queries = require "queries"
local running = require "running"

local kernel, signals, directory = native.kernel, native.signals, native.directory
local spawn_many, despawn_all = native.bind "spawn_many", native.bind "despawn_all"
local toggle_all, chunk_count = native.bind "toggle_all", native.bind "chunk_count"
local chunk_len, chunk_slots = native.bind "chunk_len", native.bind "chunk_slots"

local MOST_SPAWNS = host.max_entities
local COUNT = ("a whole number from 0 to %d"):format(MOST_SPAWNS)

local batches = {}

---@return boolean
local function is_unobserved()
  return signals.watched == 0 and running.transitions == 0
end

---@param count integer
---@param id string|integer?
---@param overrides table?
function batches.spawn(count, id, overrides)
  local is_count = type(count) == "number" and count >= 0 and count <= MOST_SPAWNS and count % 1 == 0
  errors.expect(is_count, "the count for world:spawn_many", COUNT, count)
  local template = entities.find_template(id)
  for done = 1, count do
    -- The first entity shows whether the template has hooks.
    local _, had_hooks = entities.spawn(id, overrides)
    if overrides == nil and not had_hooks and is_unobserved() then
      if not spawn_many(kernel, count - done, template.number) then
        running.refused()
      end
      return
    end
  end
end

---@param query kernel.Query
---@return boolean
local function has_despawn_hooks(query)
  for position = 0, chunk_count(kernel, query.id) - 1 do
    if
      chunk_len(kernel, query.id, position) > 0
      and plans.of(directory.slots[chunk_slots(kernel, query.id, position)[0]]).on_despawn
    then
      return true
    end
  end
  return false
end

---@param query kernel.Query
function batches.despawn(query)
  if queries.count(query) == 0 then
    return
  elseif not is_unobserved() or has_despawn_hooks(query) then
    for e in queries.iterate(query) do
      entities.despawn(e)
    end
  elseif not despawn_all(kernel, query.id) then
    running.refused()
  end
end

---@param component kernel.Component
---@param query kernel.Query
function batches.add(component, query)
  local is_plain = component.has_default_row and not (component.init or component.has_watchers)
  if
    not (is_plain and is_unobserved() and toggle_all(kernel, queries.lacking(query, component), component.id))
  then
    for e in queries.iterate(query) do
      if not component.get(e) then
        entities.add(e, component)
      end
    end
  end
end

---@param component kernel.Component
---@param query kernel.Query Asks for the component.
function batches.remove(component, query)
  local is_plain = #component.variants == 1 and not (component.remove or component.has_watchers)
  if not (is_plain and is_unobserved() and toggle_all(kernel, query.id, component.id)) then
    for e in queries.iterate(query) do
      entities.remove(e, component)
    end
  end
end

return batches

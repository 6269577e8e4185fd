-- Events and timers: sending, booking and delivery.

local checks = require "checks"
local components = require "components"
local declarations = require "declarations"
local entities = require "entities"
local errors = require "errors"
local hooks = require "hooks"
local native = require "native"
local priming = require "priming"
local running = require "running"
local views = require "views"

local floor, type, BAD = math.floor, type, checks.BAD
local kernel, heap, signals, locate, invoke =
  native.kernel, native.heap, native.signals, native.locate, running.invoke
local post, take_event, event_count = native.bind "post", native.bind "take_event", native.bind "event_count"
local archetype_of = native.archetype_of
local book, cancel = native.bind "book", native.bind "cancel"
local take_timer, last_timer = native.bind "take_timer", native.bind "last_timer"

local MAX_CHAIN = 1000000
local MAX_DELAY = 2 ^ 50
local ANY = { kind = "any" }

local messages = {
  ---@type table<integer, string> The name of the message whose data is under each handle.
  names = {},
}
local names = messages.names

---@type table<string, { task: kernel.Task, resource: any }[]>
local listeners = {}

---@class kernel.Handler
---@field task kernel.Task
---@field component kernel.Component
---@field position integer In the list of its event.
---@field following table<integer, kernel.Handler|false> By archetype: the next one that such an entity has.

---@type table<string, kernel.Handler[]> At 0 stands one that only has `position` and `following`.
local handlers = {}

local function listen(name, listener)
  listeners[name] = listeners[name] or {}
  table.insert(listeners[name], listener)
end

function messages.link()
  for _, component in ipairs(components.list) do
    for name, task in next, component.on do
      if component.is_resource then
        listen(name, { task = task, resource = views.of_resource(component) })
      else
        handlers[name] = handlers[name] or { [0] = { position = 0, following = {} } }
        local position = #handlers[name] + 1
        handlers[name][position] = { task = task, component = component, position = position, following = {} }
      end
    end
  end
  for _, listener in ipairs(declarations.all "on") do
    local label = ("the listener for `%s`"):format(listener.name)
    listener.task = running.new_task(label, listener.spec.fn, "listener:" .. listener.name)
    listen(listener.name, { task = listener.task })
  end
end

---@param name any
local function check_name(name)
  if type(name) ~= "string" then
    errors.expect(false, "an event's name", "text", name)
  end
end

---@param name string
---@param data any
---@return any
local function copy_data(name, data)
  check_name(name)
  local copy = checks.copy_any(data, 0)
  if copy == BAD then
    checks.reject(("event `%s`: data"):format(name), ANY, data)
  end
  return copy
end

---@param handle integer
---@param name string
---@param data any
local function enclose(handle, name, data)
  if handle == 0 then
    running.refused()
  end
  names[handle], heap[handle] = name, data
end

---@param e tm.Entity
---@param handler kernel.Handler
---@param data any
local function call_handler(e, handler, data)
  local component = handler.component
  local view = component.get_kept(e)
  if view and not hooks.is_unborn(e, component) then
    invoke(handler.task, e, view, data)
  end
end

---@param list kernel.Handler[]
---@param previous kernel.Handler
---@param slot any
---@return kernel.Handler|false
local function find_following(list, previous, slot)
  for position = previous.position + 1, #list do
    if slot.columns[list[position].component.id] ~= nil then
      return list[position]
    end
  end
  return false
end

---The next handler that the entity has now, at a cost that does not grow with those that it lacks.
---@param e tm.Entity
---@param list kernel.Handler[]
---@param previous kernel.Handler
---@return kernel.Handler|false
local function following(e, list, previous)
  local _, slot = locate(e)
  local archetype = slot and archetype_of(slot)
  if archetype and previous.following[archetype] == nil then
    previous.following[archetype] = find_following(list, previous, slot)
  end
  return archetype ~= nil and previous.following[archetype]
end

---Delivers to the entity's components at once.
---@param e tm.Entity
---@param name string
---@param data any
local function call(e, name, data)
  local list = handlers[name]
  if not list then
    check_name(name)
  elseif #list == 1 then
    call_handler(e, list[1], data)
  else
    local handler = following(e, list, list[0])
    for _ = 1, handler and #list or 0 do
      call_handler(e, handler --[[@as kernel.Handler]], data)
      handler = following(e, list, handler --[[@as kernel.Handler]])
      if not handler then
        break
      end
    end
  end
end
messages.call = call

---@param handle integer
---@return string name
local function deliver(handle)
  local e, name, data = signals.target, names[handle], heap[handle]
  heap[handle] = false
  if e ~= 0 then
    call(e, name, data)
  elseif listeners[name] then
    for _, listener in ipairs(listeners[name]) do
      if listener.resource then
        invoke(listener.task, 0, listener.resource, data)
      else
        invoke(listener.task, 0, data)
      end
    end
  end
  return name
end

---@param name string
---@param data any
function messages.emit(name, data)
  local copy = copy_data(name, data)
  enclose(post(kernel, 0), name, copy)
end

---@param e tm.Entity
---@param name string
---@param data any
function messages.send(e, name, data)
  entities.check_id(e)
  local copy = copy_data(name, data)
  if locate(e) then
    enclose(post(kernel, e), name, copy)
  end
end

---@param ticks integer
---@param e tm.Entity?
---@param name string
---@param data any
---@return integer id
function messages.after(ticks, e, name, data)
  if not (type(ticks) == "number" and ticks >= 0 and ticks <= MAX_DELAY and ticks == floor(ticks)) then
    local message = "a timer waits a whole number of ticks, from 0 to 2^50, not " .. errors.describe(ticks)
    errors.fail(message, "tm.ticks(seconds) converts from seconds")
  elseif e ~= nil and not locate(e) then
    entities.check_id(e)
    errors.fail(("a timer cannot be booked for entity %s, which is not alive"):format(e))
  end
  local copy = copy_data(name, data)
  enclose(book(kernel, ticks, e or 0), name, copy)
  return (last_timer(kernel))
end

---@param id integer?
---@return integer? ticks_left
function messages.cancel(id)
  errors.expect(id == nil or type(id) == "number", "a timer's id", "a number", id)
  local left = cancel(kernel, id or 0)
  if left < -1 then
    running.refused()
  end
  return left >= 0 and left or nil
end

---@param kind string
---@param name string The last one delivered.
local function endless(kind, name)
  local list = handlers[name] or listeners[name]
  running.task = list and list[1].task
  errors.fail(
    ("an endless chain of %s: `%s` came after %d others that each caused the next"):format(
      kind,
      name,
      MAX_CHAIN
    ),
    "look for handlers that answer each other; a delay of 1 or more moves the answer to a later tick"
  )
end

---@param has_events boolean
---@param count integer
---@return string? name The last one's.
local function deliver_events(has_events, count)
  local name
  for _ = 1, count do
    -- A handler's `world:command` may have drained the rest.
    local handle = has_events and take_event(kernel) or 0
    name = handle ~= 0 and deliver(handle) or name
  end
  return name
end
priming.add(deliver_events)

local function drain_all()
  local name
  for _ = 1, MAX_CHAIN do
    local count = event_count(kernel)
    if count == 0 then
      return
    end
    name = deliver_events(true, count) or name
  end
  endless("events", name)
end

---Delivers the queued events, and those that they cause.
local function drain()
  if event_count(kernel) > 0 then
    drain_all()
  end
end
messages.drain = drain

---@param handle integer|false That of the first.
---@param most number
---@param last number? As for `fire_due_timers`.
---@return string? name The last one's.
local function fire_timers(handle, most, last)
  for _ = 1, most do
    if handle then
      local name = deliver(handle)
      drain()
      handle = take_timer(kernel, last)
      if handle == 0 then
        return name
      end
    end
  end
end
priming.add(fire_timers)

---Fires the timers that are due.
---@param last number The id of the last one that may fire.
---@return string? name The last one's.
local function fire_due_timers(last)
  local handle = take_timer(kernel, last)
  return handle ~= 0 and fire_timers(handle, math.huge, last) or nil
end
messages.fire_due_timers = fire_due_timers

---Ends a tick: fires the timers without delay, and those that they book.
function messages.settle()
  local name = fire_due_timers(last_timer(kernel))
  if name then
    for _ = 1, MAX_CHAIN do
      name = fire_due_timers(last_timer(kernel))
      if not name then
        return
      end
    end
    endless("timers without delay", name)
  end
end

return messages

-- `tm.world`: the scripts' one way into the running game.

local batches = require "batches"
local commands = require "commands"
local components = require "components"
local constants = require "constants"
local entities = require "entities"
local errors = require "errors"
local ffi = require "ffi"
local game = require "game"
local messages = require "messages"
local native = require "native"
local queries = require "queries"
local running = require "running"
local space = require "space"
local trials = require "trials"
local views = require "views"

local rawequal, type, find, check_id = rawequal, type, components.find, entities.check_id
local kernel, signals, locate, now = native.kernel, native.signals, native.locate, running.now
local touch, resources = native.bind "touch", components.resources

---@class kernel.WorldMethods
local methods = {}

-- As cdata it cannot be edited, and the JIT resolves its methods at no cost. So `methods` must not change
-- once scripts run.
ffi.cdef "struct tm_world;"
ffi.metatype("struct tm_world", {
  __index = setmetatable(methods, {
    __index = function(_, name)
      errors.fail(("the world has no method `%s`"):format(errors.label(name)), errors.suggest(name, methods))
    end,
  }),
  __newindex = function()
    errors.fail("tm.world is read-only", "keep the game's state in a tm.resource")
  end,
  __tostring = function()
    return "world"
  end,
})
local world = ffi.cast("struct tm_world *", 2 ^ 62)

---Every method starts with this. Results are returned in brackets, as tail calls soon end a trace.
---@param self any
local function enter(self)
  if not rawequal(self, world) then
    errors.fail("the world's methods are called with a colon", "write world:name(...), not world.name(...)")
  elseif now.closed ~= 0 then
    running.refuse_closed "the world"
  end
end

local getter = constants.memo(function(name)
  return find(name).get
end)

local resource_view = constants.memo(function(name)
  if not resources[name] then
    local help = components.by_name[name] and "it is a component: use world:get"
      or errors.suggest(name, resources)
    errors.fail(("unknown resource `%s`"):format(errors.label(name)), help)
  end
  return views.of_resource(resources[name])
end)

function methods:spawn(template, overrides)
  enter(self)
  return (entities.spawn(template, overrides))
end

function methods:despawn(e)
  enter(self)
  entities.despawn(e)
end

function methods:alive(e)
  enter(self)
  check_id(e)
  return locate(e) and true or false
end

function methods:get(e, name)
  enter(self)
  check_id(e)
  return (getter(name)(e))
end

function methods:has(e, name)
  enter(self)
  check_id(e)
  return getter(name)(e) and true or false
end

function methods:add(e, name, fields)
  enter(self)
  local component = find(name)
  entities.add(e, component, fields)
  return (component.get(e))
end

function methods:remove(e, name)
  enter(self)
  entities.remove(e, find(name))
end

function methods:spawn_many(count, template, overrides)
  enter(self)
  batches.spawn(count, template, overrides)
end

function methods:despawn_all(name, ...)
  enter(self)
  batches.despawn(queries.find(name, ...))
end

function methods:add_all(name, ...)
  enter(self)
  batches.add(find(name), queries.find(...))
end

function methods:remove_all(name, ...)
  enter(self)
  batches.remove(find(name), queries.find(name, ...))
end

function methods:touch(e, name)
  enter(self)
  check_id(e)
  local base, _, slot = find(name), locate(e)
  local component = slot and entities.variant_in(slot, base)
  if component and not touch(kernel, e, component.id) then
    running.refused()
  end
end

function methods:template(e)
  enter(self)
  check_id(e)
  return locate(e) and entities.template_of(e).id
end

function methods:count(...)
  enter(self)
  return (queries.count(queries.find(...)))
end

function methods:query(...)
  enter(self)
  local step, members = queries.iterate(queries.find(...))
  return step, members
end

function methods:resource(name)
  enter(self)
  return (resource_view(name))
end

function methods:tick()
  enter(self)
  return signals.tick
end

function methods:emit(name, data)
  enter(self)
  messages.emit(name, data)
end

function methods:send(e, name, data)
  enter(self)
  messages.send(e, name, data)
end

function methods:call(e, name, data)
  enter(self)
  check_id(e)
  messages.call(e, name, data)
end

function methods:after(ticks, e, name, data)
  enter(self)
  return (messages.after(ticks, e, name, data))
end

function methods:cancel(id)
  enter(self)
  return (messages.cancel(id))
end

function methods:nearest(x, y, radius, ...)
  enter(self)
  local e, distance = space.nearest(x, y, radius, ...)
  return e, distance
end

function methods:within(x, y, radius, ...)
  enter(self)
  return (space.within(x, y, radius, ...))
end

function methods:add_grid(name, width, height, cost)
  enter(self)
  space.add_grid(name, width, height, cost)
end

function methods:set_cost(name, x, y, cost, width, height)
  enter(self)
  space.set_cost(name, x, y, cost, width, height)
end

function methods:cost(name, x, y)
  enter(self)
  return (space.cost(name, x, y))
end

function methods:path(name, x0, y0, x1, y1, options)
  enter(self)
  local cells, cost = space.path(name, x0, y0, x1, y1, options)
  return cells, cost
end

function methods:try(fn, ...)
  enter(self)
  errors.expect(type(fn) == "function", "the argument of world:try", "a function", fn)
  return trials.try(fn, ...)
end

function methods:command(seat, name, args)
  enter(self)
  local accepted, reason = commands.issue(seat, name, args)
  return accepted, reason
end

function methods:seats()
  enter(self)
  return (game.seats())
end

function methods:turn()
  enter(self)
  return (game.turn())
end

function methods:moves(seat)
  enter(self)
  return (game.moves(seat))
end

function methods:phase()
  enter(self)
  return (game.phase())
end

function methods:set_phase(phase)
  enter(self)
  game.set_phase(phase)
end

function methods:finish(result)
  enter(self)
  game.finish(result)
end

function methods:result()
  enter(self)
  return (game.result())
end

return { instance = world, methods = methods }

-- What each function of `draw` takes, and which list of the picture it goes to.

local t = require("types").constructors

local FAR = 1e9
local maybe = t.optional

local place = t.number { min = -FAR, max = FAR, required = true }
local length = t.number { min = 0, max = FAR, required = true }
local words = t.text { required = true }
local numbers = t.list(t.number { min = -FAR, max = FAR }, { required = true })
local any_number = maybe(t.number { min = -FAR, max = FAR })
local any_length = maybe(t.number { min = 0, max = FAR })
local share = maybe(t.number { min = 0, max = 1 })
local text, flag = maybe(t.text()), maybe(t.bool())
local click = maybe(t.record { command = text, args = t.any(), ui = t.any(), at = maybe(t.list(t.text())) })
local look = { sprite = words, size = any_length, rotation = any_number, color = text, opacity = share }

---@class kernel.Mark
---@field type kernel.Type
---@field list string? Without one, the last call stands.
---@field group integer? How many of its numbers belong together.
---@field fits_in_sprite boolean?

---@param list string?
---@param fields table<string, kernel.Type>
---@param group integer?
---@return kernel.Mark
local function mark(list, fields, group)
  return { list = list, type = t.record(fields), group = group }
end

---@param fields table<string, kernel.Type>
---@param group integer?
---@return kernel.Mark
local function shape(fields, group)
  fields.fill, fields.stroke, fields.thickness, fields.opacity = text, text, any_length, share
  return { list = "shapes", type = t.record(fields), group = group, fits_in_sprite = true }
end

---@param fields table<string, kernel.Type>
---@param group integer?
---@return kernel.Mark
local function stamp(fields, group)
  for name, declared in next, look do
    fields[name] = declared
  end
  return mark("shapes", fields, group)
end

---@type table<string, kernel.Mark>
return {
  camera = mark(nil, { x = place, y = place, width = length, height = length, fill = text }),

  rect = shape { x = place, y = place, width = length, height = length, radius = any_length },
  rects = shape({ boxes = numbers }, 4),
  circle = shape { x = place, y = place, radius = length },
  line = shape({ points = numbers }, 2),
  polygon = shape({ points = numbers }, 2),
  path = shape { d = words },
  text = shape {
    x = place,
    y = place,
    text = words,
    size = any_length,
    align = maybe(t.enum { "left", "center", "right" }),
  },
  stamp = stamp { x = place, y = place, entity = t.entity(), glide = any_length },
  stamps = stamp({ points = numbers }, 2),

  area = mark("areas", {
    x = place,
    y = place,
    width = length,
    height = length,
    label = words,
    click = click,
    hover = maybe(t.record(look)),
  }),

  heading = mark("panel", { text = words }),
  note = mark("panel", { text = words, color = text }),
  table = mark("panel", { columns = maybe(t.list(t.text())), rows = t.list(t.list(t.any())) }),
  button = mark("panel", {
    text = words,
    click = click,
    hint = text,
    sprite = text,
    color = text,
    rotation = any_number,
    key = text,
    selected = flag,
    disabled = flag,
  }),

  sound = mark("sounds", {
    id = t.key { required = true },
    notes = t.list(t.number { min = 0, max = 20000 }, { required = true }),
    seconds = maybe(t.number { min = 0.01, max = 10 }),
    wave = maybe(t.enum { "sine", "triangle", "square", "sawtooth" }),
    volume = share,
    every = maybe(t.number { min = 0.1, max = FAR }),
  }),
}

-- `draw`, which a view is given: it checks each call, and collects the picture as plain data.

local checks = require "checks"
local commands = require "commands"
local errors = require "errors"
local frozen = require "frozen"
local marks = require "marks"

local MOST_MARKS, MOST_NUMBERS = 50000, 1000000
local HEX_LENGTHS = { [4] = true, [5] = true, [7] = true, [9] = true }
local CROWDED = "leave out what lies outside viewer.left, top, right and bottom"

local drawing, draw = {}, {}

---@type table? The picture in the making.
local picture
---@type table[] Where shapes go: the picture's list, or a sprite's.
local shapes
local mark_count, number_count = 0, 0

---@return table
local function open_picture()
  if not picture then
    errors.fail("`draw` works only while its view runs")
  end
  return picture --[[@as table]]
end

---@param color string?
local function check_color(color)
  if color and not (HEX_LENGTHS[#color] and color:find "^#%x+$" or color:find "^%a+$") then
    errors.fail(("%s is not a colour"):format(errors.describe(color)), 'write it like "#3a7bd5" or "white"')
  end
end

---@param name string?
local function check_sprite(name)
  local sprites = open_picture().sprites
  if name and not sprites[name] then
    local help = next(sprites) and errors.suggest(name, sprites)
    errors.fail(("unknown sprite `%s`"):format(name), help or "define it first, with draw.sprite")
  end
end

---@param click { command: string?, at: string[]? }?
local function check_click(click)
  if click and click.command and not commands.by_name[click.command] then
    errors.fail(
      ("unknown command `%s`"):format(click.command),
      errors.suggest(click.command, commands.by_name)
    )
  elseif click and click.at and #click.at ~= 2 then
    errors.fail('`at` names the two keys that get the cell, as in { "x", "y" }')
  end
end

---@param kind string
---@param numbers number[]?
---@param group integer
local function count(kind, numbers, group)
  mark_count, number_count = mark_count + 1, number_count + (numbers and #numbers or 0)
  if numbers and #numbers % group ~= 0 then
    errors.fail(("draw.%s takes its numbers in groups of %d, and got %d"):format(kind, group, #numbers))
  elseif mark_count > MOST_MARKS then
    errors.fail(("a picture can have at most %d parts"):format(MOST_MARKS), CROWDED)
  elseif number_count > MOST_NUMBERS then
    errors.fail(("a picture's lists can hold at most %d numbers"):format(MOST_NUMBERS), CROWDED)
  end
end

for kind, form in next, marks do
  local copy
  draw[kind] = function(spec)
    local whole = open_picture()
    -- Made on first use, as most games are never drawn.
    copy = copy or checks.copier(form.type)
    local mark = copy(spec)
    if mark == checks.BAD then
      checks.reject("draw." .. kind, form.type, spec)
    elseif shapes ~= whole.shapes and not form.fits_in_sprite then
      errors.fail(("draw.%s cannot be part of a sprite"):format(kind))
    end
    count(kind, mark.points or mark.boxes or mark.notes, form.group or 1)
    check_color(mark.fill)
    check_color(mark.stroke)
    check_color(mark.color)
    check_sprite(mark.sprite)
    check_sprite(mark.hover and mark.hover.sprite)
    check_click(mark.click)
    mark.kind = kind
    if form.list then
      table.insert(form.list == "shapes" and shapes or whole[form.list], mark)
    else
      whole[kind] = mark
    end
  end
end

function draw.sprite(name, size, paint)
  local whole = open_picture()
  errors.expect(type(name) == "string", "the name for draw.sprite", "text", name)
  errors.expect(type(size) == "number" and size > 0 and size < 1e9, "a sprite's size", "above 0", size)
  errors.expect(type(paint) == "function", "the third argument of draw.sprite", "a function", paint)
  if shapes ~= whole.shapes then
    errors.fail("draw.sprite cannot be part of a sprite")
  elseif not whole.sprites[name] then
    count("sprite", nil, 1)
    shapes = {}
    whole.sprites[name] = { size = size, shapes = shapes }
    paint()
    shapes = whole.shapes
  end
  return name
end

setmetatable(draw, {
  __index = function(_, name)
    errors.fail(("there is no draw.%s"):format(errors.label(name)), errors.suggest(name, draw))
  end,
})
drawing.draw = frozen.wrap(draw, "`draw`")

function drawing.begin()
  shapes, mark_count, number_count = {}, 0, 0
  picture = { shapes = shapes, sprites = {}, areas = {}, panel = {}, sounds = {} }
end

---@return table
function drawing.finish()
  local finished = open_picture()
  picture = nil
  return finished
end

return drawing

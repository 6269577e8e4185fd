-- Runs the mods' views, which may only read the world.

local declarations = require "declarations"
local drawing = require "drawing"
local overview = require "overview"
local running = require "running"
local trials = require "trials"

local pictures = {}

---@type kernel.Task[]
local views = {}

function pictures.link()
  for position, view in ipairs(declarations.all "view") do
    views[position] = running.new_task("the view", view.spec.fn)
  end
  views[1] = views[1] or { label = "the map", fn = overview }
end

---@param viewer table
---@return table
function pictures.take(viewer)
  viewer.ui = type(viewer.ui) == "table" and viewer.ui or {}
  drawing.begin()
  for _, view in ipairs(views) do
    trials.read_only(view, drawing.draw, viewer)
  end
  return (drawing.finish())
end

return pictures

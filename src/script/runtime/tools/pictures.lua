-- Runs the mods' views, which may only read the world.

local declarations = require "declarations"
local drawing = require "drawing"
local errors = require "errors"
local overview = require "overview"
local trials = require "trials"

local pictures = {}

---@type kernel.Task[] Not among `running.tasks`: a view is no part of play, to be timed or covered.
local views = {}

function pictures.link()
  for position, view in ipairs(declarations.all "view") do
    views[position] = { label = "the view", fn = view.spec.fn, site = errors.site_of(view.spec.fn) }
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

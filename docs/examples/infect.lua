local blight = require "blight"
local world = require("tidemill").world

for e, tree in world:query "Tree" do
  world:add(e, "Blight", { ticks_left = blight.patience(tree.height) })
end

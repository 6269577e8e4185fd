local tm = require "tidemill"
local world = tm.world

tm.component("Tree", { config = { growth = 1 }, state = { height = 0 } })

tm.system("grow", {
  query = { "Tree" },
  each = function(tree)
    tree.height = tree.height + tree.growth * tm.dt
  end,
})

tm.system("harvest", {
  query = { "Tree" },
  interval = 40,
  each = function(tree, e)
    world:emit("harvest", { tree = e, apples = math.floor(tree.height * math.random(5, 9)) })
  end,
})

tm.command("plant", {
  args = { x = tm.number() },
  check = function(_, args)
    return not world:nearest(args.x, 0, 2, "Tree"), "another tree is too close"
  end,
  apply = function(_, args)
    world:spawn("apple", { Position = { x = args.x } })
  end,
})

-- Changes `race`: three seats, a quicker settler, and the third plot wins.
local tm = require "tidemill"

tm.patch_game(function(spec)
  spec.seats = { min = 3 }
end)

tm.patch_engine("settler", function(spec)
  spec.interval = 1
end)

tm.patch_command("claim", function(spec)
  spec.args.goal = tm.int { default = 3 }
  local apply = spec.apply
  spec.apply = function(seat, args)
    apply(seat, args)
    if args.plot == args.goal then
      tm.world:finish { winners = { seat }, reason = "third plot" }
    end
  end
end)

local tm = require "tidemill"
local world = tm.world

local SIZE = tm.settings.size

tm.component("Item", {
  config = { weight = 1, parts = tm.list(tm.int(), { default = { 1, 2, 3 } }) },
  state = { count = 0, label = "", tags = tm.list(tm.int()), stock = tm.map(tm.key(), tm.int()) },
  on = {
    bump = function(self, event)
      self.count = self.count + event.by
    end,
  },
})
tm.component("Hooked", { state = { n = 0 }, init = function() end, remove = function() end })
tm.component("Built", {
  input = { side = 1 },
  config = { area = 0 },
  construct = function(data)
    return { area = data.side ^ 2 }
  end,
})
tm.component("Seen", { state = { n = 0 } })
tm.system("seen", { query = { "Seen" }, changed = { "Seen" }, each = function() end, enter = function() end })
tm.resource("Tally", { state = { n = 0, big = tm.map(tm.key(), tm.int()) } })
tm.on("ping", function() end)
tm.command("nudge", { args = { by = tm.int() }, apply = function() end })

---Each is called once a tick for every entity.
---@type table<string, fun(e: tm.Entity)>
local CALLS = {}

function CALLS.get(e)
  local tally = world:resource "Tally"
  tally.n = tally.n + assert(world:get(e, "Item")).weight
end

function CALLS.assign_text(e)
  world:get(e, "Item").label = e % 2 == 0 and "even" or "odd"
end

function CALLS.assign_list(e)
  world:get(e, "Item").tags = { e, 2, 3, 4 }
end

function CALLS.assign_changed(e)
  world:get(e, "Seen").n = e
end

function CALLS.pairs_small(e)
  local item = assert(world:get(e, "Item"))
  for _, amount in pairs(item.stock) do
    item.count = amount
  end
end

function CALLS.pairs_new_keys(e)
  local tally = world:resource "Tally"
  for _, amount in pairs { [e + world:tick() * SIZE] = 1, [-e] = 2 } do
    tally.n = amount
  end
end

function CALLS.pairs_large(e)
  local tally = world:resource "Tally"
  for _, amount in pairs(e == 1 and tally.big or tm.settings.nothing) do
    tally.n = amount
  end
end

function CALLS.spawn_fields()
  world:despawn(world:spawn(nil, { Item = { count = 2 }, Position = { x = 1, y = 2 } }))
end

function CALLS.spawn_config()
  world:despawn(world:spawn(nil, { Item = { weight = 2 } }))
end

function CALLS.spawn_construct()
  world:despawn(world:spawn(nil, { Built = { side = 2 } }))
end

function CALLS.add_hooked(e)
  world:add(e, "Hooked")
  world:remove(e, "Hooked")
end

function CALLS.emit(e)
  world:emit("ping", { from = e })
end

function CALLS.send(e)
  world:send(e, "bump", { by = 1 })
end

function CALLS.call(e)
  world:call(e, "bump", { by = 1 })
end

function CALLS.timer(e)
  world:after(1 + e % 7, e, "bump", { by = 1 })
end

function CALLS.cancel(e)
  world:cancel(world:after(100, e, "bump"))
end

---@param e tm.Entity
local function edit(e)
  world:get(e, "Item").count = 1
end

function CALLS.try(e)
  world:try(edit, e)
end

function CALLS.pcall(e)
  pcall(edit, e)
end

function CALLS.command()
  world:command(1, "nudge", { by = 1 })
end

function CALLS.count()
  world:resource("Tally").n = world:count("Item", "Seen")
end

function CALLS.query_first()
  for e in world:query "Item" do
    world:resource("Tally").n = e
    if e > 0 then
      return
    end
  end
end

function CALLS.random()
  world:resource("Tally").n = math.random(6)
end

function CALLS.format(e)
  world:get(e, "Item").label = ("%s %d"):format("item", e % 100)
end

function CALLS.match(e)
  world:get(e, "Item").label = ("key=value"):match "^(%w+)="
end

function CALLS.sort(e)
  local list = {}
  for n = 1, 8 do
    table.insert(list, e * n % 11)
  end
  table.sort(list)
end

local call = CALLS[tm.settings.call]
tm.system("call", {
  enabled = call ~= nil,
  query = { "Item" },
  each = function(_, e)
    call(e)
  end,
})

tm.setup(function()
  for _ = 1, SIZE do
    local e = world:spawn(nil, { Item = { stock = { wood = 1, clay = 2, [7] = 3 } }, Seen = {} })
    world:resource("Tally").big["key" .. e] = 1
    world:after(2 ^ 40, e, "bump")
  end
end)

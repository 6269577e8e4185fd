local tm = require "tidemill"
local world = tm.world

tm.test("ordered lines run one at a time, in order", function(t)
  local lines = { a = { produces = { { "a", 1 } } }, b = { produces = { { "b", 1 } }, time = 2 } }
  local e = world:spawn(nil, { Storage = {}, QueueProducer = { productionlines = lines } })
  local producer, storage = world:get(e, "Producer"), world:get(e, "Storage")
  t.step(100)
  for _, id in ipairs { "b", "a", "a" } do
    producer:enqueue(id)
  end
  t.step(31)
  t.equal(storage.stock, {})
  t.step(17)
  t.equal(storage.stock, { a = 1, b = 1 })
  t.step(100)
  t.equal({ storage.stock, producer.queue, producer:status() }, { { a = 2, b = 1 }, {}, "none" })
end)

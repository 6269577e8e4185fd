-- How the JIT is set up.

local host = require "host"

-- The default limits make a big game flush its traces over and over. Without `narrow`, bit operations on
-- fractions give the same results compiled and interpreted.
jit.opt.start(
  "-narrow",
  "maxtrace=16000",
  "maxmcode=65536",
  "sizemcode=128",
  "maxrecord=8000",
  "maxsnap=2500",
  "maxirconst=2000",
  "loopunroll=40",
  "hotexit=200"
)

if not host.jit then
  jit.off()
end

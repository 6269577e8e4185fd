name: tiles
version: 1.0.0
settings:
  start: D     # the kind that lies at 0, 0 when the game begins
  counts: ""   # changes how many there are of some kinds, as in "A=4 X=0"
  deck: ""     # the whole stack in draw order, as in "EUVB"; empty for a shuffled one

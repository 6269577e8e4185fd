# A kind of tile is a count, an emblem and nine zones. A zone left out is a field.
#
#   NW  N  NE
#   W   C  E
#   SW  S  SE
id: tile
abstract: true
components:
  Position:
  Tile:
---
id: A # A monastery with a road.
extends: tile
count: 2
zones: {S: road, C: monastery}
---
id: B # A monastery.
extends: tile
count: 4
zones: {C: monastery}
---
id: C # All city.
extends: tile
count: 1
emblem: true
zones: {N: city, E: city, S: city, W: city, NE: city, SE: city, SW: city, NW: city, C: city}
---
id: D # A city cap beside a straight road.
extends: tile
count: 4
zones: {N: city, E: road, W: road, C: road}
---
id: E # A city cap.
extends: tile
count: 5
zones: {N: city}
---
id: F
extends: G
count: 2
emblem: true
---
id: G # A city from side to side.
extends: tile
count: 1
zones: {E: city, W: city, C: city}
---
id: H # Two city caps, facing.
extends: tile
count: 3
zones: {N: city, S: city}
---
id: I # Two city caps, side by side.
extends: tile
count: 2
zones: {N: city, W: city, NW: none}
---
id: J # A city cap, and a road that bends east.
extends: tile
count: 3
zones: {N: city, E: road, S: road, C: road}
---
id: K # A city cap, and a road that bends west.
extends: tile
count: 3
zones: {N: city, S: road, W: road, C: road}
---
id: L # A city cap and a junction.
extends: tile
count: 3
zones: {N: city, E: road, S: road, W: road, C: none}
---
id: M
extends: N
count: 2
emblem: true
---
id: N # A city corner.
extends: tile
count: 3
zones: {N: city, E: city, NE: city}
---
id: O
extends: P
count: 2
emblem: true
---
id: P # A city corner and a bend.
extends: tile
count: 3
zones: {N: city, E: city, S: road, W: road, NE: city, C: road}
---
id: Q
extends: R
count: 1
emblem: true
---
id: R # A city on three sides.
extends: tile
count: 3
zones: {N: city, E: city, W: city, NE: city, NW: city, C: city}
---
id: S
extends: T
count: 2
emblem: true
---
id: T # A city on three sides, with a gate.
extends: tile
count: 1
zones: {N: city, E: city, S: road, W: city, NE: city, NW: city, C: city}
---
id: U # A straight road.
extends: tile
count: 8
zones: {N: road, S: road, C: road}
---
id: V # A bend.
extends: tile
count: 9
zones: {S: road, W: road, C: road}
---
id: W # A junction of three roads.
extends: tile
count: 4
zones: {E: road, S: road, W: road, C: none}
---
id: X # A crossroads.
extends: tile
count: 1
zones: {N: road, E: road, S: road, W: road, C: none}

components:
  Position:
  Velocity: {x: 1, y: 1}

id: player
components:
  Player: {meeples: 7}
---
id: meeple
components:
  Meeple:
---
id: opening
components:
  Position:
  Opening:

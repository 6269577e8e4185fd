id: walker
components:
  Position:
---
id: leader
extends: walker

id: apple
components:
  Position:
  Tree: {growth: 0.5}
---
scenario: default
spawn:
  - {template: apple}

id: lamp
components:
  Lamp: {gain: 2}
---
scenario: default
spawn:
  - {template: lamp}

id: wheat
components:
  Crop: {slowest: 0.1, fastest: 0.5}
  Growing:
---
scenario: default
spawn:
  - {template: wheat, count: 10}

id: campfire
components:
  Fire: {fuel: 3}
---
id: bonfire
extends: campfire
components:
  Fire: {fuel: !mul 4, burn_rate: 2}
---
# What `tidemill run` starts with.
scenario: default
spawn:
  - {template: campfire, count: 2}
  - {template: bonfire}

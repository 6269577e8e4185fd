id: wolf
habitat: 1.10
abstract: no
components:
  WolfComponent:
    <<: {mood: wild}
    size:
    meals: [{food: no, grams: 1_000}]
    likes: {meat: yes, hay: false}
    rival: 7
  Cage:
---
id: 7
extends: [wolf]
components:
  - Position
  - Wolf: {size: !add -1, meals: !append [{food: hare}]}
  - Cage: !remove
---
scenario: default
spawn:
  - wolf
  - {template: 7, count: 2, components: {Position: {x: .inf}}}
---
patch: default
spawn: !append [7]
---
id: pup
extends: wolf
components:
  Beast: {pack: [1], meals: !append {food: milk}}
---
id: kennel
components: Cage

id: base
abstract: true
tag: &tag {a: [1, ~]}
components:
  Bag: {size: 2, items: {wood: 1, 7: 2}, words: [a], spot: {x: 1}}
---
id: 7
extends: [base]
tag: {<<: {b: 1}}
components:
  - BagComponent: {size: !mul 1.5, words: !append [b], mood: wild, kind: 7, on: no}
  - Position
  - Ship: {name: "Ada"}
---
patch: 7
components: {Position: !remove , Box: {side: 2}}
---
scenario: default
spawn:
  - {template: 7, count: 3, components: {Position: {x: 1e3}}}

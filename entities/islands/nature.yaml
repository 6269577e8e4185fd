id: tree
name: Tree
components:
  Position:
  Tree:
  Storage: {SlotsStorage: {slot_sizes: {logs: 2}}}
  Producer:
    start_finished: true
    productionlines:
      grow: {produces: [[logs, 2]], time: 120}
---
id: shoal
name: Shoal
components:
  Position:
  Storage: {SlotsStorage: {slot_sizes: {fish: 4}}}
  Producer:
    start_finished: true
    productionlines:
      breed: {produces: [[fish, 4]], time: 60}
---
id: deposit
abstract: true
size_x: 2
size_y: 2
components:
  Position:
  Footprint:
  Storage: {PositiveStorage: {}}
---
id: clay_deposit
extends: deposit
name: Clay deposit
components:
  Deposit: {resources: {raw_clay: {min_amount: 400, max_amount: 700}}}
---
id: iron_deposit
extends: deposit
name: Iron deposit
components:
  Deposit: {resources: {raw_ore: {min_amount: 250, max_amount: 450}}}

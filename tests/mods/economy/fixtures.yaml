id: brickyard
size_x: 2
size_y: 4
components:
  - StorageComponent: {SlotsStorage: {slot_sizes: {clay: 4, bricks: 10}}}
  - ProducerComponent:
      productionlines:
        33: {consumes: [[clay, -1]], produces: [[bricks, 1]], time: 15}
---
id: player
components:
  Faction:
  Storage: {PositiveStorage: {}, stock: {gold: 1000}}
---
id: town
components:
  Storage: {PositiveSizedSlotStorage: {limit: 30}}
  TradePost: {prices: {boards: 2.5, tools: 18.5, bricks: 5}}
---
id: depot
components:
  Storage:
    SettlementStorage:
---
id: ship
components:
  Storage: {PositiveTotalNumSlotsStorage: {limit: 120, slotnum: 4}}
---
id: carrier
components:
  Storage: {PositiveSizedSlotStorage: {limit: 8}}
  AmbientSound: {soundfiles: [axe.ogg, whistle.ogg]}
---
id: picky_carrier
extends: carrier
components:
  Walker:
  Collector: {prefers: fullest}
---
id: aimless_carrier
extends: picky_carrier
components:
  Collector: {prefers: random}
---
# Offers clay and bricks, and makes neither.
id: heap
components:
  Storage: {PositiveSizedSlotStorage: {limit: 20}}
  Producer:
    productionlines:
      dig: {produces: [[clay, 1], [bricks, 1]], enabled_by_default: false}
---
id: soldier
components:
  Position:
  Walker:
  Stance:
  Health: {maxhealth: 100}
  Weapon: {damage: 10, range: 3, reload: 1}

id: road
name: Road
buildingcosts: {gold: 2}
components:
  Position:
  Owned:
  Road:
---
id: building
abstract: true
site: land
size_x: 2
size_y: 2
components:
  Position:
  Owned:
  Footprint:
  Building:
  Health: {maxhealth: 500}
---
# A building whose porter fetches what its lines consume.
id: workshop
extends: building
abstract: true
radius: 14
components:
  Building: {upkeep: 3}
  Collecting: {collectors: {porter: 1}}
---
id: storehouse
extends: building
name: Storehouse
radius: 13
buildingcosts: {gold: 150, boards: 3}
components:
  Building: {upkeep: 3, storage: 10}
  Storage: {SettlementStorage: {}}
  Collecting: {collectors: {cart: 3}}
---
id: harbour
extends: storehouse
name: Harbour
site: new_island
buildingcosts: {gold: 1500, boards: !remove}
components:
  Building: {upkeep: 0, storage: 0}
  AmbientSound: {soundfiles: [gulls.ogg]}
---
id: house
extends: building
name: {1: Hut, 2: Cottage, 3: Town house}
radius: 18
buildingcosts: {gold: 40, boards: 2}
components:
  House:
    tiers:
      - {inhabitants: 3, tax: 3}
      - {inhabitants: 6, tax: 2, costs: {boards: 2}}
      - {inhabitants: 10, tax: 2, costs: {boards: 1, bricks: 2}}
  Collecting: {collectors: {villager: 1}}
  Storage:
    SlotsStorage:
      slot_sizes: {happiness: 100, food: 1, faith: 1, cloth: 1, bread: 1, clothes: 1, company: 1}
  # A house loses 16 happiness in the time of one batch, so it thrives only with most of its needs met.
  Producer:
    productionlines:
      food: &need {level: [1], consumes: [[food, -1]], produces: [[happiness, 22]], time: 120}
      faith: {<<: *need, level: [1], consumes: [[faith, -1]], produces: [[happiness, 14]]}
      more_food: {<<: *need, level: [2, 3], consumes: [[food, -1]], produces: [[happiness, 9]]}
      more_faith: {<<: *need, level: [2, 3], consumes: [[faith, -1]], produces: [[happiness, 5]]}
      cloth: {<<: *need, level: [2], consumes: [[cloth, -1]], produces: [[happiness, 9]]}
      bread: {<<: *need, level: [2, 3], consumes: [[bread, -1]], produces: [[happiness, 7]]}
      clothes: {<<: *need, level: [3], consumes: [[clothes, -1]], produces: [[happiness, 5]]}
      company: {<<: *need, level: [3], consumes: [[company, -1]], produces: [[happiness, 5]]}
---
id: chapel
extends: building
name: Chapel
buildingcosts: {gold: 200, boards: 4, tools: 1}
components:
  Building: {upkeep: 5}
  AmbientSound: {soundfiles: [bell.ogg]}
  Storage: {SlotsStorage: {slot_sizes: {faith: 10}}}
  Producer:
    productionlines:
      service: {produces: [[faith, 5]], time: 20}
---
id: tavern
extends: workshop
name: Tavern
buildingcosts: {gold: 250, boards: 3, bricks: 3}
components:
  AmbientSound: {soundfiles: [fiddle.ogg, laughter.ogg]}
  Storage: {SlotsStorage: {slot_sizes: {beer: 4, company: 12}}}
  Producer:
    productionlines:
      evening: {consumes: [[beer, -1]], produces: [[company, 4]], time: 15}
---
id: tower
extends: building
name: Tower
site: coast
buildingcosts: {gold: 300, boards: 2, bricks: 6, tools: 2}
components:
  Building: {upkeep: 5}
  Stance:
  Weapon: {damage: 14, range: 10}
---
id: shipyard
extends: workshop
name: Shipyard
site: coast
buildingcosts: {gold: 400, boards: 6, tools: 2}
components:
  Storage: {SlotsStorage: {slot_sizes: {boards: 8, cloth: 8, iron: 8}}}
  ShipProducer:
    productionlines:
      cog: {consumes: [[gold, -400], [boards, -10], [cloth, -3]], produces: [[cog, 1]], time: 60}
      frigate:
        consumes: [[gold, -700], [boards, -14], [cloth, -5], [iron, -4]]
        produces: [[frigate, 1]]
        time: 90

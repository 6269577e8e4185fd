# fish and potatoes -> food
# wheat -> grain -> flour -> bread, and grain -> beer
# fleece -> wool -> cloth -> clothes
id: fishery
extends: workshop
name: Fishery
site: coast
buildingcosts: {gold: 100, boards: 2}
components:
  Building: {upkeep: 2}
  Collecting: {collectors: {fishing_boat: 1, porter: 0}}
  Storage: {SlotsStorage: {slot_sizes: {fish: 8, food: 8}}}
  Producer:
    productionlines:
      food: {consumes: [[fish, -2]], produces: [[food, 2]], time: 14}
---
id: farm
extends: workshop
name: Farm
radius: 7
buildingcosts: {gold: 150, boards: 3, tools: 1}
components:
  Collecting: {collectors: {farmhand: 3, porter: 0}}
  Storage:
    SlotsStorage:
      slot_sizes: {potatoes: 8, wheat: 8, fleece: 8, food: 16, grain: 16, wool: 16}
  Producer:
    productionlines:
      food: {consumes: [[potatoes, -4]], produces: [[food, 4]], time: 6}
      grain: {consumes: [[wheat, -4]], produces: [[grain, 4]], time: 6}
      wool: {consumes: [[fleece, -4]], produces: [[wool, 4]], time: 6}
---
id: potato_field
extends: building
name: Potato field
buildingcosts: {gold: 30}
components:
  Storage: {SlotsStorage: {slot_sizes: {potatoes: 4}}}
  Producer:
    productionlines:
      potatoes: {produces: [[potatoes, 4]], time: 40}
---
id: wheat_field
extends: building
name: Wheat field
buildingcosts: {gold: 30}
components:
  Storage: {SlotsStorage: {slot_sizes: {wheat: 4}}}
  Producer:
    productionlines:
      wheat: {produces: [[wheat, 4]], time: 40}
---
id: pasture
extends: building
name: Pasture
buildingcosts: {gold: 40, boards: 1}
components:
  AmbientSound: {soundfiles: [sheep.ogg]}
  Storage: {SlotsStorage: {slot_sizes: {fleece: 4}}}
  Producer:
    productionlines:
      fleece: {produces: [[fleece, 4]], time: 40}
---
id: mill
extends: workshop
name: Mill
buildingcosts: {gold: 200, boards: 4, tools: 1}
components:
  Storage: {SlotsStorage: {slot_sizes: {grain: 8, flour: 8}}}
  Producer:
    productionlines:
      flour: {consumes: [[grain, -4]], produces: [[flour, 4]], time: 20}
---
id: bakery
extends: workshop
name: Bakery
buildingcosts: {gold: 200, boards: 2, bricks: 3, tools: 1}
components:
  Storage: {SlotsStorage: {slot_sizes: {flour: 6, bread: 12}}}
  Producer:
    productionlines:
      bread: {consumes: [[flour, -2]], produces: [[bread, 4]], time: 16}
---
id: brewery
extends: workshop
name: Brewery
buildingcosts: {gold: 250, boards: 3, bricks: 3, tools: 1}
components:
  Storage: {SlotsStorage: {slot_sizes: {grain: 6, beer: 8}}}
  Producer:
    productionlines:
      beer: {consumes: [[grain, -2]], produces: [[beer, 2]], time: 20}
---
id: weaver
extends: workshop
name: Weaver
buildingcosts: {gold: 150, boards: 3, tools: 1}
components:
  Storage: {SlotsStorage: {slot_sizes: {wool: 8, cloth: 12}}}
  Producer:
    productionlines:
      cloth: {consumes: [[wool, -4]], produces: [[cloth, 4]], time: 20}
---
id: tailor
extends: workshop
name: Tailor
buildingcosts: {gold: 250, boards: 2, bricks: 3, tools: 1}
components:
  Storage: {SlotsStorage: {slot_sizes: {cloth: 6, clothes: 12}}}
  Producer:
    productionlines:
      clothes: {consumes: [[cloth, -2]], produces: [[clothes, 4]], time: 24}

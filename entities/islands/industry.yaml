# logs -> timber -> boards and charcoal
# clay -> bricks
# ore and charcoal -> iron -> tools
id: woodcutter
extends: workshop
name: Woodcutter
radius: 6
buildingcosts: {gold: 80, boards: 1, tools: 1}
components:
  Building: {upkeep: 2}
  Storage: {SlotsStorage: {slot_sizes: {logs: 6, timber: 8}}}
  Producer:
    productionlines:
      timber: {consumes: [[logs, -2]], produces: [[timber, 2]], time: 14}
---
id: sawmill
extends: workshop
name: Sawmill
buildingcosts: {gold: 150, boards: 3, tools: 1}
components:
  AmbientSound: {soundfiles: [saw.ogg]}
  Storage: {SlotsStorage: {slot_sizes: {timber: 6, boards: 12}}}
  Producer:
    productionlines:
      boards: {consumes: [[timber, -2]], produces: [[boards, 4]], time: 16}
---
id: kiln
extends: workshop
name: Charcoal kiln
buildingcosts: {gold: 150, boards: 2, bricks: 2}
components:
  Storage: {SlotsStorage: {slot_sizes: {timber: 6, charcoal: 8}}}
  Producer:
    productionlines:
      charcoal: {consumes: [[timber, -2]], produces: [[charcoal, 2]], time: 24}
---
id: clay_pit
extends: building
name: Clay pit
site: deposit
built_on: clay_deposit
buildingcosts: {gold: 200, boards: 4, tools: 1}
components:
  Building: {upkeep: 3}
  Storage: {SlotsStorage: {slot_sizes: {raw_clay: 1000, clay: 8}}}
  Producer:
    is_mine_for: clay_deposit
    productionlines:
      clay: {consumes: [[raw_clay, -2]], produces: [[clay, 2]], time: 14}
---
id: brickyard
extends: workshop
name: Brickyard
buildingcosts: {gold: 200, boards: 4, tools: 1}
components:
  Storage: {SlotsStorage: {slot_sizes: {clay: 6, bricks: 8}}}
  Producer:
    productionlines:
      bricks: {consumes: [[clay, -2]], produces: [[bricks, 2]], time: 16}
---
id: iron_mine
extends: building
name: Iron mine
site: deposit
built_on: iron_deposit
buildingcosts: {gold: 300, boards: 6, tools: 2}
components:
  Building: {upkeep: 5}
  Storage: {SlotsStorage: {slot_sizes: {raw_ore: 1000, ore: 8}}}
  Producer:
    is_mine_for: iron_deposit
    productionlines:
      ore: {consumes: [[raw_ore, -2]], produces: [[ore, 2]], time: 24}
---
id: smelter
extends: workshop
name: Smelter
buildingcosts: {gold: 300, boards: 2, bricks: 4, tools: 1}
components:
  Storage: {SlotsStorage: {slot_sizes: {ore: 6, charcoal: 6, iron: 8}}}
  Producer:
    productionlines:
      iron: {consumes: [[ore, -2], [charcoal, -2]], produces: [[iron, 2]], time: 24}
---
id: toolmaker
extends: workshop
name: Toolmaker
buildingcosts: {gold: 300, boards: 3, bricks: 3, tools: 1}
components:
  AmbientSound: {soundfiles: [anvil.ogg]}
  Storage: {SlotsStorage: {slot_sizes: {iron: 4, boards: 4, tools: 8}}}
  Producer:
    productionlines:
      tools: {consumes: [[iron, -1], [boards, -1]], produces: [[tools, 2]], time: 20}

id: porter
name: Porter
components:
  Position:
  Storage: {PositiveSizedSlotStorage: {limit: 8}}
  Walker: {grid: land, stride: 4}
  Collector:
---
id: farmhand
extends: porter
name: Farmhand
components:
  Collector: {prefers: random}
---
id: cart
extends: porter
name: Cart
components:
  Walker: {grid: roads}
  Collector: {prefers: fullest}
---
id: villager
extends: cart
name: Villager
components:
  InhabitantName:
---
id: fishing_boat
extends: porter
name: Fishing boat
components:
  Walker: {grid: sea}
---
id: ship
abstract: true
components:
  Position:
  Owned:
  Walker: {grid: sea, pace: 8}
---
id: cog
extends: ship
name: Cog
components:
  ShipName:
  Ship:
  Merchant:
  Health: {maxhealth: 150}
  Stance: {stance: flee}
  Storage: {PositiveTotalNumSlotsStorage: {limit: 120, slotnum: 4}}
---
id: frigate
extends: ship
name: Frigate
components:
  ShipName:
  Ship:
  Health: {maxhealth: 220}
  Stance: {stance: hold_ground}
  Weapon: {damage: 16, range: 7}
---
id: free_trader
extends: ship
name: Free trader
components:
  ShipName:
  FreeTrader: {lot: 24}
  Walker: {pace: 6}
---
id: pirate_ship
extends: ship
name: Pirate ship
components:
  PirateShipName:
  Pirate:
  Health: {maxhealth: 180}
  Stance: {stance: aggressive}
  Weapon: {damage: 10, range: 6}

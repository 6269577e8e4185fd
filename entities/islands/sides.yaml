id: player
components:
  Seat:
  Faction:
  Storage: {PositiveStorage: {}}
---
id: pirates
components:
  Faction: {outlaw: true}
  Storage: {PositiveStorage: {}}
---
id: settlement
components:
  Settlement: {starting_gold: 5000}
  SettlementName:
  Owned:
  Storage:
    PositiveSizedSlotStorage: {limit: 60}
    stock: {boards: 60, tools: 40, bricks: 10, food: 30}
  TradePost:
    prices:
      timber: 2
      boards: 2
      charcoal: 4
      clay: 2
      bricks: 5
      ore: 4
      iron: 10
      tools: 12
      food: 2
      grain: 2
      flour: 4
      bread: 4
      beer: 6
      wool: 2
      cloth: 5
      clothes: 8

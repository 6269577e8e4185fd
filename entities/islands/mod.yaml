name: islands
version: 1.0.0
depends: [economy]
settings:
  minutes: 60 # game minutes until the scores are final
  scale: 1 # archipelagos on the map; every player starts with an island in each

name: starter
version: 0.1.0
depends: []
settings:
  wind: 1 # scripts read tm.settings.wind; try `--set wind=2`

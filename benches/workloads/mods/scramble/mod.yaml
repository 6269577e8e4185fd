settings:
  count: 1000
  scrambled: false # whether the world has been through heavy churn over 32 archetypes

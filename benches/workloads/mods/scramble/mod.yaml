settings:
  count: 1000
  scrambled: false # whether the world has been through heavy churn over 32 archetypes
  batched: false # whether churn and toggle use the calls for many entities

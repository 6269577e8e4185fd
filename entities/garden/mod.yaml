name: garden
version: 1.0.0

settings: {count: 1000}

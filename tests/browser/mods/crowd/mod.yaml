settings: {count: 100000}

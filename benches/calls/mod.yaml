settings: {call: get, size: 1000, nothing: []}

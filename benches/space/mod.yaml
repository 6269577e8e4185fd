settings: {case: nearest, size: 1000, questions: 1000}

name: economy
version: 1.0.0
tick_rate: 16

driver: build
large: true
jobs: 2

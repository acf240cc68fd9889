driver: why3
replay: session
session_opt:
  steps: 5000000

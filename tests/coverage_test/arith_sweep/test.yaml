driver: exec
large: true
timeout: 600

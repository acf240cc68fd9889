driver: proof
body_mode: false

driver: proof
project: sparklib.gpr
body_mode: false
switches: ["-u", "spark-c_strings.adb"]

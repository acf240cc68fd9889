# These units are not generic, so no client brings their bodies into the
# analysis. The generated library project is proved instead.
driver: proof
project: sparklib.gpr
switches: ["-u", "spark-saturating.adb", "spark-fast_arith.adb", "spark-simple_arith.adb"]

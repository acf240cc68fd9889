driver: proof
sources: ../../coverage_test/stack

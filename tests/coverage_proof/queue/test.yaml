driver: proof
sources: ../../coverage_test/queue

driver: proof
sources: ../../coverage_test/formal_vectors

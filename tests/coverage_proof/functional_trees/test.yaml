driver: proof
sources: ../../coverage_test/functional_trees

# The model that model_proof/arith proves is the one that the Ada code is held to.
driver: diff
sources: ../../model_proof/arith
subject: SPARK.Fast_Arith
reference: {why3: model.mlw, module: Arith}
oracle: run
samples: 40
generate: {iterations: 5, sub_iterations: 4}

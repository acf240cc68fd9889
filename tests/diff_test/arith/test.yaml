# Z3 shows six of the seven operations equal for all inputs. Gcd can take more
# turns than the fuel, so it is proved as far as that goes and sampled beyond.
driver: diff
subject: SPARK.Fast_Arith
reference: SPARK.Simple_Arith
fuel: 4
allow: [out of fuel]
generate: {iterations: 20, sub_iterations: 5, int_vars: 2, bool_vars: 1, int_scope: 2, seed: 42}
programs:
  - let M = Midpoint (A, B) in Max (Min (A, B), M)
  - Gcd (A, 2)

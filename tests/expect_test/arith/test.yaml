driver: expect
model: ../arith_model

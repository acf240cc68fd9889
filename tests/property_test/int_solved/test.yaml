# The integer model of Apropos: 7 partitions. The solver makes their values.
driver: property
with: [SPARK.Saturating]
input: {X: Integer}
properties:
  negative: X < 0
  positive: X > 0
  zero: X = 0
  large: abs X > 10
  small: X in -10 .. 10
  max: X = Integer'Last
  min: X = Integer'First
logic:
  - exactly_one(negative, positive, zero)
  - exactly_one(large, small)
  - zero -> small
  - max -> large and positive
  - min -> large and negative
run: Safe_Abs (X)
expect: not min

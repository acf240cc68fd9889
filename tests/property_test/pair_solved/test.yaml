# The integer model, embedded twice: 49 partitions.
driver: property
with: [SPARK.Saturating]
models:
  int:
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
input: {L: Integer, R: Integer}
embed:
  l: {model: int, at: L}
  r: {model: int, at: R}
run: Clamp (L, -10, -1) = L and Clamp (R, 1, 10) = R
expect: all(l.small, l.negative, r.small, r.positive)

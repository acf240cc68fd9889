# The same 7 partitions, reached by six morphisms along 29 edges.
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
morphisms:
  make_zero: {match: not zero, contract: "set(zero, small)", apply: "X := 0"}
  make_max: {match: not max, contract: "set(max, large, positive)", apply: "X := Integer'Last"}
  make_min: {match: not min, contract: "set(min, large, negative)", apply: "X := Integer'First"}
  make_large: {match: not large, contract: "set(large, positive)", apply: "X := Arbitrary.Int (11, Integer'Last - 1)"}
  make_small: {match: not small, contract: "set(small, positive)", apply: "X := Arbitrary.Int (1, 10)"}
  negate:
    match: not zero
    contract: >
      branches(has(negative); remove(negative); add(positive)
             | has(positive); remove(positive); add(negative))
    apply: X := (if X = Integer'First + 1 then Integer'Last - 1 else -X)
run: Clamp (X, -10, -1) = X
expect: small and negative

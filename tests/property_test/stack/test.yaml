# A container, from a generator that is told which partition is wanted.
driver: property
with: [Stacks, Generators]
input:
  S:
    type: Stack
    generator: Make (Empty => Wanted.empty, Single => Wanted.single, Full => Wanted.full, Twins => Wanted.twins)
properties:
  empty: Is_Empty (S)
  single: Size (S) = 1
  full: Is_Full (S)
  twins: Size (S) >= 2 and then Top (S) = Element (S, Size (S) - 1)
logic:
  - at_most_one(empty, single, full)
  - twins -> none(empty, single)
run: Swap (S)
expect: none(empty, single)

driver: trace
with: [SPARK.Bounded_Stacks]
declare: |
  package Stacks is new SPARK.Bounded_Stacks (Natural, Capacity => 3);
  use Stacks;
  S : Stack;
traces:
  swap: (let V in set {1, 2} in Push (S, V)){2,3}; Swap (S); Top (S)
  any_order: '||(Push (S, 1), Push (S, 2), Pop (S)); Size (S)'
  anything: ((let V in set {0, 1} in Push (S, V)) | Pop (S) | Swap (S) | Clear (S)){1,6}

driver: exec
runs:
  - project: results.gpr
    binary: obj/results
  - project: refusals.gpr
    binary: obj/refusals

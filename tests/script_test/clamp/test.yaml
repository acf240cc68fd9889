driver: script
command: [xargs, -L1, percent]
programs:
  - project: test.gpr
    main: percent.adb
cases: cases/*.in
stdin: '{case}.in'

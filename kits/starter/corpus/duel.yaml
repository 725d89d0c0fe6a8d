# Scenarios with no expectations. `ruletrace record` stores what the engine does with them, and
# `ruletrace replay` shows what a later build does differently.
rule: duel

always:                         # `ruletrace check` holds every step of these games to this
  - {id: never-negative, holds: hp >= 0, cite: Hit points stop at 0}

scenarios:
  - id: one-blow
    count: 20                   # for each value of $each
    given:
      hp: {$int: [1, 10]}
      accuracy: {$each: [0, 1, 50, 99, 100]}
    steps: [{move: strike}]

  - id: long-duels
    count: 400
    given:
      hp: {$int: [1, 30]}
      accuracy: {$int: [0, 100]}
    steps: 8                    # with no move named, each step picks one of those on offer

# Scenarios with no expectations. `ruletrace record` stores what the engine does with them, and
# `ruletrace replay` shows what a later build does differently.
rule: duel

scenarios:
  - id: one-blow
    count: 20                   # for each value of $each
    given:
      hp: {$int: [1, 10]}
      accuracy: {$each: [0, 1, 50, 99, 100]}

  - id: long-duels
    count: 400
    given:
      hp: {$int: [1, 30]}
      accuracy: {$int: [0, 100]}
    steps:
      $list: {min: 1, max: 8, of: {move: {$one-of: [strike, strike, wait]}}}

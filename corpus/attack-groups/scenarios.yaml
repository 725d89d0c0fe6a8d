# Most scenarios are one step with a handful of groups, because this corpus is also the speed
# benchmark. Only the last entry holds input that is rejected.
rule: attack-groups
scenarios:
  # Every difficulty with scaling on and off. Units run out in about half of the attacks.
  - id: attacks
    count: 2400
    given:
      difficulty: &any-difficulty {$one-of: [easiest, standard, moderate, hard, hardest]}
      sn-do-not-scale-for-difficulty-level: {$int: [0, 1]}
      units: {$int: [0, 30]}
      minute: {$int: [0, 30]}
      sn-number-attack-groups: {$int: [1, 5]}
      sn-minimum-attack-group-size: {$int: [1, 10]}
      sn-maximum-attack-group-size: {$int: [5, 15]}
      sn-attack-group-size-randomness: {$int: [0, 3]}

  # Each small size on each difficulty, for the rounding and the floor of one unit.
  - id: difficulty-ladder
    given:
      difficulty: {$each: [easiest, standard, moderate, hard, hardest]}
      sn-do-not-scale-for-difficulty-level: {$each: [0, 1]}
      units: 30
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: {$each: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 14, 15]}
      sn-maximum-attack-group-size: 20
      sn-attack-group-size-randomness: 0

  # Zeros and near-zeros: no units, no groups, empty groups, a minimum above the maximum.
  - id: small-numbers
    count: 400
    given:
      difficulty: *any-difficulty
      units: {$int: [0, 5]}
      sn-number-attack-groups: {$int: [0, 3]}
      sn-minimum-attack-group-size: {$int: [0, 3]}
      sn-maximum-attack-group-size: {$int: [0, 3]}
      sn-attack-group-size-randomness: {$int: [0, 2]}

  # Both sizes grow as the clock runs. The ranges of minutes touch, so the clock may stand still.
  - id: timelines
    count: 400
    given:
      difficulty: *any-difficulty
      units: {$int: [5, 30]}
      sn-number-attack-groups: {$int: [1, 3]}
      sn-minimum-attack-group-size: {$int: [2, 8]}
      sn-maximum-attack-group-size: {$int: [4, 10]}
      sn-attack-group-size-randomness: {$int: [0, 1]}
      sn-scale-minimum-attack-group-size: {$int: [0, 3]}
      sn-scale-maximum-attack-group-size: {$int: [0, 2]}
      sn-scaling-frequency: {$int: [0, 5]}
    steps:
      - {minute: {$int: [0, 3]}}
      - {minute: {$int: [3, 7]}}
      - {minute: {$int: [7, 12]}, units: {$int: [0, 30]}}
      - {$one-of: [{}, {minute: {$int: [12, 20]}}]}

  # A script changes its numbers in mid-game, and later scaling starts from the new ones.
  - id: script-changes
    count: 250
    given:
      difficulty: *any-difficulty
      units: {$int: [5, 30]}
      sn-number-attack-groups: 2
      sn-scaling-frequency: {$int: [2, 5]}
    steps:
      - {}
      - minute: {$int: [0, 6]}
        set:
          $one-of:
            - {sn-number-attack-groups: {$int: [0, 4]}}
            - {sn-minimum-attack-group-size: {$int: [0, 12]}}
            - {sn-maximum-attack-group-size: {$int: [0, 12]}}
            - {sn-attack-group-size-randomness: {$int: [0, 4]}}
            - {sn-scaling-frequency: {$int: [0, 4]}}
            - {sn-do-not-scale-for-difficulty-level: {$int: [0, 1]}}
            - sn-scale-minimum-attack-group-size: {$int: [0, 3]}
              sn-scale-maximum-attack-group-size: {$int: [0, 3]}
      - {minute: {$int: [6, 12]}}

  # Values anywhere in their ranges, where narrow arithmetic would overflow.
  - id: large-numbers
    count: 50
    given:
      difficulty: *any-difficulty
      units: {$one-of: [10000, {$int: [0, 10000]}]}
      minute: {$one-of: [0, 10000, {$int: [0, 10000]}]}
      sn-number-attack-groups: {$int: [1, 4]}
      sn-minimum-attack-group-size: &large {$one-of: [32767, {$int: [0, 32767]}]}
      sn-maximum-attack-group-size: *large
      sn-attack-group-size-randomness: *large
      sn-scale-minimum-attack-group-size: *large
      sn-scale-maximum-attack-group-size: *large
      sn-scaling-frequency: {$one-of: [1, {$int: [1, 32767]}]}

  # Each kind of mistake, in given and in a step. The sweeps keep a valid scenario at any count.
  - id: valid-and-invalid
    count: 40
    given:
      $each:
        - {units: {$int: [0, 12]}, sn-number-attack-groups: 2}
        - $one-of:
            - {units: {$one-of: [-1, 10001, 2.5]}}
            - {minute: {$one-of: [-1, 10001, noon]}}
            - {difficulty: {$one-of: [easy, 3]}}
            - {sn-minimum-attack-group-size: {$one-of: [-1, 32768]}}
            - {sn-do-not-scale-for-difficulty-level: {$one-of: [2, true]}}
            - {soldiers: 5}
    steps:
      - {minute: 5}
      - $each:
          - {minute: {$int: [5, 8]}}
          - $one-of:
              - {minute: {$int: [3, 5]}}
              - {units: {$int: [-1, 2]}}
              - {set: {sn-scaling-frequency: {$one-of: [-1, 0, 32767, 32768]}}}
              - {$one-of: [{set: 4}, {set: {units: 4}}, {second: 30}]}

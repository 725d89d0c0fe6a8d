# Most scenarios are one step with a handful of groups, because this corpus is also the speed
# benchmark. Only the last entry holds input that is rejected.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
basis: derived

always:
  - id: no-more-grouped-than-exist
    cite: Test 1, Cases 4 to 7
    when: step = 0 and given.units is not absent and do.units is absent
    holds: sum(groups[]) <= given.units and sum(groups[]) + idle = given.units
  - id: no-group-is-empty
    cite: Test 1, Case 7
    holds: groups[] >= 1 and idle >= 0
  - id: no-more-groups-than-wanted
    cite: Test 1, Conclusion
    when: step = 0 and given.sn-number-attack-groups is not absent
    holds: length(groups) <= given.sn-number-attack-groups
  - id: no-group-passes-the-maximum
    cite: Test 3, Conclusion
    when: sn-minimum-attack-group-size < sn-maximum-attack-group-size
    holds: groups[] <= sn-maximum-attack-group-size

sometimes:
  - id: a-short-group-attacks
    cite: Test 1, Conclusion
    holds: idle = 0 and length(groups) > 1 and groups[-1] < groups[0]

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
    always:
      - id: a-roll-adds-at-most-the-randomness
        cite: Test 3, Conclusion
        holds: groups[] <= sn-minimum-attack-group-size + given.sn-attack-group-size-randomness
      - id: only-the-last-group-is-short
        cite: Test 1, Case 7
        when: given.sn-do-not-scale-for-difficulty-level = 1 and groups is not empty
        holds: >-
          min(groups[]) >= min(sn-minimum-attack-group-size, sn-maximum-attack-group-size)
          or (idle = 0 and min(groups[]) = groups[-1])
      - id: units-wait-only-when-every-group-is-formed
        cite: Test 1, Conclusion
        when: idle > 0 and given.sn-do-not-scale-for-difficulty-level = 1
        holds: length(groups) = given.sn-number-attack-groups
    sometimes:
      - id: a-roll-adds-all-of-the-randomness
        cite: Test 3, Case 1
        when: given.sn-attack-group-size-randomness = 3
        holds: some groups[] = sn-minimum-attack-group-size + 3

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
    always:
      - id: size-is-the-minimum-unless-shrunk
        cite: Test 2, Conclusion; Test 5, Case 1
        when: >-
          (given.sn-do-not-scale-for-difficulty-level = 1 or given.difficulty = "hardest")
          and given.sn-minimum-attack-group-size > 0
        holds: sum(groups[]) = given.sn-minimum-attack-group-size
      - id: lower-difficulty-shrinks-a-group
        cite: Test 5, Conclusion
        when: >-
          given.sn-do-not-scale-for-difficulty-level = 0 and given.difficulty != "hardest"
          and given.sn-minimum-attack-group-size >= 5
        holds: sum(groups[]) < given.sn-minimum-attack-group-size
      - id: difficulty-never-overwrites-the-minimum
        cite: Test 5, Conclusion
        holds: sn-minimum-attack-group-size = given.sn-minimum-attack-group-size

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
    always:
      - id: the-minimum-never-falls
        cite: Test 4, Conclusion
        holds: sn-minimum-attack-group-size >= before.sn-minimum-attack-group-size
      - id: the-minimum-grows-on-time-up-to-the-maximum
        cite: Test 4, Conclusion
        when: >-
          do.minute is not absent and given.sn-scaling-frequency > 0
          and given.sn-scale-maximum-attack-group-size = 0
          and given.sn-minimum-attack-group-size <= given.sn-maximum-attack-group-size
        holds: >-
          sn-minimum-attack-group-size = min(given.sn-maximum-attack-group-size,
          given.sn-minimum-attack-group-size + given.sn-scale-minimum-attack-group-size
          * floor(do.minute / given.sn-scaling-frequency))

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

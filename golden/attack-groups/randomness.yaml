# Test 3: a random amount is added to the minimum. The source lists the sizes that occur, but not
# how often, so every chance here is assumed.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
given:
  difficulty: hardest
  units: 20
  minute: 0
  sn-attack-group-size-randomness: 3
  sn-scale-minimum-attack-group-size: 0
  sn-scale-maximum-attack-group-size: 0
  sn-do-not-scale-for-difficulty-level: 1
cases:
  - id: test3-case1
    cite: Test 3, Case 1
    basis: documented
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    outcomes:
      - {expect: {groups: [4]}}
      - {expect: {groups: [5]}}
      - {expect: {groups: [6]}}
      - {expect: {groups: [7]}}

  - id: test3-case2
    cite: Test 3, Case 2
    basis: documented
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 5
    outcomes:
      - {expect: {groups: [4]}}
      - {expect: {groups: [5]}}

  - id: randomness-below-the-maximum
    cite: Test 3, Conclusion
    basis: derived
    note: The randomness bounds the size here, and the maximum is never reached.
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 8
    outcomes:
      - {expect: {groups: [4]}}
      - {expect: {groups: [5]}}
      - {expect: {groups: [6]}}
      - {expect: {groups: [7]}}

  - id: randomness-one-past-the-maximum
    cite: Test 3, Conclusion
    basis: derived
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 6
    outcomes:
      - {expect: {groups: [4]}}
      - {expect: {groups: [5]}}
      - {expect: {groups: [6]}}

  - id: randomness-of-one
    cite: Test 3, Conclusion
    basis: derived
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
      sn-attack-group-size-randomness: 1
    outcomes:
      - {expect: {groups: [4]}}
      - {expect: {groups: [5]}}

  - id: randomness-without-room
    cite: Test 3, Conclusion
    basis: derived
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5]}

  - id: randomness-with-few-units
    cite: Test 1, Conclusion; Test 3, Conclusion
    basis: derived
    given:
      units: 5
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    outcomes:
      - {expect: {groups: [4], idle: 1}}
      - {expect: {groups: [5], idle: 0}}

  - id: random-groups-stay-in-range
    cite: Test 3, Conclusion
    basis: derived
    given:
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 6
    expect:
      groups: [{$between: [4, 6]}, {$between: [4, 6]}]
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 6

  # The odds and the dice.
  - id: fair-roll
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    outcomes:
      - {expect: {groups: [4]}, chance: 1/4}
      - {expect: {groups: [5]}, chance: 1/4}
      - {expect: {groups: [6]}, chance: 1/4}
      - {expect: {groups: [7]}, chance: 1/4}

  - id: capped-roll
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    note: Rolls of 1, 2 and 3 are all cut down to the maximum.
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 5
    outcomes:
      - {expect: {groups: [4]}, chance: 1/4}
      - {expect: {groups: [5]}, chance: 3/4}

  - id: roll-for-each-group
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
      sn-attack-group-size-randomness: 1
    outcomes:
      - {expect: {groups: [4, 4]}, chance: 1/4}
      - {expect: {groups: [4, 5]}, chance: 1/4}
      - {expect: {groups: [5, 4]}, chance: 1/4}
      - {expect: {groups: [5, 5]}, chance: 1/4}

  - id: last-group-takes-the-rest
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      units: 6
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    outcomes:
      - {expect: {groups: [4, 2]}, chance: 1/4}
      - {expect: {groups: [5, 1]}, chance: 1/4}
      - {expect: {groups: [6]}, chance: 1/2}

  - id: rolls-in-group-order
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given:
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    dice: {group-size: [3, 0, 2]}
    expect: {groups: [7, 4, 6], idle: 3}

  - id: no-roll-without-randomness
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given:
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
      sn-attack-group-size-randomness: 0
    dice: {}
    expect: {groups: [4, 4]}

  - id: no-roll-once-units-run-out
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given:
      units: 5
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    dice: {group-size: [1]}
    expect: {groups: [5]}

  - id: no-roll-without-units
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given:
      units: 0
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    dice: {}
    expect: {groups: []}

  - id: no-roll-without-groups
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given:
      sn-number-attack-groups: 0
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    dice: {}
    expect: {groups: []}

  - id: roll-even-without-room
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given:
      units: 6
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    dice: {group-size: [2, 3]}
    expect: {groups: [5, 1]}

  - id: zero-size-uses-its-turn
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    note: The empty second group is left out. It is not tried again, and the third still forms.
    given:
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 0
      sn-maximum-attack-group-size: 7
    dice: {group-size: [2, 0, 1]}
    expect: {groups: [2, 1], idle: 17}

  - id: each-step-rolls-again
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    steps:
      - {do: {}, dice: {group-size: [3]}, expect: {groups: [7]}}
      - {do: {}, dice: {group-size: [0]}, expect: {groups: [4]}}

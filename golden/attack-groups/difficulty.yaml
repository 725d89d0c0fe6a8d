# Test 5: lower difficulty levels shrink the groups. The source measures one size, 5, on three
# levels. Every other size and level is assumed.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
given:
  units: 20
  minute: 0
  sn-number-attack-groups: 1
  sn-minimum-attack-group-size: 5
  sn-maximum-attack-group-size: 5
  sn-attack-group-size-randomness: 0
  sn-scale-minimum-attack-group-size: 0
  sn-scale-maximum-attack-group-size: 0
  sn-do-not-scale-for-difficulty-level: 0
cases:
  - id: test5-case1
    cite: Test 5, Case 1
    basis: documented
    given: {difficulty: hardest}
    expect: {groups: [5]}

  - id: test5-case2
    cite: Test 5, Case 2
    basis: documented
    given: {difficulty: hard}
    expect: {groups: [4]}

  - id: test5-case3
    cite: Test 5, Case 3
    basis: documented
    given: {difficulty: moderate}
    expect: {groups: [3]}

  - id: difficulty-keeps-the-stored-minimum
    cite: Test 5, Conclusion
    basis: documented
    given: {difficulty: moderate}
    expect: {groups: [3], sn-minimum-attack-group-size: 5}

  - id: difficulty-does-not-compound
    cite: Test 5, Conclusion
    basis: derived
    given: {difficulty: hard}
    steps:
      - {do: {minute: 0}, expect: {groups: [4], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 1}, expect: {groups: [4], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 2}, expect: {groups: [4], sn-minimum-attack-group-size: 5}}

  - id: scaling-off-on-hard
    cite: Test 1, Conclusion; Test 5, Conclusion
    basis: derived
    given: {difficulty: hard, sn-do-not-scale-for-difficulty-level: 1}
    expect: {groups: [5]}

  - id: scaling-off-on-moderate
    cite: Test 1, Conclusion; Test 5, Conclusion
    basis: derived
    given: {difficulty: moderate, sn-do-not-scale-for-difficulty-level: 1}
    expect: {groups: [5]}

  - id: scaling-off-on-standard
    cite: Test 1, Conclusion; Test 5, Conclusion
    basis: derived
    given: {difficulty: standard, sn-do-not-scale-for-difficulty-level: 1}
    expect: {groups: [5]}

  - id: scaling-off-on-easiest
    cite: Test 1, Conclusion; Test 5, Conclusion
    basis: derived
    given: {difficulty: easiest, sn-do-not-scale-for-difficulty-level: 1}
    expect: {groups: [5]}

  # The ladder, on a size large enough to show each percentage exactly.
  - id: ladder-hardest
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      difficulty: hardest
      units: 10000
      sn-minimum-attack-group-size: 9000
      sn-maximum-attack-group-size: 9000
    expect: {groups: [9000]}

  - id: ladder-hard
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      difficulty: hard
      units: 10000
      sn-minimum-attack-group-size: 9000
      sn-maximum-attack-group-size: 9000
    expect: {groups: [7200]}

  - id: ladder-moderate
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      difficulty: moderate
      units: 10000
      sn-minimum-attack-group-size: 9000
      sn-maximum-attack-group-size: 9000
    expect: {groups: [5400]}

  - id: ladder-standard
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      difficulty: standard
      units: 10000
      sn-minimum-attack-group-size: 9000
      sn-maximum-attack-group-size: 9000
    expect: {groups: [3600]}

  - id: ladder-easiest
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      difficulty: easiest
      units: 10000
      sn-minimum-attack-group-size: 9000
      sn-maximum-attack-group-size: 9000
    expect: {groups: [1800]}

  # Rounding, and the floor of one unit.
  - id: difficulty-rounds-down
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    note: 80% of 6 is 4.8.
    given: {difficulty: hard, sn-minimum-attack-group-size: 6, sn-maximum-attack-group-size: 10}
    expect: {groups: [4]}

  - id: easiest-nine-is-one
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: easiest, sn-minimum-attack-group-size: 9, sn-maximum-attack-group-size: 20}
    expect: {groups: [1]}

  - id: easiest-ten-is-two
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: easiest, sn-minimum-attack-group-size: 10, sn-maximum-attack-group-size: 20}
    expect: {groups: [2]}

  - id: scaled-minimum-stays-positive
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: easiest, sn-minimum-attack-group-size: 1, sn-maximum-attack-group-size: 20}
    expect: {groups: [1]}

  - id: scaled-maximum-stays-positive
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: easiest, sn-minimum-attack-group-size: 20, sn-maximum-attack-group-size: 1}
    expect: {groups: [1]}

  - id: scaled-zero-minimum-stays-zero
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: hard, sn-minimum-attack-group-size: 0, sn-maximum-attack-group-size: 5}
    expect: {groups: []}

  - id: scaled-zero-maximum-stays-zero
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: hard, sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 0}
    expect: {groups: []}

  # What is scaled, and what is not.
  - id: difficulty-scales-the-maximum
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    note: The bounds become 3 and 5, so the rolls 2 and 3 both give 5.
    given:
      difficulty: moderate
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 9
      sn-attack-group-size-randomness: 3
    outcomes:
      - {expect: {groups: [3]}, chance: 1/4}
      - {expect: {groups: [4]}, chance: 1/4}
      - {expect: {groups: [5]}, chance: 1/2}

  - id: difficulty-keeps-the-stored-maximum
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: standard, sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 10}
    expect: {groups: [2], sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 10}

  - id: difficulty-leaves-the-roll
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      difficulty: standard
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 50
      sn-attack-group-size-randomness: 5
    dice: {group-size: [5]}
    expect: {groups: [7]}

  - id: difficulty-leaves-the-group-count
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {difficulty: moderate, sn-number-attack-groups: 5}
    expect: {groups: [3, 3, 3, 3, 3], idle: 5}

  - id: difficulty-applies-after-time
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given:
      difficulty: moderate
      minute: 5
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 20
      sn-scaling-frequency: 1
      sn-scale-minimum-attack-group-size: 1
    expect: {groups: [6], sn-minimum-attack-group-size: 10, sn-maximum-attack-group-size: 20}

# Tests 1 and 2: how groups fill with no randomness and no scaling. Where the source does not count
# the units, there are 20, which is more than any case needs.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
given:
  difficulty: hardest
  units: 20
  minute: 0
  sn-attack-group-size-randomness: 0
  sn-scale-minimum-attack-group-size: 0
  sn-scale-maximum-attack-group-size: 0
  sn-do-not-scale-for-difficulty-level: 1
cases:
  # Test 1: the minimum equals the maximum.
  - id: test1-case1
    cite: Test 1, Case 1
    basis: documented
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 4
    expect: {groups: [4]}

  - id: test1-case2
    cite: Test 1, Case 2
    basis: documented
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5]}

  - id: test1-case3
    cite: Test 1, Case 3
    basis: documented
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 6
      sn-maximum-attack-group-size: 6
    expect: {groups: [6]}

  - id: test1-case4
    cite: Test 1, Case 4
    basis: documented
    note: A group leaves even when it is under the minimum.
    given:
      units: 3
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [3]}

  - id: test1-case5
    cite: Test 1, Case 5
    basis: documented
    given:
      units: 7
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 2]}

  - id: test1-case6
    cite: Test 1, Case 6
    basis: documented
    given:
      units: 11
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 5, 1]}

  - id: test1-case7
    cite: Test 1, Case 7
    basis: documented
    note: Each group fills before the next starts, so this is not [2, 2, 2].
    given:
      units: 6
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 1]}

  # Test 2: the minimum is below the maximum.
  - id: test2-case1
    cite: Test 2, Case 1
    basis: documented
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 5
    expect: {groups: [4]}

  - id: test2-case2
    cite: Test 2, Case 2
    basis: documented
    given:
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    expect: {groups: [4]}

  - id: test2-case3
    cite: Test 2, Case 3
    basis: documented
    given:
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    expect: {groups: [4, 4]}

  - id: test2-case4
    cite: Test 2, Case 4
    basis: documented
    note: The spare unit starts a second group, though the first has room for it.
    given:
      units: 5
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    expect: {groups: [4, 1]}

  # What follows from the two conclusions.
  - id: spare-units-stay-idle
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 13
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 5], idle: 3}

  - id: one-unit-short
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 9
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 4], idle: 0}

  - id: exact-fit
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 10
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 5], idle: 0}

  - id: one-unit-over
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 11
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 5], idle: 1}

  - id: no-empty-group
    cite: Test 1, Case 7
    basis: derived
    given:
      units: 10
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [5, 5], idle: 0}

  - id: single-unit
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 1
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [1], idle: 0}

  - id: no-units
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 0
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [], idle: 0}

  - id: no-groups-wanted
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 20
      sn-number-attack-groups: 0
      sn-minimum-attack-group-size: 5
      sn-maximum-attack-group-size: 5
    expect: {groups: [], idle: 20}

  - id: groups-of-one
    cite: Test 1, Conclusion
    basis: derived
    given:
      units: 5
      sn-number-attack-groups: 3
      sn-minimum-attack-group-size: 1
      sn-maximum-attack-group-size: 1
    expect: {groups: [1, 1, 1], idle: 2}

  - id: many-groups
    cite: Test 2, Conclusion
    basis: derived
    given:
      units: 23
      sn-number-attack-groups: 9
      sn-minimum-attack-group-size: 3
      sn-maximum-attack-group-size: 7
    expect: {groups: [3, 3, 3, 3, 3, 3, 3, 2], idle: 0}

  - id: forming-keeps-the-settings
    cite: Test 2, Conclusion
    basis: derived
    given:
      units: 5
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 7
    expect: {sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 7}

  # Settings that the source never tries.
  - id: maximum-beats-minimum
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 6
      sn-maximum-attack-group-size: 5
    expect:
      groups: [5, 5]
      idle: 10
      sn-minimum-attack-group-size: 6
      sn-maximum-attack-group-size: 5

  - id: zero-minimum-forms-nothing
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 0
      sn-maximum-attack-group-size: 5
    expect: {groups: [], idle: 20}

  - id: zero-maximum-forms-nothing
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given:
      sn-number-attack-groups: 2
      sn-minimum-attack-group-size: 4
      sn-maximum-attack-group-size: 0
    expect: {groups: [], idle: 20}

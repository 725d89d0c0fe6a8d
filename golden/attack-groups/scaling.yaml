# Test 4: the minimum grows as game time passes. The test names no difficulty. Its sizes are
# unreduced, which Test 5 shows for hardest, so that is the level used here.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
given:
  difficulty: hardest
  units: 100
  minute: 0
  sn-number-attack-groups: 1
  sn-minimum-attack-group-size: 4
  sn-maximum-attack-group-size: 7
  sn-attack-group-size-randomness: 0
  sn-scaling-frequency: 3
  sn-scale-minimum-attack-group-size: 1
  sn-scale-maximum-attack-group-size: 0
  sn-do-not-scale-for-difficulty-level: 0
cases:
  - id: test4-case1
    cite: Test 4, Case 1
    basis: documented
    given: {minute: 0}
    expect: {groups: [4], sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 7}

  - id: test4-case2
    cite: Test 4, Case 2
    basis: documented
    given: {minute: 3}
    expect: {groups: [5], sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 7}

  - id: test4-case3
    cite: Test 4, Case 3
    basis: documented
    given: {minute: 6}
    expect: {groups: [6], sn-minimum-attack-group-size: 6, sn-maximum-attack-group-size: 7}

  - id: test4-case4
    cite: Test 4, Case 4
    basis: documented
    given: {minute: 9}
    expect: {groups: [7], sn-minimum-attack-group-size: 7, sn-maximum-attack-group-size: 7}

  - id: test4-case5
    cite: Test 4, Case 5
    basis: documented
    note: The minimum has reached the maximum, and stops.
    given: {minute: 12}
    expect: {groups: [7], sn-minimum-attack-group-size: 7, sn-maximum-attack-group-size: 7}

  - id: test4-timeline
    cite: Test 4, Cases 1 to 5
    basis: documented
    steps:
      - {do: {minute: 0}, expect: {groups: [4], sn-minimum-attack-group-size: 4}}
      - {do: {minute: 3}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 6}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}
      - {do: {minute: 9}, expect: {groups: [7], sn-minimum-attack-group-size: 7}}
      - {do: {minute: 12}, expect: {groups: [7], sn-minimum-attack-group-size: 7}}

  - id: minutes-around-each-scaling
    cite: Test 4, Cases 1 to 4
    basis: derived
    note: Scaling follows the game clock, and not the time since the last step.
    steps:
      - {do: {minute: 1}, expect: {groups: [4], sn-minimum-attack-group-size: 4}}
      - {do: {minute: 2}, expect: {groups: [4], sn-minimum-attack-group-size: 4}}
      - {do: {minute: 3}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 4}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 5}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 6}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}
      - {do: {minute: 8}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}
      - {do: {minute: 9}, expect: {groups: [7], sn-minimum-attack-group-size: 7}}

  - id: same-minute-scales-once
    cite: Test 4, Conclusion
    basis: derived
    steps:
      - {do: {minute: 3}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 3}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}

  - id: one-step-passes-two-scalings
    cite: Test 4, Conclusion
    basis: derived
    steps:
      - {do: {minute: 2}, expect: {groups: [4], sn-minimum-attack-group-size: 4}}
      - {do: {minute: 7}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}

  - id: minimum-stays-at-the-maximum
    cite: Test 4, Conclusion
    basis: derived
    given: {minute: 60}
    expect: {groups: [7], sn-minimum-attack-group-size: 7, sn-maximum-attack-group-size: 7}

  - id: other-frequency
    cite: Test 4, Conclusion
    basis: derived
    given: {sn-scaling-frequency: 5}
    steps:
      - {do: {minute: 4}, expect: {groups: [4], sn-minimum-attack-group-size: 4}}
      - {do: {minute: 5}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 9}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 10}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}

  - id: frequency-of-one
    cite: Test 4, Conclusion
    basis: derived
    given: {minute: 2, sn-scaling-frequency: 1}
    expect: {groups: [6], sn-minimum-attack-group-size: 6, sn-maximum-attack-group-size: 7}

  - id: larger-increment
    cite: Test 4, Conclusion
    basis: derived
    given: {minute: 3, sn-scale-minimum-attack-group-size: 2}
    expect: {groups: [6], sn-minimum-attack-group-size: 6, sn-maximum-attack-group-size: 7}

  - id: zero-increment
    cite: Test 4, Conclusion
    basis: derived
    given: {minute: 9, sn-scale-minimum-attack-group-size: 0}
    expect: {groups: [4], sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 7}

  - id: increment-never-passes-the-maximum
    cite: Test 4, Conclusion
    basis: derived
    given: {minute: 6, sn-scale-minimum-attack-group-size: 2}
    expect: {groups: [{$between: [6, 7]}], sn-minimum-attack-group-size: {$between: [6, 7]}}

  # The source never overshoots, scales the maximum or turns scaling off.
  - id: increment-is-cut-to-the-maximum
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {minute: 6, sn-scale-minimum-attack-group-size: 2}
    expect: {groups: [7], sn-minimum-attack-group-size: 7, sn-maximum-attack-group-size: 7}

  - id: maximum-scales
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {sn-scale-maximum-attack-group-size: 2}
    steps:
      - do: {minute: 2}
        expect: {groups: [4], sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 7}
      - do: {minute: 3}
        expect: {groups: [5], sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 9}
      - do: {minute: 9}
        expect: {groups: [7], sn-minimum-attack-group-size: 7, sn-maximum-attack-group-size: 13}

  - id: maximum-scales-first
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    note: Were the minimum scaled first, it would stay at 7.
    given: {minute: 3, sn-minimum-attack-group-size: 7, sn-scale-maximum-attack-group-size: 1}
    expect: {groups: [8], sn-minimum-attack-group-size: 8, sn-maximum-attack-group-size: 8}

  - id: maximum-scales-alone
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {minute: 6, sn-scale-minimum-attack-group-size: 0, sn-scale-maximum-attack-group-size: 1}
    expect: {groups: [4], sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 9}

  - id: minimum-chases-the-maximum
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {sn-scale-minimum-attack-group-size: 3, sn-scale-maximum-attack-group-size: 1}
    steps:
      - do: {minute: 3}
        expect: {groups: [7], sn-minimum-attack-group-size: 7, sn-maximum-attack-group-size: 8}
      - do: {minute: 6}
        expect: {groups: [9], sn-minimum-attack-group-size: 9, sn-maximum-attack-group-size: 9}
      - do: {minute: 12}
        expect: {groups: [11], sn-minimum-attack-group-size: 11, sn-maximum-attack-group-size: 11}

  - id: larger-minimum-is-left-alone
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {minute: 3, sn-minimum-attack-group-size: 8}
    expect: {groups: [7], sn-minimum-attack-group-size: 8, sn-maximum-attack-group-size: 7}

  - id: maximum-overtakes-the-minimum
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    note: The minimum waits through three scalings and grows in the last two.
    given: {minute: 15, sn-minimum-attack-group-size: 10, sn-scale-maximum-attack-group-size: 1}
    expect: {groups: [12], sn-minimum-attack-group-size: 12, sn-maximum-attack-group-size: 12}

  - id: minimum-waits-then-trails
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    note: The maximum goes 9, 11, 13, 15, and the minimum 11, 11, 12, 13.
    given: {minute: 12, sn-minimum-attack-group-size: 11, sn-scale-maximum-attack-group-size: 2}
    expect: {groups: [13], sn-minimum-attack-group-size: 13, sn-maximum-attack-group-size: 15}

  - id: zero-frequency-never-scales
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {minute: 30, sn-scaling-frequency: 0, sn-scale-maximum-attack-group-size: 1}
    expect: {groups: [4], sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 7}

  - id: time-scales-without-difficulty
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {minute: 3, sn-do-not-scale-for-difficulty-level: 1}
    expect: {groups: [5], sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 7}

  - id: stored-sizes-outgrow-the-input-range
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    note: 32767 x 10001. Taking 80% of that overflows 32-bit arithmetic.
    given:
      difficulty: hard
      units: 10000
      minute: 10000
      sn-minimum-attack-group-size: 32767
      sn-maximum-attack-group-size: 32767
      sn-scaling-frequency: 1
      sn-scale-minimum-attack-group-size: 32767
      sn-scale-maximum-attack-group-size: 32767
    expect:
      groups: [10000]
      sn-minimum-attack-group-size: 327702767
      sn-maximum-attack-group-size: 327702767

# The value of each field that is left out. The source gives none of them.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
cases:
  - id: default-everything
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    dice: {}
    expect: {groups: [], idle: 0, sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 10}

  - id: default-units
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-number-attack-groups: 1}
    expect: {groups: [], idle: 0}

  - id: default-group-count
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {units: 20}
    expect: {groups: [], idle: 20}

  - id: default-minute
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scaling-frequency: 1}
    expect: {sn-minimum-attack-group-size: 4}

  - id: default-randomness
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {units: 20, sn-number-attack-groups: 1}
    outcomes:
      - {expect: {groups: [4]}, chance: 1/2}
      - {expect: {groups: [5]}, chance: 1/2}

  - id: default-difficulty
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given:
      units: 20
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 10
      sn-maximum-attack-group-size: 10
      sn-attack-group-size-randomness: 0
    expect: {groups: [10]}

  - id: default-difficulty-switch
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given:
      difficulty: hard
      units: 20
      sn-number-attack-groups: 1
      sn-minimum-attack-group-size: 10
      sn-maximum-attack-group-size: 10
      sn-attack-group-size-randomness: 0
    expect: {groups: [8]}

  - id: default-scaling
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    note: Every ten minutes the minimum gains 1 and the maximum nothing.
    steps:
      - do: {minute: 9}
        expect: {sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 10}
      - do: {minute: 10}
        expect: {sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 10}
      - do: {minute: 20}
        expect: {sn-minimum-attack-group-size: 6, sn-maximum-attack-group-size: 10}

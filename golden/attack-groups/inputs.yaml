# Each range at its edges and one past them, wrong types and unknown fields. A rejection must name
# the field.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
cases:
  # The edges are accepted.
  - id: given-lowest
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given:
      units: 0
      minute: 0
      sn-number-attack-groups: 0
      sn-minimum-attack-group-size: 0
      sn-maximum-attack-group-size: 0
      sn-attack-group-size-randomness: 0
      sn-scale-minimum-attack-group-size: 0
      sn-scale-maximum-attack-group-size: 0
      sn-scaling-frequency: 0
      sn-do-not-scale-for-difficulty-level: 0
    expect: {groups: [], idle: 0, sn-minimum-attack-group-size: 0, sn-maximum-attack-group-size: 0}

  - id: given-highest
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given:
      units: 10000
      minute: 10000
      sn-number-attack-groups: 32767
      sn-minimum-attack-group-size: 32767
      sn-maximum-attack-group-size: 32767
      sn-attack-group-size-randomness: 32767
      sn-scale-minimum-attack-group-size: 32767
      sn-scale-maximum-attack-group-size: 32767
      sn-scaling-frequency: 32767
      sn-do-not-scale-for-difficulty-level: 1
    dice: {group-size: [32767]}
    expect:
      groups: [10000]
      idle: 0
      sn-minimum-attack-group-size: 32767
      sn-maximum-attack-group-size: 32767

  - id: step-lowest
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {units: 5}
    steps:
      - do:
          units: 0
          minute: 0
          set:
            sn-number-attack-groups: 0
            sn-minimum-attack-group-size: 0
            sn-maximum-attack-group-size: 0
            sn-attack-group-size-randomness: 0
            sn-scale-minimum-attack-group-size: 0
            sn-scale-maximum-attack-group-size: 0
            sn-scaling-frequency: 0
            sn-do-not-scale-for-difficulty-level: 0
        expect:
          groups: []
          idle: 0
          sn-minimum-attack-group-size: 0
          sn-maximum-attack-group-size: 0

  - id: step-highest
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do:
          units: 10000
          minute: 10000
          set:
            sn-number-attack-groups: 32767
            sn-minimum-attack-group-size: 32767
            sn-maximum-attack-group-size: 32767
            sn-attack-group-size-randomness: 32767
            sn-scale-minimum-attack-group-size: 32767
            sn-scale-maximum-attack-group-size: 32767
            sn-scaling-frequency: 32767
            sn-do-not-scale-for-difficulty-level: 1
        dice: {group-size: [32767]}
        expect:
          groups: [10000]
          idle: 0
          sn-minimum-attack-group-size: 32767
          sn-maximum-attack-group-size: 32767

  - id: most-groups
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    note: Ten thousand groups of one.
    given:
      units: 10000
      sn-number-attack-groups: 32767
      sn-minimum-attack-group-size: 1
      sn-maximum-attack-group-size: 1
      sn-attack-group-size-randomness: 0
    expect: {idle: 0}

  # Bad values in given.
  - id: units-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {units: -1}
    rejected: units

  - id: units-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {units: 10001}
    rejected: units

  - id: units-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {units: 2.5}
    rejected: units

  - id: minute-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {minute: -1}
    rejected: minute

  - id: minute-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {minute: 10001}
    rejected: minute

  - id: minute-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {minute: "3"}
    rejected: minute

  - id: group-count-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-number-attack-groups: -1}
    rejected: sn-number-attack-groups

  - id: group-count-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-number-attack-groups: 32768}
    rejected: sn-number-attack-groups

  - id: group-count-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-number-attack-groups: true}
    rejected: sn-number-attack-groups

  - id: minimum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-minimum-attack-group-size: -1}
    rejected: sn-minimum-attack-group-size

  - id: minimum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-minimum-attack-group-size: 32768}
    rejected: sn-minimum-attack-group-size

  - id: minimum-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-minimum-attack-group-size: 4.5}
    rejected: sn-minimum-attack-group-size

  - id: maximum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-maximum-attack-group-size: -1}
    rejected: sn-maximum-attack-group-size

  - id: maximum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-maximum-attack-group-size: 32768}
    rejected: sn-maximum-attack-group-size

  - id: maximum-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-maximum-attack-group-size: "10"}
    rejected: sn-maximum-attack-group-size

  - id: randomness-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-attack-group-size-randomness: -1}
    rejected: sn-attack-group-size-randomness

  - id: randomness-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-attack-group-size-randomness: 32768}
    rejected: sn-attack-group-size-randomness

  - id: randomness-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-attack-group-size-randomness: [1]}
    rejected: sn-attack-group-size-randomness

  - id: scale-minimum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scale-minimum-attack-group-size: -1}
    rejected: sn-scale-minimum-attack-group-size

  - id: scale-minimum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scale-minimum-attack-group-size: 32768}
    rejected: sn-scale-minimum-attack-group-size

  - id: scale-minimum-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scale-minimum-attack-group-size: {}}
    rejected: sn-scale-minimum-attack-group-size

  - id: scale-maximum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scale-maximum-attack-group-size: -1}
    rejected: sn-scale-maximum-attack-group-size

  - id: scale-maximum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scale-maximum-attack-group-size: 32768}
    rejected: sn-scale-maximum-attack-group-size

  - id: scale-maximum-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scale-maximum-attack-group-size: null}
    rejected: sn-scale-maximum-attack-group-size

  - id: frequency-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scaling-frequency: -1}
    rejected: sn-scaling-frequency

  - id: frequency-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scaling-frequency: 32768}
    rejected: sn-scaling-frequency

  - id: frequency-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-scaling-frequency: never}
    rejected: sn-scaling-frequency

  - id: difficulty-switch-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-do-not-scale-for-difficulty-level: -1}
    rejected: sn-do-not-scale-for-difficulty-level

  - id: difficulty-switch-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-do-not-scale-for-difficulty-level: 2}
    rejected: sn-do-not-scale-for-difficulty-level

  - id: difficulty-switch-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-do-not-scale-for-difficulty-level: true}
    rejected: sn-do-not-scale-for-difficulty-level

  - id: units-past-32-bits
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    note: Cut to 32 bits, this would read as 5.
    given: {units: 4294967301}
    rejected: units

  - id: difficulty-unknown
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {difficulty: easy}
    rejected: difficulty

  - id: difficulty-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {difficulty: 0}
    rejected: difficulty

  - id: given-unknown-field
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {soldiers: 5}
    rejected: soldiers

  - id: given-unknown-number
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {sn-percent-attack-soldiers: 50}
    rejected: sn-percent-attack-soldiers

  - id: given-takes-no-set
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {set: {}}
    rejected: set

  # Bad steps.
  - id: step-units-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {units: -1}, rejected: units}

  - id: step-units-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {units: 10001}, rejected: units}

  - id: step-units-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {units: 2.5}, rejected: units}

  - id: step-minute-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {minute: -1}, rejected: minute}

  - id: step-minute-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {minute: 10001}, rejected: minute}

  - id: step-minute-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {minute: "3"}, rejected: minute}

  - id: set-group-count-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-number-attack-groups: -1}}, rejected: sn-number-attack-groups}

  - id: set-group-count-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-number-attack-groups: 32768}}, rejected: sn-number-attack-groups}

  - id: set-minimum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-minimum-attack-group-size: -1}}, rejected: sn-minimum-attack-group-size}

  - id: set-minimum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-minimum-attack-group-size: 32768}}, rejected: sn-minimum-attack-group-size}

  - id: set-maximum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-maximum-attack-group-size: -1}}, rejected: sn-maximum-attack-group-size}

  - id: set-maximum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-maximum-attack-group-size: 32768}}, rejected: sn-maximum-attack-group-size}

  - id: set-randomness-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-attack-group-size-randomness: -1}}
        rejected: sn-attack-group-size-randomness

  - id: set-randomness-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-attack-group-size-randomness: 32768}}
        rejected: sn-attack-group-size-randomness

  - id: set-scale-minimum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-scale-minimum-attack-group-size: -1}}
        rejected: sn-scale-minimum-attack-group-size

  - id: set-scale-minimum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-scale-minimum-attack-group-size: 32768}}
        rejected: sn-scale-minimum-attack-group-size

  - id: set-scale-maximum-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-scale-maximum-attack-group-size: -1}}
        rejected: sn-scale-maximum-attack-group-size

  - id: set-scale-maximum-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-scale-maximum-attack-group-size: 32768}}
        rejected: sn-scale-maximum-attack-group-size

  - id: set-frequency-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-scaling-frequency: -1}}, rejected: sn-scaling-frequency}

  - id: set-frequency-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-scaling-frequency: 32768}}, rejected: sn-scaling-frequency}

  - id: set-difficulty-switch-too-low
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-do-not-scale-for-difficulty-level: -1}}
        rejected: sn-do-not-scale-for-difficulty-level

  - id: set-difficulty-switch-too-high
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {sn-do-not-scale-for-difficulty-level: 2}}
        rejected: sn-do-not-scale-for-difficulty-level

  - id: set-value-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-minimum-attack-group-size: four}}, rejected: sn-minimum-attack-group-size}

  - id: set-wrong-type
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: [4]}, rejected: set}

  - id: set-unknown-field
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {sn-group-size: 4}}, rejected: sn-group-size}

  - id: set-takes-no-units
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {units: 4}}, rejected: units}

  - id: set-takes-no-difficulty
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {set: {difficulty: hard}}, rejected: difficulty}

  - id: step-unknown-field
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {second: 30}, rejected: second}

  - id: step-takes-no-bare-number
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {sn-number-attack-groups: 1}, rejected: sn-number-attack-groups}

  - id: bad-step-is-rejected-when-reached
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {units: 3}
    steps:
      - {do: {}, expect: {idle: 3}}
      - {do: {units: 5}, expect: {idle: 5}}
      - {do: {units: -1}, rejected: units}

  - id: rejected-step-rolls-nothing
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    note: Without the unknown field, this step would roll for the size of one group.
    given: {units: 9, sn-number-attack-groups: 1, sn-attack-group-size-randomness: 1}
    steps:
      - {do: {second: 30}, dice: {}, rejected: second}

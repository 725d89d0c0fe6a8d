# What a step may change, in which order, and what carries over to the next.
rule: attack-groups
editions: [aoc]
source:
  title: Control of Attack group
  url: "http://aocai.ninja-web.net/tutorial/expert04c_en.html"
given:
  difficulty: hardest
  units: 40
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
  - id: groups-form-afresh
    cite: docs/rules/attack-groups.md, Assumed readings
    basis: assumed
    given: {units: 6}
    steps:
      - {do: {}, expect: {groups: [4], idle: 2}}
      - {do: {}, expect: {groups: [4], idle: 2}}

  - id: units-keep-their-last-value
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {}, expect: {idle: 36}}
      - {do: {units: 3}, expect: {groups: [3], idle: 0}}
      - {do: {minute: 3}, expect: {groups: [3], idle: 0}}
      - {do: {units: 9}, expect: {groups: [5], idle: 4}}

  - id: minute-keeps-its-last-value
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {minute: 3}
    steps:
      - {do: {}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 6}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}
      - {do: {units: 10}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}

  - id: first-step-replaces-the-given-minute
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    note: The clock is still at 0 when the first step begins, so minute 3 is not in the past.
    given: {minute: 9}
    steps:
      - {do: {minute: 3}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}

  - id: clock-cannot-go-back
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - {do: {minute: 4}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 3}, rejected: minute}

  - id: clock-cannot-go-back-from-the-given-minute
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    given: {minute: 4}
    steps:
      - {do: {}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}
      - {do: {minute: 0}, rejected: minute}

  - id: set-follows-scaling
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    steps:
      - do: {minute: 3, set: {sn-minimum-attack-group-size: 2}}
        expect: {groups: [2], sn-minimum-attack-group-size: 2, sn-maximum-attack-group-size: 7}
      - do: {minute: 6}
        expect: {groups: [3], sn-minimum-attack-group-size: 3, sn-maximum-attack-group-size: 7}

  - id: set-precedes-difficulty
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given: {difficulty: moderate}
    steps:
      - do: {set: {sn-minimum-attack-group-size: 10, sn-maximum-attack-group-size: 15}}
        expect: {groups: [6], sn-minimum-attack-group-size: 10, sn-maximum-attack-group-size: 15}

  - id: set-nothing
    cite: docs/rules/attack-groups.md, Inputs
    basis: assumed
    steps:
      - do: {set: {}}
        expect: {groups: [4], sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 7}

  - id: set-keeps-scaled-values
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    steps:
      - do: {minute: 6}
        expect: {groups: [6], sn-minimum-attack-group-size: 6, sn-maximum-attack-group-size: 7}
      - do: {set: {sn-number-attack-groups: 2}}
        expect: {groups: [6, 6], sn-minimum-attack-group-size: 6, sn-maximum-attack-group-size: 7}
      - {do: {}, expect: {groups: [6, 6]}}

  - id: set-maximum
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    steps:
      - do: {set: {sn-maximum-attack-group-size: 3}}
        expect: {groups: [3], sn-minimum-attack-group-size: 4, sn-maximum-attack-group-size: 3}

  - id: set-randomness
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    steps:
      - do: {set: {sn-attack-group-size-randomness: 2}}
        dice: {group-size: [2]}
        expect: {groups: [6]}
      - {do: {set: {sn-attack-group-size-randomness: 0}}, dice: {}, expect: {groups: [4]}}

  - id: set-increments
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    steps:
      - do:
          minute: 3
          set: {sn-scale-minimum-attack-group-size: 3, sn-scale-maximum-attack-group-size: 2}
        expect: {groups: [5], sn-minimum-attack-group-size: 5, sn-maximum-attack-group-size: 7}
      - do: {minute: 6}
        expect: {groups: [8], sn-minimum-attack-group-size: 8, sn-maximum-attack-group-size: 9}

  - id: set-frequency
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    note: The new frequency counts from minute 0, and earlier multiples are not made up.
    steps:
      - do: {minute: 4, set: {sn-scaling-frequency: 5}}
        expect: {groups: [5], sn-minimum-attack-group-size: 5}
      - {do: {minute: 5}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}
      - {do: {minute: 9}, expect: {groups: [6], sn-minimum-attack-group-size: 6}}
      - {do: {minute: 10}, expect: {groups: [7], sn-minimum-attack-group-size: 7}}

  - id: set-frequency-from-never
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given: {sn-scaling-frequency: 0}
    steps:
      - do: {minute: 5, set: {sn-scaling-frequency: 2}}
        expect: {groups: [4], sn-minimum-attack-group-size: 4}
      - {do: {}, expect: {groups: [4], sn-minimum-attack-group-size: 4}}
      - {do: {minute: 6}, expect: {groups: [5], sn-minimum-attack-group-size: 5}}

  - id: set-difficulty-switch
    cite: docs/rules/attack-groups.md, Behaviour
    basis: assumed
    given: {difficulty: moderate, sn-minimum-attack-group-size: 5}
    steps:
      - {do: {}, expect: {groups: [3]}}
      - {do: {set: {sn-do-not-scale-for-difficulty-level: 1}}, expect: {groups: [5]}}
      - {do: {set: {sn-do-not-scale-for-difficulty-level: 0}}, expect: {groups: [3]}}

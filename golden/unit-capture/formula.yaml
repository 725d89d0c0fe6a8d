# The old edition: 10 + 40 x attacker / defender percent, at most 80. Documented and derived cases
# use strengths that divide evenly, as the proposal does not say how to round.
rule: unit-capture
editions: [chance]
source: {title: Vox Populi community proposal on the unit capture mechanic}
given:
  attack: melee
  killed: true
  attacker: &attacker {domain: land, strength: 10, can_capture: true}
  defender: &defender
    domain: land
    strength: 10
    capturable: true
    crosses_mountains: false
    city_state: false
  stacked: []
  neighbours: [&land {terrain: land, enemies: [], friends: []}, *land, *land, *land, *land, *land]
cases:
  - id: equal-strength
    cite: Current unit capture mechanic
    basis: documented
    given: {attacker: {<<: *attacker, strength: 10}, defender: {<<: *defender, strength: 10}}
    outcomes:
      - {expect: {chance: 50, captured: true}, chance: 1/2}
      - {expect: {chance: 50, captured: false}, chance: 1/2}

  - id: half-strength
    cite: Current unit capture mechanic
    basis: documented
    given: {attacker: {<<: *attacker, strength: 10}, defender: {<<: *defender, strength: 20}}
    outcomes:
      - {expect: {chance: 30, captured: true}, chance: 3/10}
      - {expect: {chance: 30, captured: false}, chance: 7/10}

  - id: half-again-as-strong
    cite: Current unit capture mechanic
    basis: documented
    given: {attacker: {<<: *attacker, strength: 30}, defender: {<<: *defender, strength: 20}}
    outcomes:
      - {expect: {chance: 70, captured: true}, chance: 7/10}
      - {expect: {chance: 70, captured: false}, chance: 3/10}

  - id: much-weaker
    cite: Current unit capture mechanic
    basis: documented
    given: {attacker: {<<: *attacker, strength: 1}, defender: {<<: *defender, strength: 40}}
    outcomes:
      - {expect: {chance: 11, captured: true}, chance: 11/100}
      - {expect: {chance: 11, captured: false}, chance: 89/100}

  - id: just-under-the-cap
    cite: Current unit capture mechanic
    basis: documented
    given: {attacker: {<<: *attacker, strength: 69}, defender: {<<: *defender, strength: 40}}
    outcomes:
      - {expect: {chance: 79, captured: true}, chance: 79/100}
      - {expect: {chance: 79, captured: false}, chance: 21/100}

  - id: at-the-cap
    cite: Current unit capture mechanic
    basis: documented
    note: The proposal names this ratio, 1.75.
    given: {attacker: {<<: *attacker, strength: 35}, defender: {<<: *defender, strength: 20}}
    outcomes:
      - {expect: {chance: 80, captured: true}, chance: 4/5}
      - {expect: {chance: 80, captured: false}, chance: 1/5}

  - id: just-over-the-cap
    cite: Current unit capture mechanic
    basis: documented
    note: The formula alone gives 81.
    given: {attacker: {<<: *attacker, strength: 71}, defender: {<<: *defender, strength: 40}}
    outcomes:
      - {expect: {chance: 80, captured: true}, chance: 4/5}
      - {expect: {chance: 80, captured: false}, chance: 1/5}

  - id: far-over-the-cap
    cite: Current unit capture mechanic
    basis: documented
    given: {attacker: {<<: *attacker, strength: 100}, defender: {<<: *defender, strength: 10}}
    outcomes:
      - {expect: {chance: 80, captured: true}, chance: 4/5}
      - {expect: {chance: 80, captured: false}, chance: 1/5}

  - id: only-the-ratio-matters
    cite: Current unit capture mechanic
    basis: derived
    given: {attacker: {<<: *attacker, strength: 9000}, defender: {<<: *defender, strength: 9000}}
    outcomes:
      - {expect: {chance: 50, captured: true}, chance: 1/2}
      - {expect: {chance: 50, captured: false}, chance: 1/2}

  - id: ships-use-the-same-formula
    cite: Current unit capture mechanic
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea, strength: 25}
      defender: {<<: *defender, domain: sea, strength: 20}
      neighbours:
        - &water {terrain: water, enemies: [], friends: []}
        - *water
        - *water
        - *water
        - *water
        - *water
    outcomes:
      - {expect: {chance: 60, captured: true}, chance: 3/5}
      - {expect: {chance: 60, captured: false}, chance: 2/5}

  - id: neighbours-do-not-matter
    cite: Current unit capture mechanic
    basis: derived
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - &mountain {terrain: mountain, enemies: [], friends: []}
        - *water
    outcomes:
      - {expect: {chance: 50, captured: true}, chance: 1/2}
      - {expect: {chance: 50, captured: false}, chance: 1/2}

  - id: terrain-flags-do-not-matter
    cite: Current unit capture mechanic
    basis: derived
    given: {defender: {<<: *defender, crosses_mountains: true, city_state: true}}
    outcomes:
      - {expect: {chance: 50, captured: true}, chance: 1/2}
      - {expect: {chance: 50, captured: false}, chance: 1/2}

  - id: uneven-ratio
    cite: Current unit capture mechanic
    basis: derived
    note: The formula gives 36 2/3, which may be rounded either way or not at all.
    given: {attacker: {<<: *attacker, strength: 20}, defender: {<<: *defender, strength: 30}}
    expect: {chance: {$between: [36, 37]}}

  # Rounding and the die.
  - id: chance-rounds-down
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given: {attacker: {<<: *attacker, strength: 20}, defender: {<<: *defender, strength: 30}}
    outcomes:
      - {expect: {chance: 36, captured: true}, chance: 9/25}
      - {expect: {chance: 36, captured: false}, chance: 16/25}

  - id: rounding-stays-under-the-cap
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    note: The formula gives 79.96.
    given: {attacker: {<<: *attacker, strength: 1749}, defender: {<<: *defender, strength: 1000}}
    outcomes:
      - {expect: {chance: 79, captured: true}, chance: 79/100}
      - {expect: {chance: 79, captured: false}, chance: 21/100}

  - id: lowest-chance
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given: {attacker: {<<: *attacker, strength: 1}, defender: {<<: *defender, strength: 41}}
    outcomes:
      - {expect: {chance: 10, captured: true}, chance: 1/10}
      - {expect: {chance: 10, captured: false}, chance: 9/10}

  - id: lowest-roll-captures
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    dice: {capture: [1]}
    expect: {chance: 50, captured: true}

  - id: roll-at-the-chance-captures
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    dice: {capture: [50]}
    expect: {chance: 50, captured: true}

  - id: roll-over-the-chance-fails
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    dice: {capture: [51]}
    expect: {chance: 50, captured: false}

  - id: highest-roll-fails
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    dice: {capture: [100]}
    expect: {chance: 50, captured: false}

  - id: each-step-attacks-anew
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    steps: [{do: {}}, {do: {}}]
    outcomes:
      - {steps: [{captured: true}, {captured: true}], chance: 1/4}
      - {steps: [{captured: true}, {captured: false}], chance: 1/4}
      - {steps: [{captured: false}, {captured: true}], chance: 1/4}
      - {steps: [{captured: false}, {captured: false}], chance: 1/4}

  - id: preview-without-a-kill
    cite: docs/rules/unit-capture.md, Outcome
    basis: assumed
    given: {killed: false}
    dice: {}
    expect: {chance: 50, captured: false}

  - id: no-roll-at-zero-chance
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    given: {defender: {<<: *defender, capturable: false}}
    dice: {}
    expect: {chance: 0, captured: false}

  - id: no-roll-when-stacked
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    given: {stacked: [sea]}
    dice: {}
    expect: {chance: 0, captured: false}

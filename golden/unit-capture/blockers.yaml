# What rules a capture out. The defender is fully surrounded and as strong as the attacker, so each
# case would have a chance but for the one thing that it changes.
rule: unit-capture
editions: [chance, surround]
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
  neighbours:
    - &land {terrain: land, enemies: [], friends: []}
    - {terrain: land, enemies: [land], friends: []}
    - {terrain: land, enemies: [land], friends: []}
    - {terrain: land, enemies: [land], friends: []}
    - {terrain: land, enemies: [land], friends: []}
    - {terrain: land, enemies: [land], friends: []}
cases:
  - id: nothing-blocks
    cite: Current unit capture mechanic; Proposed unit capture mechanic
    basis: derived
    expect: {chance: {$between: [50, 100]}}

  - id: ranged-kill
    cite: Current unit capture mechanic; Proposed unit capture mechanic
    basis: documented
    given: {attack: ranged}
    expect: {chance: 0, captured: false}

  - id: defender-survives
    cite: Current unit capture mechanic; Proposed unit capture mechanic
    basis: documented
    given: {killed: false}
    expect: {captured: false}

  - id: ship-kills-land-unit
    cite: Current unit capture mechanic; Proposed unit capture mechanic
    basis: documented
    given:
      attacker: {<<: *attacker, domain: sea}
      neighbours:
        - &water {terrain: water, enemies: [], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
    expect: {chance: 0, captured: false}

  - id: land-unit-kills-ship
    cite: Current unit capture mechanic; Proposed unit capture mechanic
    basis: documented
    given:
      defender: {<<: *defender, domain: sea}
      neighbours:
        - *land
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
    expect: {chance: 0, captured: false}

  - id: attacker-cannot-capture
    cite: Current unit capture mechanic; Proposed unit capture mechanic
    basis: documented
    given: {attacker: {<<: *attacker, can_capture: false}}
    expect: {chance: 0, captured: false}

  - id: uncapturable-defender
    cite: Current unit capture mechanic
    basis: documented
    editions: [chance]
    given: {defender: {<<: *defender, capturable: false}}
    expect: {chance: 0, captured: false}

  - id: uncapturable-defender-stays-immune
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    editions: [surround]
    note: The proposal does not repeat this condition for the new rule.
    given: {defender: {<<: *defender, capturable: false}}
    expect: {chance: 0, captured: false}

  - id: stack-of-one-domain-blocks
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    editions: [chance]
    given: {stacked: [land]}
    expect: {chance: 0, captured: false, stacked: [{fate: stays}]}

  - id: stack-of-two-blocks
    cite: Current unit capture mechanic
    basis: derived
    editions: [chance]
    given: {stacked: [sea, embarked]}
    expect: {chance: 0, captured: false}

  # Whether the attacker moves onto the defender's tile.
  - id: advance-without-the-ability
    cite: Problems, 1 and 2
    basis: derived
    given: {attacker: {<<: *attacker, can_capture: false}}
    expect: {attacker_advances: true}

  - id: advance-over-an-uncapturable-defender
    cite: Problems, 1 and 2
    basis: derived
    editions: [chance]
    given: {defender: {<<: *defender, capturable: false}}
    expect: {attacker_advances: true}

  - id: ship-advances
    cite: Problems, 1 and 2
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea, can_capture: false}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *water, *water, *water, *water]
    expect: {attacker_advances: true}

  - id: no-advance-without-a-kill
    cite: Problems, 1
    basis: derived
    given: {killed: false, attacker: {<<: *attacker, can_capture: false}}
    expect: {attacker_advances: false}

  - id: no-advance-at-range
    cite: docs/rules/unit-capture.md, Outcome
    basis: assumed
    given: {attack: ranged}
    dice: {}
    expect: {attacker_advances: false}

  - id: no-advance-onto-land
    cite: docs/rules/unit-capture.md, Outcome
    basis: assumed
    given: {attacker: {<<: *attacker, domain: sea}}
    dice: {}
    expect: {attacker_advances: false}

  - id: no-advance-onto-water
    cite: docs/rules/unit-capture.md, Outcome
    basis: assumed
    given: {defender: {<<: *defender, domain: sea}}
    dice: {}
    expect: {attacker_advances: false}

  - id: no-advance-into-a-stack
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given: {attacker: {<<: *attacker, can_capture: false}, stacked: [sea]}
    expect: {captured: false, attacker_advances: false, stacked: [{fate: stays}]}

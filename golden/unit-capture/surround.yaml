# The new edition: a capture needs surrounders on at least half as many tiles as the defender can
# enter. The attacker is one of them.
rule: unit-capture
editions: [surround]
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
  # Each side of 50%. Six and four tiles are the first two examples, in proposal.yaml.
  - id: one-of-six
    cite: Proposed unit capture mechanic
    basis: documented
    dice: {}
    expect: {chance: 0, captured: false}

  - id: six-of-six
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
    expect: {chance: 100, captured: true}

  - id: two-of-five
    cite: Proposed unit capture mechanic
    basis: documented
    note: >-
      40% is short: half of five is not rounded down.
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
        - &water {terrain: water, enemies: [], friends: []}
    expect: {chance: 0, captured: false}

  - id: three-of-five
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *water
    expect: {chance: 100, captured: true}

  - id: one-of-three
    cite: Proposed unit capture mechanic
    basis: documented
    given: {neighbours: [*land, *land, *land, *water, *water, *water]}
    expect: {chance: 0, captured: false}

  - id: two-of-three
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      neighbours:
        - *land
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *water
        - *water
        - *water
    expect: {chance: 100, captured: true}

  - id: one-of-two
    cite: Proposed unit capture mechanic
    basis: documented
    given: {neighbours: [*land, *water, *water, *water, *water, *land]}
    expect: {chance: 100, captured: true}

  - id: one-of-one
    cite: Proposed unit capture mechanic
    basis: documented
    given: {neighbours: [*land, *water, *water, *water, *water, *water]}
    expect: {chance: 100, captured: true}

  - id: two-ships-of-six
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours:
        - *water
        - *water
        - *water
        - {terrain: water, enemies: [sea], friends: []}
        - *water
        - *water
    expect: {chance: 0, captured: false}

  - id: three-ships-of-six
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours:
        - *water
        - *water
        - *water
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - *water
    expect: {chance: 100, captured: true}

  # What counts, and what does not.
  - id: strength-does-not-matter
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      attacker: {<<: *attacker, strength: 1}
      defender: {<<: *defender, strength: 100}
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
    expect: {chance: 100, captured: true}

  - id: embarked-enemies-do-not-surround-a-ship
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours:
        - *water
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [embarked], friends: []}
        - {terrain: water, enemies: [embarked], friends: []}
        - *water
        - *water
    expect: {chance: 0, captured: false}

  - id: embarked-enemies-do-not-surround-land
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      neighbours:
        - *land
        - *land
        - *land
        - {terrain: water, enemies: [embarked], friends: []}
        - {terrain: water, enemies: [embarked], friends: []}
        - *land
    expect: {chance: 0, captured: false}

  - id: ship-counts-over-an-embarked-enemy
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours:
        - *water
        - {terrain: water, enemies: [embarked, sea], friends: []}
        - {terrain: water, enemies: [sea, embarked], friends: []}
        - *water
        - *water
        - *water
    expect: {chance: 100, captured: true}

  - id: friends-do-not-surround
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [], friends: [land]}
        - *land
        - *land
        - *land
    expect: {chance: 0, captured: false}

  - id: friends-do-not-relieve
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [], friends: [land]}
        - {terrain: land, enemies: [], friends: [land]}
        - {terrain: land, enemies: [], friends: [land]}
    expect: {chance: 100, captured: true}

  - id: tiles-with-friends-are-enterable
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [], friends: [land]}
        - {terrain: land, enemies: [], friends: [land]}
        - {terrain: land, enemies: [], friends: [land]}
        - {terrain: land, enemies: [], friends: [land]}
    expect: {chance: 0, captured: false}

  - id: tiles-with-enemies-are-enterable
    cite: Proposed unit capture mechanic
    basis: documented
    note: Two of five. Leaving out the attacker's tile or its helper's would make it a capture.
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
        - *water
    expect: {chance: 0, captured: false}

  - id: enemy-on-a-closed-tile-counts
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      neighbours:
        - *land
        - {terrain: mountain, enemies: [land], friends: []}
        - *land
        - *land
        - *land
        - &mountain {terrain: mountain, enemies: [], friends: []}
    expect: {chance: 100, captured: true}

  - id: ships-do-not-surround-land
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      neighbours:
        - *land
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - *land
        - *land
        - *land
    expect: {chance: 0, captured: false}

  - id: land-units-do-not-surround-a-ship
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours:
        - *water
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *water
        - *water
        - *water
    expect: {chance: 0, captured: false}

  - id: each-enemy-on-a-tile-counts
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      neighbours:
        - *land
        - *land
        - *land
        - {terrain: land, enemies: [land, land], friends: []}
        - *land
        - *land
    expect: {chance: 100, captured: true}

  - id: enemy-beside-the-attacker-counts
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      neighbours:
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
    expect: {chance: 100, captured: true}

  - id: no-enterable-tile-captures
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given: {neighbours: [*mountain, *mountain, *mountain, *mountain, *mountain, *mountain]}
    expect: {chance: 100, captured: true}

  - id: attacker-tile-may-be-closed
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    note: >-
      One of two: the attacker's tile is judged by its terrain like any other.
    given: {neighbours: [*mountain, *land, *land, *water, *water, *water]}
    expect: {chance: 100, captured: true}

  - id: each-step-starts-from-given
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {stacked: [sea], neighbours: [*land, *water, *water, *water, *water, *water]}
    steps:
      - do: {}
        dice: {}
        expect: {chance: 100, captured: true, stacked: [{fate: retreats, to: 3}]}
      - do: {}
        dice: {}
        expect: {chance: 100, captured: true, stacked: [{fate: retreats, to: 3}]}

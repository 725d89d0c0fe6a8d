# The proposal's three examples, and its four problems, each before and after the change.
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
  neighbours: [&land {terrain: land, enemies: [], friends: []}, *land, *land, *land, *land, *land]
cases:
  # Example 1: open land takes three units, the attacker included.
  - id: example1-two-units
    cite: Examples, 1
    basis: documented
    editions: [surround]
    given:
      neighbours: [*land, {terrain: land, enemies: [land], friends: []}, *land, *land, *land, *land]
    expect: {chance: 0, captured: false}

  - id: example1-three-units
    cite: Examples, 1
    basis: documented
    editions: [surround]
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
        - {terrain: land, enemies: [land], friends: []}
    expect: {chance: 100, captured: true}

  - id: example1-four-units
    cite: Examples, 1
    basis: documented
    editions: [surround]
    given:
      neighbours:
        - *land
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *land
    expect: {chance: 100, captured: true}

  # Example 2: two mountains bring that down to two, unless the defender is Incan.
  - id: example2-one-unit
    cite: Examples, 2
    basis: documented
    editions: [surround]
    given:
      neighbours:
        - *land
        - *land
        - &mountain {terrain: mountain, enemies: [], friends: []}
        - *mountain
        - *land
        - *land
    expect: {chance: 0, captured: false}

  - id: example2-two-units
    cite: Examples, 2
    basis: documented
    editions: [surround]
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *mountain
        - *mountain
        - *land
        - *land
    expect: {chance: 100, captured: true}

  - id: example2-incan-defender
    cite: Examples, 2
    basis: derived
    editions: [surround]
    given:
      defender: {<<: *defender, crosses_mountains: true}
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - *mountain
        - *mountain
        - *land
        - *land
    expect: {chance: 0, captured: false}

  # Example 3: a Galley in a strait, over an embarked Spearman.
  - id: example3-spearman-retreats
    cite: Examples, 3
    basis: documented
    editions: [surround]
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours:
        - &water {terrain: water, enemies: [], friends: []}
        - *land
        - *land
        - *water
        - *land
        - *land
    expect: {chance: 100, captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: example3-spearman-is-killed
    cite: Examples, 3
    basis: documented
    editions: [surround]
    note: The strait is a dead end, and its only other tile is the attacker's.
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *land, *land, *land, *land, *land]
    expect: {chance: 100, captured: true, stacked: [{fate: killed}]}

  - id: example3-bent-strait
    cite: Examples, 3
    basis: derived
    editions: [surround]
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *land, *land, *land, *water, *land]
    expect: {chance: 100, captured: true, stacked: [{fate: retreats, to: 4}]}

  # Problem 1: the player cannot know where the attacker will end up.
  - id: problem1-position-is-random
    cite: Problems, 1
    basis: documented
    editions: [chance]
    outcomes:
      - {expect: {captured: true, attacker_advances: false}, chance: 1/2}
      - {expect: {captured: false, attacker_advances: true}, chance: 1/2}

  - id: problem1-position-is-certain
    cite: Problems, 1; Proposed unit capture mechanic
    basis: derived
    editions: [surround]
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
    dice: {}
    expect: {captured: true, attacker_advances: false}

  # Problem 2: the player cannot choose to advance in place of capturing.
  - id: problem2-no-way-to-decline
    cite: Problems, 2
    basis: derived
    editions: [chance]
    note: Even a weak attacker with no help sometimes captures, and stays behind.
    given: {attacker: {<<: *attacker, strength: 1}, defender: {<<: *defender, strength: 40}}
    outcomes:
      - {expect: {captured: true, attacker_advances: false}, chance: 11/100}
      - {expect: {captured: false, attacker_advances: true}, chance: 89/100}

  - id: problem2-decline-by-not-surrounding
    cite: Problems, 2; Proposed unit capture mechanic
    basis: derived
    editions: [surround]
    given:
      attacker: {<<: *attacker, strength: 100}
      neighbours: [*land, {terrain: land, enemies: [land], friends: []}, *land, *land, *land, *land]
    dice: {}
    expect: {captured: false, attacker_advances: true}

  # Problem 3: the AI cannot plan for a capture.
  - id: problem3-plan-can-fail
    cite: Problems, 3
    basis: derived
    editions: [chance]
    note: The best attack there is still has two results.
    given:
      attacker: {<<: *attacker, strength: 100}
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
    outcomes:
      - {expect: {attacker_advances: false}, chance: 4/5}
      - {expect: {attacker_advances: true}, chance: 1/5}

  - id: problem3-no-dice
    cite: Problems, 3; Other changes
    basis: documented
    editions: [surround]
    given:
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
    dice: {}
    expect: {chance: 100, captured: true}

  - id: problem3-preview-of-a-capture
    cite: Other changes
    basis: derived
    editions: [surround]
    given:
      killed: false
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *land
        - *land
        - *land
    dice: {}
    expect: {chance: 100, captured: false}

  - id: problem3-preview-of-no-capture
    cite: Other changes
    basis: derived
    editions: [surround]
    given:
      killed: false
      neighbours: [*land, {terrain: land, enemies: [land], friends: []}, *land, *land, *land, *land]
    dice: {}
    expect: {chance: 0, captured: false}

  # Problem 4: a second unit on the tile always prevents a capture.
  - id: problem4-embarked-unit-shields
    cite: Problems, 4
    basis: documented
    editions: [chance]
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours:
        - *water
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - *water
        - *water
        - *water
    expect: {chance: 0, captured: false, stacked: [{fate: stays}]}

  - id: problem4-embarked-unit-no-longer-shields
    cite: Problems, 4; Proposed unit capture mechanic
    basis: derived
    editions: [surround]
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours:
        - *water
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - *water
        - *water
        - *water
    expect: {chance: 100, captured: true, stacked: [{fate: retreats}]}

  - id: problem4-land-unit-shields
    cite: Problems, 4
    basis: documented
    editions: [chance]
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours:
        - *water
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - *land
        - *water
        - *water
    expect: {chance: 0, captured: false, stacked: [{fate: stays}]}

  - id: problem4-land-unit-no-longer-shields
    cite: Problems, 4; Proposed unit capture mechanic
    basis: derived
    editions: [surround]
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours:
        - *water
        - {terrain: water, enemies: [sea], friends: []}
        - {terrain: water, enemies: [sea], friends: []}
        - *land
        - *water
        - *water
    expect: {chance: 100, captured: true, stacked: [{fate: retreats}]}

  - id: problem4-ship-shields
    cite: Problems, 4
    basis: documented
    editions: [chance]
    given:
      stacked: [sea]
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *water
        - *land
        - *land
    expect: {chance: 0, captured: false, stacked: [{fate: stays}]}

  - id: problem4-ship-no-longer-shields
    cite: Problems, 4; Proposed unit capture mechanic
    basis: derived
    editions: [surround]
    given:
      stacked: [sea]
      neighbours:
        - *land
        - {terrain: land, enemies: [land], friends: []}
        - {terrain: land, enemies: [land], friends: []}
        - *water
        - *land
        - *land
    expect: {chance: 100, captured: true, stacked: [{fate: retreats}]}

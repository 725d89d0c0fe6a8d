# Each cell of the terrain table, as it applies to the defender. The attacker is alone. Tiles 0 and
# 1 are open to the defender and tile 3 is under test, so there is a capture (one of two) exactly
# when tile 3 is closed.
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
  # A land defender.
  - id: land-enters-land
    cite: Examples, 1
    basis: documented
    given:
      neighbours:
        - *land
        - *land
        - &water {terrain: water, enemies: [], friends: []}
        - *land
        - *water
        - *water
    expect: {chance: 0, captured: false}

  - id: land-avoids-mountain
    cite: Examples, 2
    basis: documented
    given:
      neighbours:
        - *land
        - *land
        - *water
        - &mountain {terrain: mountain, enemies: [], friends: []}
        - *water
        - *water
    expect: {chance: 100, captured: true}

  - id: land-crosses-mountain
    cite: Examples, 2
    basis: derived
    given:
      defender: {<<: *defender, crosses_mountains: true}
      neighbours: [*land, *land, *water, *mountain, *water, *water]
    expect: {chance: 0, captured: false}

  - id: city-state-avoids-mountain
    cite: Examples, 2
    basis: derived
    given:
      defender: {<<: *defender, city_state: true}
      neighbours: [*land, *land, *water, *mountain, *water, *water]
    expect: {chance: 100, captured: true}

  - id: land-enters-encampment
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      neighbours:
        - *land
        - *land
        - *water
        - &encampment {terrain: encampment, enemies: [], friends: []}
        - *water
        - *water
    expect: {chance: 0, captured: false}

  - id: city-state-avoids-encampment
    cite: Proposed unit capture mechanic
    basis: documented
    given:
      defender: {<<: *defender, city_state: true}
      neighbours: [*land, *land, *water, *encampment, *water, *water]
    expect: {chance: 100, captured: true}

  - id: mountaineer-enters-encampment
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      defender: {<<: *defender, crosses_mountains: true}
      neighbours: [*land, *land, *water, *encampment, *water, *water]
    expect: {chance: 0, captured: false}

  - id: land-enters-canal
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      neighbours:
        - *land
        - *land
        - *water
        - &canal {terrain: canal, enemies: [], friends: []}
        - *water
        - *water
    expect: {chance: 0, captured: false}

  - id: land-avoids-water
    cite: Proposed unit capture mechanic
    basis: documented
    given: {neighbours: [*land, *land, *water, *water, *water, *water]}
    expect: {chance: 100, captured: true}

  - id: land-avoids-polder
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      neighbours:
        - *land
        - *land
        - *water
        - &polder {terrain: polder, enemies: [], friends: []}
        - *water
        - *water
    expect: {chance: 100, captured: true}

  - id: land-avoids-blocked
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      neighbours:
        - *land
        - *land
        - *water
        - &blocked {terrain: blocked, enemies: [], friends: []}
        - *water
        - *water
    expect: {chance: 100, captured: true}

  - id: mountaineer-avoids-blocked
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      defender: {<<: *defender, crosses_mountains: true}
      neighbours: [*land, *land, *water, *blocked, *water, *water]
    expect: {chance: 100, captured: true}

  # A ship.
  - id: ship-avoids-land
    cite: Examples, 3
    basis: documented
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *land, *land, *land, *land]
    expect: {chance: 100, captured: true}

  - id: ship-avoids-mountain
    cite: Examples, 3
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *land, *mountain, *land, *land]
    expect: {chance: 100, captured: true}

  - id: incan-ship-avoids-mountain
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea, crosses_mountains: true}
      neighbours: [*water, *water, *land, *mountain, *land, *land]
    expect: {chance: 100, captured: true}

  - id: ship-avoids-encampment
    cite: Examples, 3
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *land, *encampment, *land, *land]
    expect: {chance: 100, captured: true}

  - id: ship-enters-canal
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *land, *canal, *land, *land]
    expect: {chance: 0, captured: false}

  - id: ship-enters-water
    cite: Examples, 3
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *land, *water, *land, *land]
    expect: {chance: 0, captured: false}

  - id: ship-enters-polder
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *land, *polder, *land, *land]
    expect: {chance: 0, captured: false}

  - id: ship-avoids-blocked
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      neighbours: [*water, *water, *land, *blocked, *land, *land]
    expect: {chance: 100, captured: true}

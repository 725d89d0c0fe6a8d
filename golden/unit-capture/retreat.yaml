# What becomes of the other units on a captured defender's tile.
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
  - id: retreat-to-some-free-tile
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      stacked: [sea]
      neighbours:
        - *land
        - &water {terrain: water, enemies: [], friends: []}
        - *water
        - *water
        - *water
        - *water
    expect: {captured: true, stacked: [{fate: retreats, to: {$between: [1, 5]}}]}

  - id: only-way-out-is-1
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      stacked: [sea]
      neighbours:
        - *land
        - *water
        - &mountain {terrain: mountain, enemies: [], friends: []}
        - *mountain
        - *mountain
        - *mountain
    expect: {captured: true, stacked: [{fate: retreats, to: 1}]}

  - id: only-way-out-is-2
    cite: Proposed unit capture mechanic
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *mountain, *water, *mountain, *mountain, *mountain]}
    expect: {captured: true, stacked: [{fate: retreats, to: 2}]}

  - id: only-way-out-is-4
    cite: Proposed unit capture mechanic
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *mountain, *mountain, *mountain, *water, *mountain]}
    expect: {captured: true, stacked: [{fate: retreats, to: 4}]}

  - id: only-way-out-is-5
    cite: Proposed unit capture mechanic
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *mountain, *mountain, *mountain, *mountain, *water]}
    expect: {captured: true, stacked: [{fate: retreats, to: 5}]}

  - id: stack-stays-without-a-capture
    cite: Proposed unit capture mechanic, Rationale
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *land, *land, *water, *land, *land]}
    expect: {chance: 0, captured: false, stacked: [{fate: stays}]}

  - id: stack-stays-without-a-kill
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      killed: false
      stacked: [sea]
      neighbours: [*land, *water, *water, *water, *water, *water]
    expect: {captured: false, stacked: [{fate: stays}]}

  - id: every-trapped-unit-is-killed
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      stacked: [sea, embarked]
      neighbours:
        - *land
        - &blocked {terrain: blocked, enemies: [], friends: []}
        - *blocked
        - *blocked
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: killed}, {fate: killed}]}

  - id: no-stack-no-fates
    cite: Proposed unit capture mechanic
    basis: derived
    given: {neighbours: [*land, *water, *water, *water, *water, *water]}
    expect: {captured: true, stacked: []}

  - id: no-advance-after-a-retreat
    cite: docs/rules/unit-capture.md, Outcome
    basis: assumed
    given: {stacked: [sea], neighbours: [*land, *water, *water, *water, *water, *water]}
    dice: {}
    expect: {captured: true, attacker_advances: false}

  # The order of the tiles, and what blocks one.
  - id: retreat-order
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    note: Each ship fills a tile for the next. The sixth could enter the attacker's, but may not.
    given:
      stacked: [sea, sea, sea, sea, sea, sea]
      neighbours:
        - &canal {terrain: canal, enemies: [], friends: []}
        - *water
        - *water
        - *water
        - *water
        - *water
    dice: {}
    expect:
      captured: true
      stacked:
        - {fate: retreats, to: 3}
        - {fate: retreats, to: 2}
        - {fate: retreats, to: 4}
        - {fate: retreats, to: 1}
        - {fate: retreats, to: 5}
        - {fate: killed}

  - id: kinds-share-a-tile
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [land, sea, embarked, embarked, sea, land]
      neighbours:
        - *land
        - *blocked
        - &polder {terrain: polder, enemies: [], friends: []}
        - *polder
        - *blocked
        - *blocked
    expect:
      captured: true
      stacked:
        - {fate: retreats, to: 3}
        - {fate: retreats, to: 3}
        - {fate: retreats, to: 3}
        - {fate: retreats, to: 2}
        - {fate: retreats, to: 2}
        - {fate: retreats, to: 2}

  - id: killed-unit-does-not-stop-the-next
    cite: docs/rules/unit-capture.md, Behaviour
    basis: assumed
    given:
      stacked: [land, sea, land, embarked]
      neighbours: [*land, *water, *water, *water, *water, *water]
    expect:
      captured: true
      stacked: [{fate: killed}, {fate: retreats, to: 3}, {fate: killed}, {fate: retreats, to: 3}]

  - id: land-friend-blocks-land
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [land]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [land]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 2}]}

  - id: sea-friend-admits-land
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [land]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [sea]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: embarked-friend-admits-land
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [land]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [embarked]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: land-friend-admits-sea
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [sea]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [land]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: sea-friend-blocks-sea
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [sea]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [sea]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 2}]}

  - id: embarked-friend-admits-sea
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [sea]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [embarked]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: land-friend-admits-embarked
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [embarked]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [land]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: sea-friend-admits-embarked
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [embarked]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [sea]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: embarked-friend-blocks-embarked
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [embarked]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [], friends: [embarked]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 2}]}

  - id: land-enemy-blocks
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [land, sea, embarked]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [land], friends: []}
        - *blocked
        - *blocked
    expect:
      captured: true
      stacked: [{fate: retreats, to: 2}, {fate: retreats, to: 2}, {fate: retreats, to: 2}]

  - id: sea-enemy-blocks
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [land, sea, embarked]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [sea], friends: []}
        - *blocked
        - *blocked
    expect:
      captured: true
      stacked: [{fate: retreats, to: 2}, {fate: retreats, to: 2}, {fate: retreats, to: 2}]

  - id: embarked-enemy-blocks
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [land, sea, embarked]
      neighbours:
        - *land
        - *blocked
        - *polder
        - {terrain: polder, enemies: [embarked], friends: []}
        - *blocked
        - *blocked
    expect:
      captured: true
      stacked: [{fate: retreats, to: 2}, {fate: retreats, to: 2}, {fate: retreats, to: 2}]

  - id: second-friend-blocks
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      stacked: [sea]
      neighbours:
        - *land
        - *blocked
        - *water
        - {terrain: water, enemies: [], friends: [embarked, sea]}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 2}]}

  - id: enemy-closes-the-strait
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours:
        - *water
        - *land
        - *land
        - {terrain: water, enemies: [sea], friends: []}
        - *land
        - *land
    expect: {captured: true, stacked: [{fate: killed}]}

  # Each cell of the terrain table for a retreating unit. Tile 3 is the only candidate.
  - id: land-retreats-to-land
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours: [*water, *blocked, *blocked, *land, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: land-cannot-retreat-to-mountain
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours: [*water, *blocked, *blocked, *mountain, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: land-retreats-to-encampment
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours:
        - *water
        - *blocked
        - *blocked
        - &encampment {terrain: encampment, enemies: [], friends: []}
        - *blocked
        - *blocked
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: land-retreats-to-canal
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours: [*water, *blocked, *blocked, *canal, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: land-cannot-retreat-to-water
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours: [*water, *blocked, *blocked, *water, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: land-retreats-to-polder
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours: [*water, *blocked, *blocked, *polder, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: land-cannot-retreat-to-blocked
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [land]
      neighbours: [*water, *blocked, *blocked, *blocked, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: sea-cannot-retreat-to-land
    cite: Proposed unit capture mechanic
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *blocked, *blocked, *land, *blocked, *blocked]}
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: sea-cannot-retreat-to-mountain
    cite: Proposed unit capture mechanic
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *blocked, *blocked, *mountain, *blocked, *blocked]}
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: sea-cannot-retreat-to-encampment
    cite: Proposed unit capture mechanic
    basis: derived
    given:
      stacked: [sea]
      neighbours: [*land, *blocked, *blocked, *encampment, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: sea-retreats-to-canal
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given: {stacked: [sea], neighbours: [*land, *blocked, *blocked, *canal, *blocked, *blocked]}
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: sea-retreats-to-water
    cite: Proposed unit capture mechanic
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *blocked, *blocked, *water, *blocked, *blocked]}
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: sea-retreats-to-polder
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given: {stacked: [sea], neighbours: [*land, *blocked, *blocked, *polder, *blocked, *blocked]}
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: sea-cannot-retreat-to-blocked
    cite: Proposed unit capture mechanic
    basis: derived
    given: {stacked: [sea], neighbours: [*land, *blocked, *blocked, *blocked, *blocked, *blocked]}
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: embarked-cannot-retreat-to-land
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *blocked, *blocked, *land, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: embarked-cannot-retreat-to-mountain
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *blocked, *blocked, *mountain, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: embarked-cannot-retreat-to-encampment
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *blocked, *blocked, *encampment, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: embarked-cannot-retreat-to-canal
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *blocked, *blocked, *canal, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: embarked-retreats-to-water
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *blocked, *blocked, *water, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: embarked-retreats-to-polder
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *blocked, *blocked, *polder, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: retreats, to: 3}]}

  - id: embarked-cannot-retreat-to-blocked
    cite: docs/rules/unit-capture.md, Terrain
    basis: assumed
    given:
      attacker: {<<: *attacker, domain: sea}
      defender: {<<: *defender, domain: sea}
      stacked: [embarked]
      neighbours: [*water, *blocked, *blocked, *blocked, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}]}

  - id: stack-shares-crosses-mountains
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      defender: {<<: *defender, crosses_mountains: true}
      stacked: [sea, embarked, land]
      neighbours: [*land, *blocked, *blocked, *mountain, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed}, {fate: killed}, {fate: retreats, to: 3}]}

  - id: stack-shares-city-state
    cite: docs/rules/unit-capture.md, Assumed readings
    basis: assumed
    given:
      defender: {<<: *defender, city_state: true}
      stacked: [land]
      neighbours: [*land, *blocked, *land, *encampment, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: retreats, to: 2}]}

  # Only a unit that retreats has a tile to go to.
  - id: unit-that-stays-goes-nowhere
    cite: docs/rules/unit-capture.md, Outcome
    basis: assumed
    note: One attacker does not surround six open tiles, though the unit would have room to retreat.
    given: {stacked: [land]}
    expect: {captured: false, stacked: [{fate: stays, to: {$absent: true}}]}

  - id: killed-unit-goes-nowhere
    cite: docs/rules/unit-capture.md, Outcome
    basis: assumed
    given:
      stacked: [land]
      neighbours: [*land, *blocked, *blocked, *blocked, *blocked, *blocked]
    expect: {captured: true, stacked: [{fate: killed, to: {$absent: true}}]}

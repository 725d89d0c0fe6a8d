# The value of each field that is left out. The proposal gives none of them.
rule: unit-capture
editions: [chance, surround]
source: {title: Vox Populi community proposal on the unit capture mechanic}
cases:
  - id: default-chance
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [chance]
    outcomes:
      - {expect: {chance: 50, captured: true, attacker_advances: false, stacked: []}, chance: 1/2}
      - {expect: {chance: 50, captured: false, attacker_advances: true, stacked: []}, chance: 1/2}

  - id: default-surround
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    dice: {}
    expect: {chance: 0, captured: false, attacker_advances: true, stacked: []}

  - id: default-empty-maps
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [chance]
    given: {attacker: {}, defender: {}, neighbours: [{}, {}, {}, {}, {}, {}]}
    expect: {chance: 50}

  - id: default-attacker-strength
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [chance]
    given: {defender: {strength: 8}}
    expect: {chance: 60}

  - id: default-defender-strength
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [chance]
    given: {attacker: {strength: 15}}
    expect: {chance: 70}

  - id: default-attacker-domain
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {domain: sea}}
    expect: {chance: 0, captured: false, attacker_advances: false}

  - id: default-defender-domain
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {domain: sea}}
    expect: {chance: 0, captured: false, attacker_advances: false}

  - id: default-neighbours-at-sea
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    note: Six tiles of water. Were they land, the ship would be trapped and captured.
    given: {attacker: {domain: sea}, defender: {domain: sea}}
    expect: {chance: 0, captured: false}

  - id: default-terrain-on-land
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    given:
      stacked: [land, sea, embarked]
      neighbours: [{enemies: [land, land]}, {}, {}, {}, {}, {}]
    expect:
      chance: 100
      captured: true
      stacked: [{fate: retreats, to: 3}, {fate: killed}, {fate: killed}]

  - id: default-terrain-at-sea
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    given:
      attacker: {domain: sea}
      defender: {domain: sea}
      stacked: [land, sea, embarked]
      neighbours: [{enemies: [sea, sea]}, {}, {}, {}, {}, {}]
    expect:
      chance: 100
      captured: true
      stacked: [{fate: killed}, {fate: retreats, to: 3}, {fate: retreats, to: 3}]

  - id: default-crosses-mountains
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    given: {neighbours: [{}, {}, &mountain {terrain: mountain}, *mountain, *mountain, *mountain]}
    expect: {chance: 100, captured: true}

  - id: default-city-state
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    given: {neighbours: [{}, {}, &camp {terrain: encampment}, *camp, *camp, *camp]}
    expect: {chance: 0, captured: false}

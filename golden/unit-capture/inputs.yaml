# Each range at its edges and one past them, wrong types and unknown fields. A rejection must name
# the field. Both editions check the whole input, even the parts that they do not use.
rule: unit-capture
editions: [chance, surround]
source: {title: Vox Populi community proposal on the unit capture mechanic}
cases:
  # The edges are accepted.
  - id: weakest-attacker-strongest-defender
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    note: 10 in the old edition, and 0 in the new.
    given: {attacker: {strength: 1}, defender: {strength: 10000}}
    expect: {chance: {$one-of: [0, 10]}}

  - id: strongest-attacker-weakest-defender
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    note: 80 in the old edition, and 0 in the new.
    given: {attacker: {strength: 10000}, defender: {strength: 1}}
    expect: {chance: {$one-of: [0, 80]}}

  - id: eight-stacked
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {stacked: [land, land, land, land, land, land, land, land]}
    expect:
      stacked: [&stays {fate: stays}, *stays, *stays, *stays, *stays, *stays, *stays, *stays]

  - id: eight-enemies
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given:
      attack: ranged
      neighbours: [{}, {}, {}, {}, {}, {enemies: [land, land, land, land, land, land, land, land]}]
    expect: {chance: 0, captured: false}

  - id: eight-friends
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given:
      attack: ranged
      neighbours: [{}, {}, {}, {}, {}, {friends: [land, land, land, land, land, land, land, land]}]
    expect: {chance: 0, captured: false}

  - id: eighth-enemy-counts
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    given: {neighbours: [{}, {}, {}, {}, {}, {enemies: [sea, sea, sea, sea, sea, sea, land, land]}]}
    expect: {chance: 100, captured: true}

  - id: eight-join-eight-friends
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    editions: [surround]
    given:
      stacked: [sea, sea, sea, sea, sea, sea, sea, sea]
      neighbours:
        - {}
        - &ice {terrain: blocked}
        - *ice
        - terrain: water
          friends: [embarked, embarked, embarked, embarked, embarked, embarked, embarked, embarked]
        - *ice
        - *ice
    expect:
      stacked:
        - {fate: retreats, to: 3}
        - &killed {fate: killed}
        - *killed
        - *killed
        - *killed
        - *killed
        - *killed
        - *killed

  # The attack and the two units.
  - id: given-unknown-field
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {weather: rain}
    rejected: weather

  - id: attack-unknown
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attack: air}
    rejected: attack

  - id: attack-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attack: true}
    rejected: attack

  - id: killed-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {killed: 1}
    rejected: killed

  - id: killed-null
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {killed: null}
    rejected: killed

  - id: attacker-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: land}
    rejected: attacker

  - id: attacker-unknown-field
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {health: 50}}
    rejected: health

  - id: attacker-strength-too-low
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {strength: 0}}
    rejected: strength

  - id: attacker-strength-too-high
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {strength: 10001}}
    rejected: strength

  - id: attacker-strength-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {strength: 10.5}}
    rejected: strength

  - id: attacker-domain-unknown
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {domain: air}}
    rejected: domain

  - id: attacker-cannot-be-embarked
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {domain: embarked}}
    rejected: domain

  - id: attacker-domain-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {domain: 0}}
    rejected: domain

  - id: defender-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: land}
    rejected: defender

  - id: defender-unknown-field
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {health: 50}}
    rejected: health

  - id: defender-strength-too-low
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {strength: 0}}
    rejected: strength

  - id: defender-strength-too-high
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {strength: 10001}}
    rejected: strength

  - id: defender-strength-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {strength: "10"}}
    rejected: strength

  - id: defender-domain-unknown
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {domain: air}}
    rejected: domain

  - id: defender-cannot-be-embarked
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {domain: embarked}}
    rejected: domain

  - id: defender-domain-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {domain: 0}}
    rejected: domain

  - id: can-capture-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {can_capture: "true"}}
    rejected: can_capture

  - id: capturable-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {capturable: 0}}
    rejected: capturable

  - id: crosses-mountains-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {crosses_mountains: 0}}
    rejected: crosses_mountains

  - id: city-state-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {city_state: 0}}
    rejected: city_state

  - id: attacker-takes-no-capturable
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attacker: {capturable: true}}
    rejected: capturable

  - id: defender-takes-no-can-capture
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {defender: {can_capture: true}}
    rejected: can_capture

  # The stack and the neighbours.
  - id: nine-stacked
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {stacked: [land, land, land, land, land, land, land, land, land]}
    rejected: stacked

  - id: stacked-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {stacked: land}
    rejected: stacked

  - id: stacked-kind-unknown
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {stacked: [land, air]}
    rejected: stacked

  - id: stacked-kind-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {stacked: [1]}
    rejected: stacked

  - id: no-neighbours
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: []}
    rejected: neighbours

  - id: five-neighbours
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {}, {}, {}, {}]}
    rejected: neighbours

  - id: seven-neighbours
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {}, {}, {}, {}, {}, {}]}
    rejected: neighbours

  - id: neighbours-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: 6}
    rejected: neighbours

  - id: neighbour-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {}, land, {}, {}, {}]}
    rejected: neighbours

  - id: neighbour-unknown-field
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {}, {}, {}, {}, {owner: rome}]}
    rejected: owner

  - id: terrain-unknown
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{terrain: forest}, {}, {}, {}, {}, {}]}
    rejected: terrain

  - id: terrain-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {}, {}, {terrain: 1}, {}, {}]}
    rejected: terrain

  - id: nine-enemies
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given:
      neighbours:
        - {}
        - {enemies: [land, land, land, land, land, land, land, land, land]}
        - {}
        - {}
        - {}
        - {}
    rejected: enemies

  - id: enemies-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {enemies: 2}, {}, {}, {}, {}]}
    rejected: enemies

  - id: enemies-kind-unknown
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {}, {}, {}, {enemies: [sea, air]}, {}]}
    rejected: enemies

  - id: nine-friends
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given:
      neighbours:
        - {}
        - {friends: [land, land, land, land, land, land, land, land, land]}
        - {}
        - {}
        - {}
        - {}
    rejected: friends

  - id: friends-wrong-type
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {friends: 2}, {}, {}, {}, {}]}
    rejected: friends

  - id: friends-kind-unknown
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {neighbours: [{}, {}, {}, {}, {friends: [sea, air]}, {}]}
    rejected: friends

  # Steps have no fields.
  - id: step-takes-no-fields
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    steps:
      - {do: {killed: false}, rejected: killed}

  - id: bad-step-is-rejected-when-reached
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    given: {attack: ranged}
    steps:
      - {do: {}, expect: {chance: 0, captured: false}}
      - {do: {turn: 2}, rejected: turn}

  - id: rejected-step-rolls-nothing
    cite: docs/rules/unit-capture.md, Inputs
    basis: assumed
    note: Without the unknown field, the old edition would roll against a chance of 50.
    steps:
      - {do: {turn: 2}, dice: {}, rejected: turn}

# Each range at its edges and one past them, wrong types and unknown fields. A rejection must name
# the field.
rule: gem-usage
editions: ["5.53", "5.54"]
source: {title: "Loggy's Gembait RE notes", url: "https://illwiki.com/dom5/user/loggy/gemusage"}
cases:
  # The edges are accepted.
  - id: troops-lowest
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given:
      friendly: &nobody [{chassis: 0, count: 9}, {chassis: 9, count: 0}]
      hostile_troops: *nobody
    expect: {totals: {friendly_chassis: 0, hostile_chassis: 0}}

  - id: troops-highest
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    note: The totals need more than 32 bits.
    given:
      friendly: [&horde {chassis: 1000000, count: 100000}, *horde, *horde, *horde, *horde, *horde]
      hostile_troops: [*horde]
    expect:
      use_gems: false
      triggers: []
      totals: {friendly_chassis: 600000000000, hostile_chassis: 100000000000}

  - id: troops-highest-trigger
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [*horde, *horde, *horde, *horde, *horde], hostile_troops: [*horde]}
    expect: {use_gems: true, triggers: [chassis]}

  - id: commander-lowest
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given:
      hostile_commanders:
        - chassis: 0
          paths:
            fire: 0
            air: 0
            water: 0
            earth: 0
            astral: 0
            death: 0
            nature: 0
            blood: 0
            holy: 0
          gems: 0
          blood_slaves: 0
          items: 0
    expect: {totals: {hostile_chassis: 0, paths: 0, gems: 0, items: 0}}

  - id: commander-highest
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    editions: ["5.54"]
    given:
      hostile_commanders:
        - &titan
          chassis: 1000000
          paths:
            fire: 99
            air: 99
            water: 99
            earth: 99
            astral: 99
            death: 99
            nature: 99
            blood: 99
            holy: 99
          gems: 10000
          blood_slaves: 10000
          items: 10000
    expect: {totals: {hostile_chassis: 1011880, paths: 792, gems: 3960, items: 10000}}

  - id: old-commander-highest
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    editions: ["5.53"]
    given: {hostile_commanders: [*titan]}
    expect: {totals: {hostile_chassis: 1011880, paths: 792, gems: 15000, items: 10000}}

  - id: round-edges
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{chassis: 100}]}
    steps:
      - {do: {round: 1}, expect: {use_gems: false}}
      - {do: {round: 1000}, expect: {use_gems: true}}

  # Bad troops.
  - id: given-unknown-field
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {province: 12}
    rejected: province

  - id: given-takes-no-round
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {round: 8}
    rejected: round

  - id: friendly-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: {chassis: 5}}
    rejected: friendly

  - id: friendly-entry-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [5]}
    rejected: friendly

  - id: friendly-unknown-field
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{}, {gems: 1}]}
    rejected: gems

  - id: friendly-chassis-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{chassis: -1}]}
    rejected: chassis

  - id: friendly-chassis-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{chassis: 1000001}]}
    rejected: chassis

  - id: friendly-chassis-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{chassis: 5.5}]}
    rejected: chassis

  - id: friendly-count-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{count: -1}]}
    rejected: count

  - id: friendly-count-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{count: 100001}]}
    rejected: count

  - id: friendly-count-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{count: "2"}]}
    rejected: count

  - id: hostile-troops-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: {chassis: 5}}
    rejected: hostile_troops

  - id: hostile-troops-entry-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [5]}
    rejected: hostile_troops

  - id: hostile-troops-unknown-field
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [{}, {gems: 1}]}
    rejected: gems

  - id: hostile-troops-chassis-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [{chassis: -1}]}
    rejected: chassis

  - id: hostile-troops-chassis-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [{chassis: 1000001}]}
    rejected: chassis

  - id: hostile-troops-chassis-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [{chassis: 5.5}]}
    rejected: chassis

  - id: hostile-troops-count-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [{count: -1}]}
    rejected: count

  - id: hostile-troops-count-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [{count: 100001}]}
    rejected: count

  - id: hostile-troops-count-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_troops: [{count: "2"}]}
    rejected: count

  # Bad commanders.
  - id: commanders-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: 3}
    rejected: hostile_commanders

  - id: commander-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [scout]}
    rejected: hostile_commanders

  - id: commander-unknown-field
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{}, {count: 2}]}
    rejected: count

  - id: commander-chassis-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{chassis: -1}]}
    rejected: chassis

  - id: commander-chassis-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{chassis: 1000001}]}
    rejected: chassis

  - id: commander-chassis-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{chassis: null}]}
    rejected: chassis

  - id: commander-gems-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{gems: -1}]}
    rejected: gems

  - id: commander-gems-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{gems: 10001}]}
    rejected: gems

  - id: commander-gems-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{gems: {fire: 2}}]}
    rejected: gems

  - id: commander-blood-slaves-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{blood_slaves: -1}]}
    rejected: blood_slaves

  - id: commander-blood-slaves-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{blood_slaves: 10001}]}
    rejected: blood_slaves

  - id: commander-blood-slaves-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{blood_slaves: 1.5}]}
    rejected: blood_slaves

  - id: commander-items-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{items: -1}]}
    rejected: items

  - id: commander-items-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{items: 10001}]}
    rejected: items

  - id: commander-items-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{items: [ring]}]}
    rejected: items

  - id: paths-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: 4}]}
    rejected: paths

  - id: path-unknown
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {glamour: 1}}]}
    rejected: glamour

  - id: path-level-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {astral: true}}]}
    rejected: astral

  - id: fire-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {fire: -1}}]}
    rejected: fire

  - id: fire-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {fire: 100}}]}
    rejected: fire

  - id: air-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {air: -1}}]}
    rejected: air

  - id: air-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {air: 100}}]}
    rejected: air

  - id: water-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {water: -1}}]}
    rejected: water

  - id: water-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {water: 100}}]}
    rejected: water

  - id: earth-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {earth: -1}}]}
    rejected: earth

  - id: earth-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {earth: 100}}]}
    rejected: earth

  - id: astral-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {astral: -1}}]}
    rejected: astral

  - id: astral-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {astral: 100}}]}
    rejected: astral

  - id: death-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {death: -1}}]}
    rejected: death

  - id: death-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {death: 100}}]}
    rejected: death

  - id: nature-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {nature: -1}}]}
    rejected: nature

  - id: nature-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {nature: 100}}]}
    rejected: nature

  - id: blood-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {blood: -1}}]}
    rejected: blood

  - id: blood-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {blood: 100}}]}
    rejected: blood

  - id: holy-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {holy: -1}}]}
    rejected: holy

  - id: holy-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {holy: 100}}]}
    rejected: holy

  - id: berserk-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{berserk: 1}]}
    rejected: berserk

  - id: scripted-retreat-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{scripted_retreat: 1}]}
    rejected: scripted_retreat

  - id: returns-on-damage-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{returns_on_damage: 1}]}
    rejected: returns_on_damage

  - id: first-spell-unknown
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{first_spell: fireball}]}
    rejected: first_spell

  - id: first-spell-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{first_spell: false}]}
    rejected: first_spell

  - id: skipped-commander-is-still-checked
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{scripted_retreat: true, first_spell: returning, items: -1}]}
    rejected: items

  # Bad steps.
  - id: round-too-low
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    steps:
      - {do: {round: 0}, rejected: round}

  - id: round-too-high
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    steps:
      - {do: {round: 1001}, rejected: round}

  - id: round-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    steps:
      - {do: {round: 1.5}, rejected: round}

  - id: routed-wrong-type
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    steps:
      - {do: {routed: 1}, rejected: routed}

  - id: step-unknown-field
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    steps:
      - {do: {turn: 2}, rejected: turn}

  - id: bad-step-is-rejected-when-reached
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    steps:
      - {do: {round: 1}, expect: {use_gems: true}}
      - {do: {routed: true}, expect: {use_gems: false}}
      - {do: {routed: maybe}, rejected: routed}

  - id: rejected-step-rolls-nothing
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    note: Without the unknown field, this step would roll for both the mage and the items.
    given: {hostile_commanders: [{paths: {fire: 4}, gems: 1, items: 4}]}
    steps:
      - {do: {turn: 2}, dice: {}, rejected: turn}

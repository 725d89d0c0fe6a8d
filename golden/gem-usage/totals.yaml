# How chassis, paths, gems and items are added up, and the cap on gems. No commander here can set
# off a trigger alone. The friendly army is too large for the chassis trigger unless a case replaces
# it.
rule: gem-usage
editions: ["5.54"]
source: {title: "Loggy's Gembait RE notes", url: "https://illwiki.com/dom5/user/loggy/gemusage"}
given:
  friendly: [{chassis: 100, count: 1000}]
  hostile_troops: []
  hostile_commanders:
    - &commander
      chassis: 10
      paths: {}
      gems: 0
      blood_slaves: 0
      items: 0
      berserk: false
      scripted_retreat: false
      returns_on_damage: false
      first_spell: none
cases:
  - id: every-chassis-counts-for-its-side
    cite: Algorithm, chassis count
    basis: documented
    given:
      friendly: [{chassis: 7, count: 300}, {chassis: 11, count: 2}]
      hostile_troops: [{chassis: 3, count: 4}, {chassis: 20, count: 5}]
      hostile_commanders: [*commander, {<<: *commander, chassis: 31}]
    steps: &opening [{do: {round: 1, routed: false}}]
    expect: {totals: {friendly_chassis: 2122, hostile_chassis: 153, paths: 0, gems: 0, items: 0}}

  - id: fire-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: air-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {air: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: water-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {water: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: earth-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {earth: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: astral-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {astral: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: death-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {death: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: nature-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {nature: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: blood-counts
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {blood: 2}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 40, paths: 2}}

  - id: holy-does-not-count
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {holy: 4}, gems: 5}]}
    steps: *opening
    expect: {use_gems: false, triggers: [], totals: {hostile_chassis: 10, paths: 0, gems: 0}}

  - id: levels-add-up
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 1, water: 2, blood: 4, holy: 3}}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 115, paths: 7}}

  - id: commanders-add-up
    cite: Algorithm, commander totals
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 1}, gems: 2, items: 1}
        - {<<: *commander, paths: {fire: 2}, gems: 3, items: 1}
    steps: *opening
    expect: {totals: {hostile_chassis: 65, paths: 3, gems: 5, items: 2}}

  # Blood slaves count half.
  - id: one-slave-is-no-gem
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, blood_slaves: 1}]}
    steps: *opening
    expect: {totals: {gems: 0}}

  - id: two-slaves-are-one-gem
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, blood_slaves: 2}]}
    steps: *opening
    expect: {totals: {gems: 1}}

  - id: seven-slaves-are-three-gems
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, blood_slaves: 7}]}
    steps: *opening
    expect: {totals: {gems: 3}}

  - id: slaves-add-to-gems
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 3, blood_slaves: 5}]}
    steps: *opening
    expect: {totals: {gems: 5}}

  - id: slaves-round-for-each-commander
    cite: Algorithm, gem count
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 1}, blood_slaves: 3}
        - {<<: *commander, paths: {fire: 1}, blood_slaves: 3}
    steps: *opening
    expect: {totals: {gems: 2}}

  # At most five gems for each path level.
  - id: gems-under-the-cap
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 9}]}
    steps: *opening
    expect: {totals: {gems: 9}}

  - id: gems-at-the-cap
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 10}]}
    steps: *opening
    expect: {totals: {gems: 10}}

  - id: gems-over-the-cap
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 11}]}
    steps: *opening
    expect: {totals: {gems: 10}}

  - id: cap-for-one-path
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 1}, gems: 40}]}
    steps: *opening
    expect: {use_gems: false, triggers: [], totals: {gems: 5}}

  - id: no-paths-no-gems
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, gems: 30, blood_slaves: 30}]}
    steps: *opening
    expect: {use_gems: false, triggers: [], totals: {gems: 0}}

  - id: slaves-halve-before-the-cap
    cite: Summary, gem cap
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 1}, blood_slaves: 8}]}
    steps: *opening
    expect: {totals: {gems: 4}}

  - id: cap-covers-slaves
    cite: Summary, gem cap
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 1}, gems: 4, blood_slaves: 4}]}
    steps: *opening
    expect: {totals: {gems: 5}}

  - id: cap-ignores-holy
    cite: Algorithm, gem count
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 1, holy: 2}, gems: 9}]}
    steps: *opening
    expect: {totals: {gems: 5}}

  - id: cap-uses-the-reduced-paths
    cite: Summary, effects of retreating and gem cap
    basis: derived
    given:
      hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 9, scripted_retreat: true}]
    steps: *opening
    expect: {totals: {paths: 1, gems: 5}}

  - id: cap-is-for-each-commander
    cite: Summary, gem cap
    basis: derived
    note: The first commander's paths do not raise the second's cap.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 1}, gems: 9}
    steps: *opening
    expect: {totals: {paths: 4, gems: 5}}

  - id: cap-is-not-on-the-total
    cite: Summary, gem cap
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 1}, gems: 5}
        - {<<: *commander, paths: {fire: 1}, gems: 5}
    steps: *opening
    expect: {totals: {gems: 10}}

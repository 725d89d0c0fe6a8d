# The three retreat classes, and what a commander of each class adds to the totals. The friendly
# army is too large for the chassis trigger unless a case replaces it.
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
  - id: class0-plain
    cite: Algorithm, retreat value
    basis: documented
    given: {hostile_commanders: [*commander]}
    steps: &opening [{do: {round: 1, routed: false}}]
    expect: {retreat: [0]}

  - id: class0-other-spell
    cite: Algorithm, retreat value
    basis: documented
    given: {hostile_commanders: [{<<: *commander, first_spell: other}]}
    steps: *opening
    expect: {retreat: [0]}

  - id: class1-scripted-retreat
    cite: Algorithm, retreat value
    basis: documented
    given: {hostile_commanders: [{<<: *commander, scripted_retreat: true}]}
    steps: *opening
    expect: {retreat: [1]}

  - id: class1-returns-on-damage
    cite: Algorithm, retreat value
    basis: documented
    given: {hostile_commanders: [{<<: *commander, returns_on_damage: true}]}
    steps: *opening
    expect: {retreat: [1]}

  - id: class1-both-ways-out
    cite: Algorithm, retreat value
    basis: derived
    given: {hostile_commanders: [{<<: *commander, scripted_retreat: true, returns_on_damage: true}]}
    steps: *opening
    expect: {retreat: [1]}

  - id: class1-retreat-after-another-spell
    cite: Algorithm, retreat value
    basis: documented
    given: {hostile_commanders: [{<<: *commander, scripted_retreat: true, first_spell: other}]}
    steps: *opening
    expect: {retreat: [1]}

  - id: class1-damage-and-returning
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    given: {hostile_commanders: [{<<: *commander, returns_on_damage: true, first_spell: returning}]}
    expect: {retreat: [1]}

  - id: class1-damage-and-vortex
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    given:
      hostile_commanders:
        - {<<: *commander, returns_on_damage: true, first_spell: vortex-of-returning}
    expect: {retreat: [1]}

  - id: class2-returning
    cite: Algorithm, retreat value
    basis: documented
    given: {hostile_commanders: [{<<: *commander, scripted_retreat: true, first_spell: returning}]}
    steps: *opening
    expect: {retreat: [2]}

  - id: class2-vortex
    cite: Algorithm, retreat value; Summary, definition of retreating
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, scripted_retreat: true, first_spell: vortex-of-returning}
    steps: *opening
    expect: {retreat: [2]}

  - id: class2-beats-class1
    cite: Algorithm, retreat value
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, scripted_retreat: true, returns_on_damage: true, first_spell: returning}
    steps: *opening
    expect: {retreat: [2]}

  - id: berserk-alone
    cite: Algorithm, retreat value
    basis: documented
    given: {hostile_commanders: [{<<: *commander, berserk: true}]}
    steps: *opening
    expect: {retreat: [0]}

  - id: berserk-beats-scripted-retreat
    cite: Summary, definition of retreating
    basis: documented
    given: {hostile_commanders: [{<<: *commander, berserk: true, scripted_retreat: true}]}
    steps: *opening
    expect: {retreat: [0]}

  - id: berserk-beats-returns-on-damage
    cite: Summary, definition of retreating
    basis: documented
    given: {hostile_commanders: [{<<: *commander, berserk: true, returns_on_damage: true}]}
    steps: *opening
    expect: {retreat: [0]}

  - id: berserk-beats-returning
    cite: Summary, definition of retreating
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, berserk: true, scripted_retreat: true, first_spell: returning}
    steps: *opening
    expect: {retreat: [0]}

  - id: classes-in-commander-order
    cite: Algorithm, retreat value
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, scripted_retreat: true}
        - {<<: *commander, scripted_retreat: true, first_spell: returning}
        - *commander
        - {<<: *commander, returns_on_damage: true}
    steps: *opening
    expect: {retreat: [1, 2, 0, 1]}

  - id: returning-without-retreat
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    editions: ["5.53", "5.54"]
    note: The summary counts this commander as retreating; the algorithm does not.
    given:
      hostile_commanders: [{<<: *commander, paths: {fire: 3}, items: 1, first_spell: returning}]
    expect: {retreat: [0], totals: {paths: 3, items: 1}}

  - id: vortex-without-retreat
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, first_spell: vortex-of-returning}]}
    expect: {retreat: [0]}

  # What each class adds.
  - id: class0-adds-everything
    cite: Algorithm, commander totals
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 2, items: 1}]}
    steps: *opening
    expect: {totals: {hostile_chassis: 55, paths: 3, gems: 2, items: 1}}

  - id: berserk-adds-everything
    cite: Algorithm, commander totals; Summary, definition of retreating
    basis: derived
    given:
      hostile_commanders:
        - <<: *commander
          paths: {fire: 3}
          gems: 2
          items: 1
          berserk: true
          scripted_retreat: true
          first_spell: returning
    steps: *opening
    expect: {totals: {hostile_chassis: 55, paths: 3, gems: 2, items: 1}}

  - id: class1-loses-two-paths-and-its-items
    cite: Algorithm, commander totals
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 5}, gems: 2, items: 3, scripted_retreat: true}
    steps: *opening
    expect: {totals: {hostile_chassis: 55, paths: 3, gems: 2, items: 0}}

  - id: class1-on-damage-loses-the-same
    cite: Algorithm, commander totals
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 5}, gems: 2, items: 3, returns_on_damage: true}
    steps: *opening
    expect: {totals: {hostile_chassis: 55, paths: 3, gems: 2, items: 0}}

  - id: class1-loses-two-from-the-sum
    cite: Algorithm, commander totals
    basis: derived
    note: Not two from each path.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 2, air: 2, death: 1}, scripted_retreat: true}
    steps: *opening
    expect: {totals: {paths: 3}}

  - id: class1-three-paths-leave-one
    cite: Algorithm, commander totals
    basis: documented
    given:
      hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 1, scripted_retreat: true}]
    steps: *opening
    expect: {totals: {hostile_chassis: 25, paths: 1, gems: 1}}

  - id: class1-two-paths-leave-none
    cite: Algorithm, commander totals
    basis: documented
    given:
      hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 1, scripted_retreat: true}]
    steps: *opening
    expect: {totals: {hostile_chassis: 10, paths: 0, gems: 0}}

  - id: class1-paths-stop-at-zero
    cite: Algorithm, commander totals
    basis: documented
    note: The two retreating commanders take nothing from the first.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 1}, gems: 1, scripted_retreat: true}
        - {<<: *commander, scripted_retreat: true}
    steps: *opening
    expect: {totals: {hostile_chassis: 75, paths: 3, gems: 0}}

  - id: class2-keeps-its-own-chassis
    cite: Algorithm, commander totals
    basis: derived
    given:
      hostile_commanders:
        - <<: *commander
          paths: {fire: 2}
          gems: 9
          items: 6
          scripted_retreat: true
          first_spell: returning
    steps: *opening
    expect:
      use_gems: false
      triggers: []
      totals: {hostile_chassis: 10, paths: 0, gems: 0, items: 0}

  - id: class2-does-not-hide-the-next
    cite: Algorithm, commander totals
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, scripted_retreat: true, first_spell: returning}
        - {<<: *commander, paths: {fire: 3}, gems: 2, items: 1}
    steps: *opening
    expect: {totals: {hostile_chassis: 65, paths: 3, gems: 2, items: 1}}

  - id: class2-adds-nothing
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    note: The algorithm skips this commander. The summary has no class 2, and would count ten paths.
    given:
      hostile_commanders:
        - <<: *commander
          paths: {fire: 12}
          gems: 20
          blood_slaves: 8
          items: 6
          scripted_retreat: true
          first_spell: returning
    dice: {}
    expect:
      use_gems: false
      triggers: []
      totals: {hostile_chassis: 10, paths: 0, gems: 0, items: 0}

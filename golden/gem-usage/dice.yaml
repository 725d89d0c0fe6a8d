# The two triggers that one commander can set off by a roll, with their exact odds. The friendly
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
  # A mage needs four paths and a gem. It triggers when a roll of 1 to 3, plus 4, is at most its
  # paths plus its gems.
  - id: mage-three-paths
    cite: Algorithm, roll of 1 to 3
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 9}]}
    steps: &opening [{do: {round: 1, routed: false}}]
    expect: {use_gems: false, triggers: []}

  - id: mage-without-gems
    cite: Algorithm, roll of 1 to 3
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 9}}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: mage-one-in-three
    cite: Algorithm, roll of 1 to 3
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 1/3}
      - {expect: {use_gems: false, triggers: []}, chance: 2/3}

  - id: mage-two-in-three
    cite: Algorithm, roll of 1 to 3
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 2}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 2/3}
      - {expect: {use_gems: false, triggers: []}, chance: 1/3}

  - id: mage-two-in-three-by-paths
    cite: Algorithm, roll of 1 to 3
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 5}, gems: 1}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 2/3}
      - {expect: {use_gems: false, triggers: []}, chance: 1/3}

  - id: mage-certain
    cite: Algorithm, roll of 1 to 3
    basis: documented
    note: Three in three. The summary's 99% comes from rounding a third to 33%.
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 3}]}
    steps: *opening
    expect: {use_gems: true, triggers: [mage]}

  - id: mage-certain-by-paths
    cite: Algorithm, roll of 1 to 3
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 7}, gems: 1}]}
    steps: *opening
    expect: {use_gems: true, triggers: [mage]}

  - id: mage-mixed-paths
    cite: Algorithm, roll of 1 to 3
    basis: derived
    given: {hostile_commanders: [{<<: *commander, paths: {air: 2, earth: 1, nature: 1}, gems: 1}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 1/3}
      - {expect: {use_gems: false, triggers: []}, chance: 2/3}

  - id: mage-holy-is-no-fourth-path
    cite: Algorithm, roll of 1 to 3
    basis: derived
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3, holy: 3}, gems: 4}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: mage-with-one-slave
    cite: Algorithm, roll of 1 to 3
    basis: derived
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 6}, blood_slaves: 1}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: mage-with-two-slaves
    cite: Algorithm, roll of 1 to 3
    basis: derived
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, blood_slaves: 2}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 1/3}
      - {expect: {use_gems: false, triggers: []}, chance: 2/3}

  - id: mage-retreating-with-five-paths
    cite: Algorithm, roll of 1 to 3
    basis: derived
    given:
      hostile_commanders: [{<<: *commander, paths: {fire: 5}, gems: 4, scripted_retreat: true}]
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: mage-retreating-with-six-paths
    cite: Algorithm, roll of 1 to 3
    basis: derived
    given:
      hostile_commanders: [{<<: *commander, paths: {fire: 6}, gems: 1, scripted_retreat: true}]
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 1/3}
      - {expect: {use_gems: false, triggers: []}, chance: 2/3}

  - id: mage-paths-are-not-pooled
    cite: Summary, single mage
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 2}, gems: 2}
        - {<<: *commander, paths: {fire: 2}, gems: 2}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: mage-gems-are-not-pooled
    cite: Summary, single mage
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 3}
        - {<<: *commander, paths: {fire: 4}}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: mage-odds-ignore-the-others
    cite: Summary, single mage
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 3}
        - {<<: *commander, paths: {fire: 4}, gems: 1}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 1/3}
      - {expect: {use_gems: false, triggers: []}, chance: 2/3}

  - id: two-mages
    cite: Algorithm, roll of 1 to 3
    basis: derived
    note: Both fail with 2/3 x 2/3.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 4}, gems: 1}
        - {<<: *commander, paths: {fire: 4}, gems: 1}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true}, chance: 5/9}
      - {expect: {use_gems: false}, chance: 4/9}

  - id: two-unequal-mages
    cite: Algorithm, roll of 1 to 3
    basis: derived
    note: Both fail with 1/3 x 2/3.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 4}, gems: 2}
        - {<<: *commander, paths: {fire: 4}, gems: 1}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true}, chance: 7/9}
      - {expect: {use_gems: false}, chance: 2/9}

  # A commander of class 0 triggers when a roll of 1 to 2, plus 3, is at most its items.
  - id: three-items
    cite: Algorithm, roll of 1 to 2
    basis: documented
    given: {hostile_commanders: [{<<: *commander, items: 3}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: four-items
    cite: Algorithm, roll of 1 to 2
    basis: documented
    given: {hostile_commanders: [{<<: *commander, items: 4}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [items]}, chance: 1/2}
      - {expect: {use_gems: false, triggers: []}, chance: 1/2}

  - id: five-items
    cite: Algorithm, roll of 1 to 2
    basis: documented
    given: {hostile_commanders: [{<<: *commander, items: 5}]}
    steps: *opening
    expect: {use_gems: true, triggers: [items]}

  - id: items-are-not-pooled
    cite: Summary, single commander
    basis: derived
    given: {hostile_commanders: [{<<: *commander, items: 3}, {<<: *commander, items: 2}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: item-odds-ignore-the-others
    cite: Summary, single commander
    basis: derived
    given: {hostile_commanders: [{<<: *commander, items: 1}, {<<: *commander, items: 4}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [items]}, chance: 1/2}
      - {expect: {use_gems: false, triggers: []}, chance: 1/2}

  - id: items-of-a-retreating-commander
    cite: Algorithm, roll of 1 to 2
    basis: documented
    given: {hostile_commanders: [{<<: *commander, items: 6, scripted_retreat: true}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: items-of-a-berserker
    cite: Algorithm, roll of 1 to 2
    basis: derived
    given: {hostile_commanders: [{<<: *commander, items: 4, berserk: true, scripted_retreat: true}]}
    steps: *opening
    outcomes:
      - {expect: {use_gems: true, triggers: [items]}, chance: 1/2}
      - {expect: {use_gems: false, triggers: []}, chance: 1/2}

  - id: two-item-carriers
    cite: Algorithm, roll of 1 to 2
    basis: derived
    note: Eight items trigger by their sum in any case, so this looks at the one trigger.
    given: {hostile_commanders: [{<<: *commander, items: 4}, {<<: *commander, items: 4}]}
    steps: *opening
    outcomes:
      - {expect: {triggers: {$contains: items}}, chance: 3/4}
      - {expect: {triggers: {$not: {$contains: items}}}, chance: 1/4}

  # The labels, and when a roll is made.
  - id: mage-low-roll-triggers
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1}]}
    dice: {mage: [1]}
    expect: {use_gems: true, triggers: [mage]}

  - id: mage-middle-roll-fails
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1}]}
    dice: {mage: [2]}
    expect: {use_gems: false, triggers: []}

  - id: mage-high-roll-fails
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 2}]}
    dice: {mage: [3]}
    expect: {use_gems: false, triggers: []}

  - id: mage-rolls-when-certain
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 3}]}
    dice: {mage: [3]}
    expect: {use_gems: true, triggers: [mage]}

  - id: no-mage-roll-for-three-paths
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 1}]}
    dice: {}
    expect: {use_gems: false, triggers: []}

  - id: no-mage-roll-without-gems
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}}]}
    dice: {}
    expect: {use_gems: false, triggers: []}

  - id: mages-roll-in-order
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    note: In the other order both rolls would fail.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 4}, gems: 2}
        - {<<: *commander, paths: {fire: 4}, gems: 1}
    dice: {mage: [2, 3]}
    expect: {use_gems: true, triggers: [mage]}

  - id: items-low-roll-triggers
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, items: 4}]}
    dice: {items: [1]}
    expect: {use_gems: true, triggers: [items]}

  - id: items-high-roll-fails
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, items: 4}]}
    dice: {items: [2]}
    expect: {use_gems: false, triggers: []}

  - id: items-roll-when-certain
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, items: 5}]}
    dice: {items: [2]}
    expect: {use_gems: true, triggers: [items]}

  - id: no-item-roll-for-three
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, items: 3}]}
    dice: {}
    expect: {use_gems: false, triggers: []}

  - id: no-item-roll-when-retreating
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, items: 5, returns_on_damage: true}]}
    dice: {}
    expect: {use_gems: false, triggers: []}

  - id: trigger-stops-no-later-roll
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    editions: ["5.53", "5.54"]
    note: The later rolls are made, and their failure undoes nothing.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 4}, gems: 1, items: 4}
        - {<<: *commander, paths: {fire: 4}, gems: 1, items: 4}
    dice: {mage: [1, 3], items: [1, 2]}
    expect: {use_gems: true, triggers: [mage, items, sum], totals: {paths: 8, gems: 2, items: 8}}

  - id: trigger-is-listed-once
    cite: docs/rules/gem-usage.md, Outcome
    basis: assumed
    editions: ["5.53", "5.54"]
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 4}, gems: 1}
        - {<<: *commander, paths: {fire: 4}, gems: 1}
    dice: {mage: [1, 1]}
    expect: {use_gems: true, triggers: [mage]}

  - id: mage-and-items-are-independent
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1, items: 4}]}
    outcomes:
      - {expect: {triggers: [mage, items, sum]}, chance: 1/6}
      - {expect: {triggers: [mage, sum]}, chance: 1/6}
      - {expect: {triggers: [items, sum]}, chance: 1/3}
      - {expect: {triggers: [sum]}, chance: 1/3}

# The three triggers on the totals, each from both sides and with the others kept quiet. The
# friendly army is too large for the chassis trigger unless a case replaces it.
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
  # Ten paths and any gem.
  - id: nine-paths-and-a-gem
    cite: Algorithm, test of 10 paths
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 1}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
    steps: &opening [{do: {round: 1, routed: false}}]
    expect: {use_gems: false, triggers: []}

  - id: ten-paths-and-a-gem
    cite: Algorithm, test of 10 paths
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 1}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 1}}
    steps: *opening
    expect: {use_gems: true, triggers: [paths]}

  - id: eleven-paths-and-two-gems
    cite: Algorithm, test of 10 paths
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 2}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 2}}
    steps: *opening
    expect: {use_gems: true, triggers: [paths]}

  - id: ten-paths-and-no-gem
    cite: Algorithm, test of 10 paths
    basis: documented
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 1}}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: ten-paths-and-a-gem-elsewhere
    cite: Algorithm, test of 10 paths
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 9}}
        - {<<: *commander, paths: {fire: 1}, gems: 1}
    steps: *opening
    expect: {use_gems: true, triggers: [paths]}

  - id: ten-paths-and-an-unusable-gem
    cite: Algorithm, test of 10 paths
    basis: derived
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 10}}, {<<: *commander, gems: 1}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: ten-paths-less-a-retreat
    cite: Algorithm, test of 10 paths
    basis: derived
    note: Eleven levels count as nine.
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 1}
        - {<<: *commander, paths: {fire: 8}, scripted_retreat: true}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  # Gems + 3 x items + paths, against 16.
  - id: sum-15-by-gems
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 12}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: sum-16-by-gems
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 13}]}
    steps: *opening
    expect: {use_gems: true, triggers: [sum]}

  - id: sum-17-by-gems
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 14}]}
    steps: *opening
    expect: {use_gems: true, triggers: [sum]}

  - id: sum-15-by-paths
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 15}}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: sum-16-by-paths
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 16}}]}
    steps: *opening
    expect: {use_gems: true, triggers: [sum]}

  - id: sum-15-by-items
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, items: 2}, {<<: *commander, items: 3}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: sum-18-by-items
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, items: 3}, {<<: *commander, items: 3}]}
    steps: *opening
    expect: {use_gems: true, triggers: [sum]}

  - id: sum-15-mixed
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 4, items: 3}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: sum-16-mixed
    cite: Algorithm, test of 16
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 5, items: 3}]}
    steps: *opening
    expect: {use_gems: true, triggers: [sum]}

  - id: sum-uses-capped-gems
    cite: Algorithm, test of 16
    basis: derived
    note: 10 + 3 + 2.
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 2}, gems: 50, items: 1}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: sum-leaves-out-retreating-items
    cite: Algorithm, test of 16
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 12}
        - {<<: *commander, items: 1, scripted_retreat: true}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  # (hostile + 2) x 5 against the friendly chassis. The source has the tie both ways.
  - id: chassis-just-over
    cite: Algorithm, chassis test
    basis: documented
    given:
      friendly: [{chassis: 99, count: 1}]
      hostile_troops: [{chassis: 18, count: 1}]
      hostile_commanders: []
    steps: *opening
    expect: {use_gems: true, triggers: [chassis]}

  - id: chassis-just-under
    cite: Algorithm, chassis test
    basis: documented
    given:
      friendly: [{chassis: 101, count: 1}]
      hostile_troops: [{chassis: 18, count: 1}]
      hostile_commanders: []
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: chassis-tie
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    editions: ["5.53", "5.54"]
    given:
      friendly: [{chassis: 100, count: 1}]
      hostile_troops: [{chassis: 18, count: 1}]
      hostile_commanders: []
    expect: {use_gems: true, triggers: [chassis]}

  - id: chassis-large-just-over
    cite: Algorithm, chassis test
    basis: documented
    given:
      friendly: [{chassis: 5009, count: 1}]
      hostile_troops: [{chassis: 1000, count: 1}]
      hostile_commanders: []
    steps: *opening
    expect: {use_gems: true, triggers: [chassis]}

  - id: chassis-large-just-under
    cite: Algorithm, chassis test
    basis: documented
    given:
      friendly: [{chassis: 5011, count: 1}]
      hostile_troops: [{chassis: 1000, count: 1}]
      hostile_commanders: []
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: chassis-with-paths-just-over
    cite: Algorithm, chassis test
    basis: derived
    note: >-
      (10 + 2 x 15 + 2) x 5 is 210.
    given:
      friendly: [{chassis: 209, count: 1}]
      hostile_commanders: [{<<: *commander, paths: {fire: 2}}]
    steps: *opening
    expect: {use_gems: true, triggers: [chassis]}

  - id: chassis-with-paths-just-under
    cite: Algorithm, chassis test
    basis: derived
    given:
      friendly: [{chassis: 211, count: 1}]
      hostile_commanders: [{<<: *commander, paths: {fire: 2}}]
    steps: *opening
    expect: {use_gems: false, triggers: []}

  - id: chassis-of-a-fleeing-commander
    cite: Algorithm, chassis test
    basis: derived
    given:
      friendly: [{chassis: 59, count: 1}]
      hostile_commanders: [{<<: *commander, scripted_retreat: true, first_spell: returning}]
    steps: *opening
    expect: {use_gems: true, triggers: [chassis]}

  - id: nothing-triggers
    cite: Algorithm, last line
    basis: documented
    steps: *opening
    expect: {use_gems: false, triggers: []}

  # Several triggers at once.
  - id: every-trigger-in-order
    cite: docs/rules/gem-usage.md, Outcome
    basis: assumed
    editions: ["5.53", "5.54"]
    note: The items roll comes first here, but the order of the list is fixed.
    given:
      friendly: [{chassis: 1, count: 1}]
      hostile_commanders: [{<<: *commander, items: 5}, {<<: *commander, paths: {fire: 10}, gems: 1}]
    expect: {use_gems: true, triggers: [mage, items, paths, sum, chassis]}

  - id: three-triggers-on-the-totals
    cite: docs/rules/gem-usage.md, Outcome
    basis: assumed
    editions: ["5.53", "5.54"]
    given:
      friendly: [{chassis: 1, count: 1}]
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 6}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 1}}
    dice: {}
    expect: {use_gems: true, triggers: [paths, sum, chassis]}

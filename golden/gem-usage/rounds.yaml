# Round 8 and the rout, which both override the triggers. The friendly army is too large for the
# chassis trigger unless a case replaces it.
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
  - id: round-7
    cite: Paragraph on round 8 and the rout
    basis: documented
    steps:
      - {do: {round: 7, routed: false}, expect: {use_gems: false}}

  - id: round-8
    cite: Paragraph on round 8 and the rout
    basis: documented
    steps:
      - {do: {round: 8, routed: false}, expect: {use_gems: true}}

  - id: round-9
    cite: Paragraph on round 8 and the rout
    basis: documented
    steps:
      - {do: {round: 9, routed: false}, expect: {use_gems: true}}

  - id: battle-reaches-round-8
    cite: Paragraph on round 8 and the rout
    basis: documented
    steps:
      - {do: {round: 1, routed: false}, expect: {use_gems: false}}
      - {do: {round: 7, routed: false}, expect: {use_gems: false}}
      - {do: {round: 8, routed: false}, expect: {use_gems: true}}
      - {do: {round: 20, routed: false}, expect: {use_gems: true}}

  - id: trigger-lasts
    cite: Paragraph on round 8 and the rout
    basis: derived
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 13}]}
    steps:
      - {do: {round: 1, routed: false}, expect: {use_gems: true}}
      - {do: {round: 2, routed: false}, expect: {use_gems: true}}
      - {do: {round: 7, routed: false}, expect: {use_gems: true}}
      - {do: {round: 8, routed: false}, expect: {use_gems: true}}

  - id: rout-ends-a-trigger
    cite: Paragraph on round 8 and the rout
    basis: documented
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 13}]}
    steps:
      - {do: {round: 1, routed: false}, expect: {use_gems: true}}
      - {do: {round: 2, routed: true}, expect: {use_gems: false}}

  - id: rout-ends-late-spending
    cite: Paragraph on round 8 and the rout
    basis: documented
    steps:
      - {do: {round: 8, routed: false}, expect: {use_gems: true}}
      - {do: {round: 9, routed: true}, expect: {use_gems: false}}

  - id: rout-outlasts-round-8
    cite: Paragraph on round 8 and the rout
    basis: derived
    steps:
      - {do: {round: 5, routed: true}, expect: {use_gems: false}}
      - {do: {round: 8, routed: true}, expect: {use_gems: false}}

  - id: triggers-are-decided-once
    cite: Algorithm, first line
    basis: derived
    note: The count is of units that are about to fight, so later rounds do not roll again.
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1}]}
    steps:
      - {do: {round: 1, routed: false}}
      - {do: {round: 2, routed: false}}
      - {do: {round: 7, routed: false}}
    outcomes:
      - {steps: [{use_gems: true}, {use_gems: true}, {use_gems: true}], chance: 1/3}
      - {steps: [{use_gems: false}, {use_gems: false}, {use_gems: false}], chance: 2/3}

  # What carries over between steps.
  - id: round-8-is-no-trigger
    cite: docs/rules/gem-usage.md, Outcome
    basis: assumed
    editions: ["5.53", "5.54"]
    steps:
      - {do: {round: 7}, expect: {use_gems: false, triggers: []}}
      - {do: {round: 8}, expect: {use_gems: true, triggers: []}}

  - id: rout-keeps-the-triggers
    cite: docs/rules/gem-usage.md, Outcome
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1}]}
    steps:
      - {do: {routed: true}, dice: {mage: [1]}, expect: {use_gems: false, triggers: [mage]}}

  - id: late-start-still-rolls
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1}]}
    steps:
      - {do: {round: 8}, dice: {mage: [2]}, expect: {use_gems: true, triggers: []}}

  - id: later-steps-repeat-the-first
    cite: docs/rules/gem-usage.md, Behaviour
    basis: assumed
    editions: ["5.53", "5.54"]
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 6}, gems: 1, scripted_retreat: true}
        - {<<: *commander, items: 1}
    steps:
      - {do: {}, dice: {mage: [1]}, expect: {use_gems: true, triggers: [mage]}}
      - do: {round: 2}
        dice: {}
        expect:
          use_gems: true
          triggers: [mage]
          retreat: [1, 0]
          totals: {friendly_chassis: 100000, hostile_chassis: 80, paths: 4, gems: 1, items: 1}

  - id: rout-is-final
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    editions: ["5.53", "5.54"]
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 3}, gems: 13}]}
    steps:
      - {do: {routed: false}, expect: {use_gems: true}}
      - {do: {routed: true}, expect: {use_gems: false}}
      - {do: {round: 2}, expect: {use_gems: false}}
      - {do: {round: 8, routed: false}, expect: {use_gems: false}}

  - id: round-keeps-its-last-value
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    editions: ["5.53", "5.54"]
    steps:
      - {do: {round: 7}, expect: {use_gems: false}}
      - {do: {}, expect: {use_gems: false}}
      - {do: {round: 8}, expect: {use_gems: true}}
      - {do: {}, expect: {use_gems: true}}
      - {do: {round: 8}, expect: {use_gems: true}}

  - id: round-cannot-go-back
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    editions: ["5.53", "5.54"]
    steps:
      - {do: {round: 8}, expect: {use_gems: true}}
      - {do: {round: 7}, rejected: round}

  - id: round-cannot-go-back-after-a-rout
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    editions: ["5.53", "5.54"]
    steps:
      - {do: {round: 3, routed: true}, expect: {use_gems: false}}
      - {do: {}, expect: {use_gems: false}}
      - {do: {round: 2}, rejected: round}

# The value of each field that is left out. The source gives none of them.
rule: gem-usage
editions: ["5.53", "5.54"]
source: {title: "Loggy's Gembait RE notes", url: "https://illwiki.com/dom5/user/loggy/gemusage"}
cases:
  - id: default-everything
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    note: With no units at all, (0 + 2) x 5 is at least 0.
    dice: {}
    expect:
      use_gems: true
      triggers: [chassis]
      retreat: []
      totals: {friendly_chassis: 0, hostile_chassis: 0, paths: 0, gems: 0, items: 0}

  - id: default-chassis
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{count: 3}], hostile_troops: [{count: 2}]}
    expect: {totals: {friendly_chassis: 15, hostile_chassis: 10}}

  - id: default-count
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {friendly: [{chassis: 7}], hostile_troops: [{chassis: 9}]}
    expect: {totals: {friendly_chassis: 7, hostile_chassis: 9}}

  - id: default-commander
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{}]}
    expect: {retreat: [0], totals: {hostile_chassis: 5, paths: 0, gems: 0, items: 0}}

  - id: default-gems
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{paths: {fire: 1}}]}
    expect: {totals: {paths: 1, gems: 0}}

  - id: default-berserk-and-first-spell
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{scripted_retreat: true}]}
    expect: {retreat: [1]}

  - id: default-scripted-retreat
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    given: {hostile_commanders: [{returns_on_damage: true, first_spell: returning}]}
    expect: {retreat: [1]}

  - id: default-round
    cite: docs/rules/gem-usage.md, Inputs
    basis: assumed
    note: The battle opens in round 1, so a step may still name it.
    given: {friendly: [{chassis: 100}]}
    steps:
      - {do: {}, expect: {use_gems: false, triggers: []}}
      - {do: {round: 1}, expect: {use_gems: false, triggers: []}}

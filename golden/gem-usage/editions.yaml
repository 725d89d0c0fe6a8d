# The scout exploit that 5.54 closed, and the rest of 5.53. The source gives one fact about 5.53, so
# all else about it is assumed. The friendly army is too large for the chassis trigger unless a case
# replaces it.
rule: gem-usage
editions: ["5.53"]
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
  - id: scout-exploit
    cite: Paragraph on 5.53 and earlier
    basis: documented
    note: Sixteen gems on retreating scouts with no magic.
    given:
      hostile_commanders:
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
    steps: &opening [{do: {round: 1, routed: false}}]
    expect: {use_gems: true}

  - id: scout-exploit-one-scout
    cite: Paragraph on 5.53 and earlier
    basis: documented
    given: {hostile_commanders: [{<<: *commander, gems: 16, scripted_retreat: true}]}
    steps: *opening
    expect: {use_gems: true}

  - id: scout-exploit-without-retreat
    cite: Paragraph on 5.53 and earlier
    basis: documented
    given: {hostile_commanders: [{<<: *commander, gems: 8}, {<<: *commander, gems: 8}]}
    steps: *opening
    expect: {use_gems: true}

  - id: scout-exploit-one-gem-short
    cite: Paragraph on 5.53 and earlier
    basis: derived
    given:
      hostile_commanders:
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 3, scripted_retreat: true}
    steps: *opening
    expect: {use_gems: false}

  - id: scout-exploit-is-closed
    cite: Paragraph on 5.53 and earlier; Algorithm, gem count
    basis: documented
    editions: ["5.54"]
    given:
      hostile_commanders:
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
    steps: *opening
    expect: {use_gems: false, triggers: [], totals: {gems: 0}}

  - id: scout-exploit-is-closed-without-retreat
    cite: Paragraph on 5.53 and earlier; Algorithm, gem count
    basis: derived
    editions: ["5.54"]
    given: {hostile_commanders: [{<<: *commander, gems: 8}, {<<: *commander, gems: 8}]}
    steps: *opening
    expect: {use_gems: false, triggers: []}

  # How 5.53 is taken to count gems.
  - id: old-exploit-is-the-sum-trigger
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    given:
      hostile_commanders:
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
        - {<<: *commander, gems: 4, scripted_retreat: true}
    dice: {}
    expect: {use_gems: true, triggers: [sum], totals: {paths: 0, gems: 16}}

  - id: old-gems-join-the-sum
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    given:
      hostile_commanders: [{<<: *commander, gems: 12}, {<<: *commander, paths: {fire: 1}, items: 1}]
    expect: {use_gems: true, triggers: [sum]}

  - id: old-sum-15
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given:
      hostile_commanders: [{<<: *commander, gems: 11}, {<<: *commander, paths: {fire: 1}, items: 1}]
    expect: {use_gems: false, triggers: []}

  - id: old-gems-are-uncapped
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 1}, gems: 9}]}
    expect: {totals: {paths: 1, gems: 9}}

  - id: old-slaves-count-half
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    given:
      hostile_commanders:
        - {<<: *commander, gems: 2, blood_slaves: 7}
        - {<<: *commander, blood_slaves: 3, scripted_retreat: true}
    expect: {totals: {gems: 6}}

  - id: old-class2-gems-count
    cite: docs/rules/gem-usage.md, Assumed readings
    basis: assumed
    given:
      hostile_commanders:
        - <<: *commander
          paths: {fire: 12}
          gems: 14
          blood_slaves: 5
          items: 6
          scripted_retreat: true
          first_spell: returning
    dice: {}
    expect:
      use_gems: true
      triggers: [sum]
      retreat: [2]
      totals: {hostile_chassis: 10, paths: 0, gems: 16, items: 0}

  - id: old-scout-gem-arms-ten-paths
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 10}}, {<<: *commander, gems: 1}]}
    dice: {}
    expect: {use_gems: true, triggers: [paths]}

  - id: old-scout-gems-do-not-arm-a-mage
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given: {hostile_commanders: [{<<: *commander, gems: 5}, {<<: *commander, paths: {fire: 4}}]}
    dice: {}
    expect: {use_gems: false, triggers: []}

  # All else is taken from 5.54.
  - id: old-classes
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given:
      hostile_commanders:
        - *commander
        - {<<: *commander, scripted_retreat: true}
        - {<<: *commander, returns_on_damage: true}
        - {<<: *commander, scripted_retreat: true, first_spell: other}
        - {<<: *commander, scripted_retreat: true, first_spell: returning}
        - {<<: *commander, scripted_retreat: true, first_spell: vortex-of-returning}
        - <<: *commander
          berserk: true
          scripted_retreat: true
          returns_on_damage: true
          first_spell: returning
    expect: {retreat: [0, 1, 1, 1, 2, 2, 0]}

  - id: old-totals
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given:
      hostile_commanders:
        - {<<: *commander, paths: {air: 1, blood: 2, holy: 3}, items: 2}
        - {<<: *commander, paths: {fire: 3}, items: 3, scripted_retreat: true}
        - {<<: *commander, paths: {fire: 1}, returns_on_damage: true}
    expect: {totals: {friendly_chassis: 100000, hostile_chassis: 90, paths: 4, gems: 0, items: 2}}

  - id: old-mage-one-in-three
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, gems: 1}]}
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 1/3}
      - {expect: {use_gems: false, triggers: []}, chance: 2/3}

  - id: old-mage-two-in-three
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given: {hostile_commanders: [{<<: *commander, paths: {fire: 4}, blood_slaves: 5}]}
    outcomes:
      - {expect: {use_gems: true, triggers: [mage]}, chance: 2/3}
      - {expect: {use_gems: false, triggers: []}, chance: 1/3}

  - id: old-four-items
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given: {hostile_commanders: [{<<: *commander, items: 4}]}
    outcomes:
      - {expect: {use_gems: true, triggers: [items]}, chance: 1/2}
      - {expect: {use_gems: false, triggers: []}, chance: 1/2}

  - id: old-nine-paths-and-a-gem
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}, gems: 1}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
    expect: {use_gems: false, triggers: []}

  - id: old-ten-paths-and-no-gem
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given:
      hostile_commanders:
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 3}}
        - {<<: *commander, paths: {fire: 1}}
    expect: {use_gems: false, triggers: []}

  - id: old-chassis-just-under
    cite: docs/rules/gem-usage.md, Edition 5.53
    basis: assumed
    given:
      friendly: [{chassis: 101, count: 1}]
      hostile_troops: [{chassis: 18, count: 1}]
      hostile_commanders: []
    expect: {use_gems: false, triggers: []}

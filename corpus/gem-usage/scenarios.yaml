# Both editions take this input. They part wherever a commander holds gems that it cannot use,
# most plainly in scout-bait. Only the last entry holds input that is rejected.
rule: gem-usage
editions: ["5.54"]
source: {title: "Loggy's Gembait RE notes", url: "https://illwiki.com/dom5/user/loggy/gemusage"}

always:
  - id: ten-paths-and-a-gem-trigger
    cite: Algorithm, test of 10 paths
    holds: ("paths" in triggers) = (totals.paths >= 10 and totals.gems > 0)
  - id: a-sum-of-16-triggers
    cite: Algorithm, test of 16
    holds: ("sum" in triggers) = (totals.gems + 3 * totals.items + totals.paths >= 16)
  - id: a-large-enemy-triggers
    cite: Algorithm, chassis test
    when: (totals.hostile_chassis + 2) * 5 != totals.friendly_chassis
    holds: ("chassis" in triggers) = ((totals.hostile_chassis + 2) * 5 > totals.friendly_chassis)
  - id: gems-count-up-to-five-a-path
    basis: derived
    cite: Summary, gem cap
    holds: totals.gems >= 0 and totals.gems <= 5 * totals.paths
  - id: each-path-adds-15-chassis
    basis: derived
    cite: Algorithm, commander totals
    holds: totals.hostile_chassis >= 15 * totals.paths
  - id: the-enemy-is-sized-up-once
    basis: assumed
    cite: docs/rules/gem-usage.md, Behaviour
    holds: totals = before.totals and triggers = before.triggers
  - id: no-gems-after-the-rout
    cite: Paragraph on round 8 and the rout
    when: do.routed is not absent and do.routed
    holds: not use_gems

sometimes:
  - id: a-mage-roll-triggers
    cite: Algorithm, roll of 1 to 3
    holds: triggers = ["mage"]
  - id: an-item-roll-triggers
    cite: Algorithm, roll of 1 to 2
    holds: triggers = ["items"]

scenarios:
  # Mixed raiding parties against armies of all sizes, early in the battle and around round 8.
  - id: raids
    count: 1200
    given:
      friendly: {$list: {min: 1, max: 3, of: {chassis: {$int: [5, 40]}, count: {$int: [1, 80]}}}}
      hostile_troops:
        $list: {min: 0, max: 2, of: {chassis: {$int: [3, 15]}, count: {$int: [0, 15]}}}
      hostile_commanders:
        $list:
          min: 0
          max: 3
          of:
            chassis: {$int: [5, 40]}
            paths:
              $one-of:
                - {}
                - {holy: &level {$int: [0, 3]}}
                - {fire: *level, air: *level}
                - {water: *level, earth: *level}
                - {astral: *level, death: *level, holy: *level}
                - {nature: *level, blood: *level}
            gems: {$one-of: [0, {$int: [0, 10]}]}
            blood_slaves: {$one-of: [0, 0, {$int: [0, 9]}]}
            items: {$one-of: [0, {$int: [0, 5]}]}
            berserk: {$bool: 0.1}
            scripted_retreat: {$bool: 0.35}
            returns_on_damage: {$bool: 0.15}
            first_spell: {$one-of: [none, returning, vortex-of-returning, other]}
    steps: [{round: 1}, {round: {$int: [6, 9]}}]
    always:
      - id: a-trigger-or-round-8-spends-gems
        cite: Paragraph on round 8 and the rout
        holds: use_gems = (triggers is not empty or do.round >= 8)

  # The exploit: retreating scouts with no magic, carrying about 16 gems between them. From 16
  # upward use_gems is true in 5.53 and false in 5.54.
  - id: scout-bait
    count: 400
    given:
      friendly: &large-army [{chassis: 20, count: 500}]
      hostile_commanders:
        $list:
          min: 2
          max: 5
          of: {gems: {$int: [2, 6]}, blood_slaves: {$int: [0, 3]}, scripted_retreat: true}
    always:
      - id: scouts-cannot-bait
        basis: derived
        cite: Paragraph on 5.53 and earlier; Algorithm, gem count
        holds: not use_gems
      - id: sixteen-gems-on-scouts-bait
        editions: ["5.53"]
        cite: Paragraph on 5.53 and earlier
        when: sum(given.hostile_commanders[].gems) >= 16
        holds: use_gems

  # Every combination of the four fields that decide the retreat class.
  - id: retreat-classes
    count: 8
    given:
      friendly: *large-army
      hostile_commanders:
        - paths: {astral: {$int: [0, 7]}}
          gems: {$int: [0, 12]}
          items: {$int: [0, 5]}
          berserk: {$each: [false, true]}
          scripted_retreat: {$each: [false, true]}
          returns_on_damage: {$each: [false, true]}
          first_spell: {$each: [none, returning, vortex-of-returning, other]}
    always:
      - id: a-berserker-never-retreats
        cite: Summary, definition of retreating
        when: given.hostile_commanders[0].berserk
        holds: retreat = [0]
      - id: a-script-or-a-return-is-a-retreat
        cite: Summary, definition of retreating
        when: >-
          not given.hostile_commanders[0].berserk and (given.hostile_commanders[0].scripted_retreat
          or given.hostile_commanders[0].returns_on_damage)
        holds: retreat[0] > 0 and totals.items = 0
      - id: a-retreat-costs-two-paths
        cite: Algorithm, commander totals
        when: retreat[0] < 2
        holds: totals.paths = max(0, given.hostile_commanders[0].paths.astral - 2 * retreat[0])

  # One or two mages near four paths and one gem, where the roll decides.
  - id: mage-rolls
    count: 400
    given:
      friendly: *large-army
      hostile_commanders:
        $list: {min: 1, max: 2, of: {paths: {death: {$int: [3, 6]}}, gems: {$int: [0, 3]}}}
    always:
      - id: a-mage-roll-lies-between-5-and-7
        basis: derived
        cite: Algorithm, roll of 1 to 3
        when: length(retreat) = 1 and totals.paths + totals.gems not in [5, 6]
        holds: >-
          ("mage" in triggers)
          = (totals.paths >= 4 and totals.gems > 0 and totals.paths + totals.gems >= 7)

  # Three, four and five items: never, half of the time, and always.
  - id: item-rolls
    count: 200
    given:
      friendly: *large-army
      hostile_commanders: [{items: {$int: [2, 6]}, returns_on_damage: {$bool: 0.2}}]
    always:
      - id: three-items-never-and-five-always
        cite: Summary, single commander
        when: totals.items != 4
        holds: ("items" in triggers) = (totals.items >= 5)

  # Minor mages who add up to about ten paths, with and without a gem.
  - id: ten-paths
    count: 300
    given:
      friendly: *large-army
      hostile_commanders:
        $list:
          min: 4
          max: 4
          of: {paths: {nature: {$int: [2, 3]}}, gems: {$one-of: [0, 0, 0, 1]}}

  # One commander near the sum of 16, and near the cap of five gems for each path.
  - id: sum-and-cap
    count: 400
    given:
      friendly: *large-army
      hostile_commanders:
        - paths: {blood: {$int: [1, 3]}}
          gems: {$int: [3, 10]}
          blood_slaves: {$int: [0, 7]}
          items: {$int: [1, 3]}
    always:
      - id: slaves-count-half-before-the-cap
        cite: Algorithm, gem count
        holds: >-
          totals.gems = min(5 * totals.paths,
          given.hostile_commanders[0].gems + floor(given.hostile_commanders[0].blood_slaves / 2))

  # (hostile + 2) x 5 is 95, 100 or 105, so the friendly total falls under, on and over it.
  - id: chassis-tie
    count: 200
    given:
      friendly: [{chassis: 1, count: {$int: [94, 106]}}]
      hostile_troops: [{chassis: 1, count: {$int: [17, 19]}}]

  # Whole battles, with a rout at any time and steps that leave the round as it is.
  - id: long-battles
    count: 300
    given:
      friendly: *large-army
      hostile_commanders: [{paths: {fire: 4}, gems: {$int: [0, 2]}}]
    steps:
      - {routed: {$bool: 0.05}}
      - {round: {$int: [1, 7]}, routed: {$bool: 0.15}}
      - {round: {$int: [7, 8]}}
      - {$one-of: [{}, {round: {$int: [8, 1000]}, routed: {$bool: 0.4}}]}

  # Values anywhere in their ranges, where narrow arithmetic would overflow.
  - id: large-numbers
    count: 60
    given:
      friendly:
        $list: {min: 1, max: 8, of: &horde {chassis: {$int: [0, 1000000]}, count: 100000}}
      hostile_troops: {$list: {min: 0, max: 2, of: *horde}}
      hostile_commanders:
        - chassis: {$int: [0, 1000000]}
          paths: {fire: {$int: [0, 99]}, blood: {$int: [0, 99]}, holy: 99}
          gems: {$int: [0, 10000]}
          blood_slaves: {$int: [0, 10000]}
          items: {$int: [0, 10000]}

  # Each kind of mistake, in given and in a step. The sweeps keep a valid scenario at any count.
  - id: valid-and-invalid
    count: 50
    given:
      $each:
        - {friendly: [{}], hostile_commanders: [{gems: {$int: [0, 20]}}]}
        - $one-of:
            - {$one-of: [{province: 12}, {hostile_commanders: 3}]}
            - {friendly: {$one-of: [5, [5], [{chassis: -1}], [{gems: 1}]]}}
            - {hostile_troops: [{count: {$one-of: [100001, 2.5]}}]}
            - {hostile_commanders: [{$one-of: [scout, {count: 2}, {items: 10001}, {berserk: 1}]}]}
            - {hostile_commanders: [{paths: {$one-of: [4, {glamour: 1}, {fire: 100}]}}]}
            - {hostile_commanders: [{first_spell: fireball}]}
    steps:
      - {round: 5}
      - $each:
          - {round: {$int: [6, 8]}}
          - $one-of:
              - {round: {$int: [3, 6]}}
              - {round: {$one-of: [0, 1000, 1001]}}
              - {$one-of: [{routed: true}, {routed: 1}, {turn: 2}]}

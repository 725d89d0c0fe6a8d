# Both editions take this input. They part wherever a commander holds gems that it cannot use,
# most plainly in scout-bait. Only the last entry holds input that is rejected.
rule: gem-usage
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

  # One or two mages near four paths and one gem, where the roll decides.
  - id: mage-rolls
    count: 400
    given:
      friendly: *large-army
      hostile_commanders:
        $list: {min: 1, max: 2, of: {paths: {death: {$int: [3, 6]}}, gems: {$int: [0, 3]}}}

  # Three, four and five items: never, half of the time, and always.
  - id: item-rolls
    count: 200
    given:
      friendly: *large-army
      hostile_commanders: [{items: {$int: [2, 6]}, returns_on_damage: {$bool: 0.2}}]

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

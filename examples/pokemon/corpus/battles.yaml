rule: battle
scenarios:
  - id: random-teams
    note: Custom games allow any move, item and ability on any species.
    count: 300
    given:
      p1: &player
        team:
          $list:
            min: 1
            max: 3
            of:
              species:
                $one-of: [blissey, snorlax, charizard, gyarados, gengar, garchomp, skarmory, pikachu]
              item:
                $one-of: ["", leftovers, lifeorb, sitrusberry, focussash, choiceband, rockyhelmet]
              ability:
                $one-of: [noability, intimidate, guts, levitate, regenerator, static, sandstream]
              moves:
                $list:
                  min: 1
                  max: 4
                  unique: true
                  of:
                    $one-of: [splash, tackle, quickattack, bodyslam, earthquake, flamethrower, surf,
                              thunderbolt, icebeam, gigadrain, doubleedge, uturn, willowisp, toxic,
                              thunderwave, spore, swordsdance, recover, protect, stealthrock,
                              raindance]
      p2: *player
    steps: 200

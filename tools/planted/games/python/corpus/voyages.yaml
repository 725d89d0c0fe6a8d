rule: voyage
scenarios:
  - id: voyages
    count: 200
    steps: 40
    given:
      hp: {$int: [40, 80]}
      gold: {$int: [0, 120]}
      cards:
        $list:
          min: 2
          max: 4
          of:
            $one-of: [
              Jab, Brace, Boathook, Belaying Pin, Twin Dirks, Grapeshot, Anchor Drop, Gaff,
              Rusty Nail, Fire Arrow, Riposte, Keelhaul, Headlong Rush, Flare Gun, Fishbone,
              Chain Shot, Powder Keg, Cutlass Dance, Harpoon, Oar Sweep, Eel Bite, Shield Rush,
              Batten Down, Sidestep, Sandbags, Read the Charts, Bilge Water, Jeer, Spyglass,
              Sea Fog, Hot Tar, Hardtack, Holy Salt, Crow's Nest, Sea Legs, Grog, Barnacles,
              Copper Hull, Trade Wind, Blood Oath, Ram, Last Stand, Broadside, Pickpocket,
              Coup de Grace, Lamprey, Flurry, Loaded Dice, Golden Bullet, Undertow, Fester,
              Fan the Flames, Double Planking, Jettison, Salvage, Blood Price, Ship's Surgeon,
              Mutiny, Parley, Second Wind, Scurvy, Seasick]
      relics:
        $list:
          min: 0
          max: 2
          unique: true
          of:
            $one-of: [
              ballast, beeswax, black flag, block and tackle, bosun's whistle, cork vest,
              driftwood, false scales, galley stove, hammock, harbour map, hourglass, ledger,
              letter of marque, lime crate, parrot, pufferfish, rabbit's foot, rain barrel,
              saint's medal, sextant, shark tooth, slow match, strongbox, tarred boots,
              turtle shell, urchin shell, voodoo doll, whale oil, whetstone]
      route:
        $list:
          min: 3
          max: 4
          of:
            $one-of: [
              deck rat, gull swarm, smuggler, reef crab, press gang, moray, siren, fire ship,
              drowned man, ironclad, sea witch, jellyfish, corsair, kraken]

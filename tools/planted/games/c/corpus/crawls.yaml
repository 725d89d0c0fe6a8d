rule: crawl
scenarios:
  - id: crawls
    count: 200
    steps: 40
    given:
      hero: {hp: {$int: [30, 60]}}
      mana: {$int: [0, 15]}
      food: {$int: [20, 80]}
      gold: {$int: [0, 50]}
      weapon:
        $one-of: [
          dagger, short sword, spear, battle axe, mace, sling, longbow, flame tongue, frost pike,
          storm hammer, viper fang, sun blade, black scythe, giant slayer]
      armour:
        $one-of: [
          robe, leather, chain mail, plate, fur cloak, dragon scale, snakeskin, mithril coat,
          vestments, bone harness]
      ring:
        $one-of: [
          none, accuracy, protection, regeneration, wizardry, thorns, greed, free action, embers,
          stealth, sustenance, second life]
      pack:
        $list:
          min: 0
          max: 2
          of:
            $one-of: [
              healing potion, antidote, mana potion, speed potion, rage potion, ration, mushroom,
              holy water, fire flask, smoke bomb, whetstone, armour kit, net, war horn,
              troll blood]
      book:
        $list:
          min: 0
          max: 2
          unique: true
          of:
            $one-of: [
              spark, fireball, frost, lightning, sting, smite, sleep, terror, blink, mend,
              stoneskin, siphon, shatter, quake, midas]
      lairs:
        $list:
          min: 3
          max: 6
          of:
            $one-of: [
              cave rat, jackal, kobold, bat, adder, goblin, cutpurse, skeleton, zombie, gas spore,
              rust beetle, giant wasp, orc archer, floating eye, ice sprite, hell hound, ghoul,
              ochre jelly, ogre, wraith, troll, harpy, clockwork bomb, basilisk, yeti, vampire,
              manticore, iron golem, wyvern, red dragon]

# What the benchmarks record. hypothesis_rule.py draws from the same ranges.
rule: attack-groups
scenarios:
  - id: waves
    given:
      difficulty: {$one-of: [easiest, standard, moderate, hard, hardest]}
      units: {$int: [0, 60]}
      minute: {$int: [0, 40]}
      sn-number-attack-groups: {$int: [0, 5]}
      sn-minimum-attack-group-size: {$int: [0, 12]}
      sn-maximum-attack-group-size: {$int: [0, 20]}
      sn-attack-group-size-randomness: {$int: [0, 3]}

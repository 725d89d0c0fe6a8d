# What the rule must do, and where that is written. `ruletrace check` judges each case against
# every way that the dice can fall, so none passes by luck.
rule: duel
source: The rule book
given: {hp: 10, accuracy: 75}   # a case's own keys replace these

cases:
  - id: sure-hit
    cite: A hit does 1 to 6 damage
    given: {accuracy: 100}
    steps: [{do: {move: strike}}]
    expect: {hp: {$between: [4, 9]}}

  - id: odds-of-a-hit
    cite: Accuracy is the chance to hit, in percent
    steps: [{do: {move: strike}}]
    outcomes:                   # these chances are compared exactly
      - {expect: {hp: 10}, chance: 25%}
      - {expect: {hp: {$not: 10}}, chance: 3/4}

  - id: odds-of-a-kill-after-a-hit
    basis: derived
    given: {hp: 5}
    steps:                      # `force` pins this draw, where 0 succeeds, and leaves others free
      - {do: {move: strike}, force: {hit: 0}}
    outcomes:
      - {expect: {hp: 0}, chance: 1/3}
      - {expect: {hp: {$between: [1, 4]}}, chance: 2/3}

  - id: a-whole-duel
    cite: Hit points stop at 0
    steps:                      # `dice` pins draws, and allows no others
      - {do: {move: strike}, dice: {hit: 0, damage: 6}, expect: {hp: 4}}
      - {do: {move: strike}, dice: {hit: 99}, expect: {hp: 4}}
      - {do: {move: wait}, dice: {}, expect: {hp: 4}}
      - {do: {move: strike}, dice: {hit: 0, damage: 5}, expect: {hp: 0}}

  - id: unknown-move
    basis: assumed
    note: The book lists two moves, and does not say what becomes of others.
    steps:
      - {do: {move: dance}, rejected: dance}

# Keep (k) and drop (d) the highest (h) or lowest (l) dice: 4d6kh3 keeps the best three of four.
rule: dice-notation
scenarios:
  - id: one-modifier
    count: 40
    given:
      dice: &dice {$int: [1, 8]}
      sides: &sides {$int: [2, 20]}
      modifiers: [{$each: [k1, k3, kh1, kh2, kl1, kl2, d1, d3, dh1, dh2, dl1, dl2]}]
  - id: keep-and-drop
    count: 30
    given:
      dice: *dice
      sides: *sides
      modifiers: [{$each: [kh1, kh3, kl1, kl3]}, {$each: [dh1, dh2, dl1, dl2]}]
  - id: both-ends
    count: 30
    given:
      dice: *dice
      sides: *sides
      modifiers: {$each: [[dh1, dl1], [dl1, dh1], [kh1, kl1], [kl2, kh2]]}

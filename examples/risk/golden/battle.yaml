rule: battle
basis: derived
cases:
  - id: ties-go-to-the-defender
    given: {attackers: 1, defenders: 1}
    dice: {attack: 4, defence: 4}
    expect: {attackers: 0, defenders: 1}
  - id: three-dice-against-two
    given: {attackers: 3, defenders: 2}
    outcomes:
      - {expect: {attackers: 3, defenders: 0}, chance: 37.2%, within: 0.05%}
      - {expect: {attackers: 2, defenders: 1}, chance: 33.6%, within: 0.05%}
      - {expect: {attackers: 1, defenders: 2}, chance: 29.3%, within: 0.05%}
  - id: five-against-five
    given: {attackers: 5, defenders: 5}
    steps: 20
    chances:
      - {that: defenders = 0, chance: 50.6%, within: 0.05%}
  - id: three-against-two
    given: {attackers: 3, defenders: 2}
    steps: 10
    chances:
      - {that: defenders = 0, chance: 6610505/10077696}
  - id: ten-a-side
    given: {attackers: 10, defenders: 10}
    steps: 20
    chances:
      - {that: defenders = 0, chance: 56.76%, within: 0.005%}

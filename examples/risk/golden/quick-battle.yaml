rule: quick-battle
basis: derived
cases:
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

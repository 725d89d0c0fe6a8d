rule: duel
scenarios:
  - {id: duels, count: 2000, given: {hp: 30}, steps: 200}

rule: battle
always:
  - {id: no-army-is-gained, holds: attackers <= before.attackers and defenders <= before.defenders}
finally:
  - {id: one-side-is-left, holds: 'min(attackers, defenders) = 0 and attackers + defenders > 0'}
scenarios:
  - id: battles
    count: 500
    given: {attackers: {$int: [1, 30]}, defenders: {$int: [1, 30]}}
    steps: 60

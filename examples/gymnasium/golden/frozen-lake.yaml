rule: episode
cases:
  - id: random-play-reaches-the-goal
    basis: derived
    note: The chance of the Markov chain of the 4x4 map, in which each direction is as likely.
    given: {env: FrozenLake-v1, options: {map_name: 4x4, is_slippery: true}}
    steps: 100
    chances:
      - {that: reward = 1, chance: 0.01393979596, within: 0.000000000005}

rule: episode
scenarios:
  - id: toy-text
    count: 20
    given:
      env: {$each: [Blackjack-v1, FrozenLake-v1, FrozenLake8x8-v1]}
    steps: 100
  - id: random-lakes
    count: 10
    given: {env: FrozenLake-v1, options: {map_name: null}}
    steps: 100
  - id: renamed
    note: These have another version in each release, and a name with none stands for the newest.
    count: 5
    given:
      env: {$each: [CliffWalking, Taxi]}
    steps: 200
  - id: slippery-cliff
    count: 5
    given: {env: CliffWalking, options: {is_slippery: true}}
    steps: 200
  - id: classic-control
    count: 5
    given:
      env:
        $each: [Acrobot-v1, CartPole-v1, MountainCar-v0, MountainCarContinuous-v0, Pendulum-v1]
    steps: 200

# Both editions take this input, so a diff between them shows what the proposal changes. Only the
# last entry holds input that is rejected.
rule: unit-capture
editions: [chance, surround]
source: {title: Vox Populi community proposal on the unit capture mechanic}
basis: derived

always:
  - id: a-capture-had-a-chance
    cite: Current unit capture mechanic; Other changes
    when: captured
    holds: chance > 0
  - id: a-captor-does-not-advance
    cite: Problems, 1 and 2
    holds: not (captured and attacker_advances)
  - id: only-a-capture-moves-the-stack
    cite: Proposed unit capture mechanic
    holds: (stacked[].fate != "stays") = captured
  - id: chance-is-at-most-80
    editions: [chance]
    basis: documented
    cite: Current unit capture mechanic
    holds: chance <= 80
  - id: any-stack-blocks-a-capture
    editions: [chance]
    basis: documented
    cite: Problems, 4
    when: stacked is not empty
    holds: chance = 0 and not captured
  - id: position-alone-decides
    editions: [surround]
    cite: Other changes
    when: given.killed is absent or given.killed
    holds: chance in [0, 100] and captured = (chance = 100)
  - id: a-retreat-is-to-a-neighbour
    editions: [surround]
    cite: Proposed unit capture mechanic
    when: stacked[].fate = "retreats"
    holds: stacked[].to >= 1 and stacked[].to <= 5

sometimes:
  - id: a-stacked-unit-dies
    editions: [surround]
    cite: Examples, 3
    holds: some stacked[].fate = "killed"
  - id: a-stacked-unit-retreats
    editions: [surround]
    cite: Examples, 3
    holds: some stacked[].fate = "retreats"
  - id: a-chance-can-fail
    editions: [chance]
    cite: Problems, 1
    holds: chance > 0 and attacker_advances

scenarios:
  # Melee kills on land. Few enemies and some closed tiles keep the surround close to one half.
  - id: land-battles
    count: 1000
    given:
      attacker: {strength: &strength {$int: [5, 40]}}
      defender: {strength: *strength, crosses_mountains: {$bool: 0.3}, city_state: {$bool: 0.3}}
      neighbours:
        $list:
          min: 6
          max: 6
          of:
            $one-of:
              - {}
              - {enemies: {$one-of: [[], [land]]}}
              - terrain: &any-terrain
                  $one-of: [land, mountain, encampment, canal, water, polder, blocked]
                enemies: &maybe-a-unit {$one-of: [[], [], [], [land], [sea], [embarked]]}
    always:
      - id: chance-follows-the-strengths
        editions: [chance]
        cite: Current unit capture mechanic
        holds: abs(chance - min(80, 10 + 40 * given.attacker.strength / given.defender.strength)) < 1
      - id: a-melee-kill-captures-or-advances
        cite: Problems, 1
        holds: captured != attacker_advances

  # The same at sea, where embarked enemies look like surrounders and are not.
  - id: sea-battles
    count: 700
    given:
      attacker: {domain: sea, strength: *strength}
      defender: {domain: sea, strength: *strength, crosses_mountains: {$bool: 0.2}}
      neighbours:
        $list:
          min: 6
          max: 6
          of:
            $one-of:
              - {enemies: {$one-of: [[], [], [sea], [embarked], [sea, embarked]]}}
              - {terrain: *any-terrain, enemies: *maybe-a-unit}

  # A stack shields a ship in the old edition, and retreats or dies in the new.
  - id: stacked-ships
    count: 600
    given:
      attacker: {domain: sea}
      defender: {domain: sea, crosses_mountains: {$bool: 0.3}, city_state: {$bool: 0.3}}
      stacked: &stack {$list: {min: 1, max: 4, of: {$one-of: [land, sea, embarked]}}}
      neighbours: &crowded
        $list:
          min: 6
          max: 6
          of: {terrain: *any-terrain, enemies: *maybe-a-unit, friends: *maybe-a-unit}

  # The same for a land unit that shares a canal or a polder.
  - id: stacked-land-units
    count: 400
    given:
      defender: {crosses_mountains: {$bool: 0.3}, city_state: {$bool: 0.3}}
      stacked: *stack
      neighbours: *crowded

  # Every combination of the conditions, against a defender who is well surrounded.
  - id: blockers
    count: 2
    given:
      attack: {$each: [melee, ranged]}
      killed: {$each: [true, false]}
      attacker: {domain: {$each: [land, sea]}, can_capture: {$each: [true, false]}}
      defender: {domain: {$each: [land, sea]}, capturable: {$each: [true, false]}}
      stacked: {$each: [[], [embarked]]}
      neighbours: [{}, {enemies: [land, sea]}, {}, {}, {}, {enemies: [land, sea]}]
    always:
      - id: a-ranged-attack-never-captures
        basis: documented
        cite: &both Current unit capture mechanic; Proposed unit capture mechanic
        when: given.attack = "ranged"
        holds: not captured and chance = 0
      - id: only-a-kill-captures
        basis: documented
        cite: *both
        when: not given.killed
        holds: not captured and not attacker_advances
      - id: a-capture-needs-one-domain-and-a-captor
        basis: documented
        cite: *both
        when: given.attacker.domain != given.defender.domain or not given.attacker.can_capture
        holds: not captured and chance = 0
      - id: an-uncapturable-defender-is-safe
        editions: [chance]
        basis: documented
        cite: Current unit capture mechanic
        when: not given.defender.capturable
        holds: chance = 0
      - id: three-of-six-capture
        editions: [surround]
        basis: documented
        cite: Examples, 1
        when: >-
          given.attack = "melee" and given.killed and given.attacker.can_capture
          and given.defender.capturable and given.attacker.domain = given.defender.domain
        holds: captured

  # Against strength 40 each point is one percent, so this crosses the cap at 70 point by point.
  - id: around-the-cap
    count: 200
    given:
      attacker: {strength: {$int: [66, 74]}}
      defender: {strength: 40}

  # The ends of the strength range, with the attack repeated.
  - id: extreme-strengths
    count: 100
    given:
      attacker: {strength: &extreme {$one-of: [1, 10000, {$int: [1, 10000]}]}}
      defender: {strength: *extreme}
    steps: {$list: {min: 1, max: 3, of: {}}}

  # A defender with almost nowhere to go, or nowhere at all, and up to a full stack.
  - id: cornered
    count: 150
    given:
      stacked: {$list: {min: 0, max: 8, of: {$one-of: [land, sea, embarked]}}}
      neighbours:
        $list: {min: 6, max: 6, of: {terrain: {$one-of: [land, mountain, water, blocked]}}}

  # Each kind of mistake, in given and in a step. The sweeps keep a valid scenario at any count.
  - id: valid-and-invalid
    count: 50
    given:
      $each:
        - {attacker: {strength: *strength}}
        - $one-of:
            - {$one-of: [{attack: air}, {killed: 1}, {weather: rain}]}
            - {attacker: {$one-of: [land, {strength: 0}, {domain: embarked}, {health: 50}]}}
            - {defender: {$one-of: [land, {strength: 10001}, {capturable: 0}, {health: 50}]}}
            - {stacked: {$one-of: [land, [air], {$list: {min: 8, max: 9, of: land}}]}}
            - {neighbours: {$list: {min: 5, max: 7, of: {}}}}
            - neighbours:
                - {$one-of: [land, {terrain: forest}, {enemies: [air]}, {friends: 2}, {owner: 1}]}
                - {}
                - {}
                - {}
                - {}
                - {}
    steps: [{}, {$each: [{}, {turn: 2}]}]

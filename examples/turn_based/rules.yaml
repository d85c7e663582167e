templates:
  duelist:
    attributes:
      MaxHealth: 40
      Health: {min: 0, max: MaxHealth, pool: clamp}
      Attack: 6
      Defense: 0
      Stunned: 0
  knight:
    extends: duelist
    attributes: {Attack: 9, Defense: 2}
  rogue:
    extends: duelist
    attributes: {MaxHealth: 34}

instants:
  strike: Health -= max(Attack@attacker - Defense, 1)

# These count their bearer's turns, and not seconds.
effects:
  poison:
    clock: turn
    duration: 3
    every: 1
    stacking: stack
    max_stacks: 3
    do: Health -= 2 * $stacks
  stun:
    clock: turn
    duration: 1
    modifiers: Stunned = 1

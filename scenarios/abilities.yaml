# Abilities: costs, casts, charges and cooldowns.
templates:
  mage:
    attributes:
      Health: {base: 500, min: 0}
      Mana: {base: 100, min: 0}
      Recovery: 1
effects:
  gcd: {duration: 500ms}
  stun: {duration: 1s}
abilities:
  spell:
    labels: magic
    requires: [not stacks(gcd), not stacks(stun)]
    interrupt: stacks(stun)
    cooldown_rate: Recovery
    on_use: apply self gcd
  fireball:
    extends: spell
    cost: {Mana: 40}
    cast: 2s
    do: Health@victim -= 100
  blink: {extends: spell, cooldown: 9s}
  bash: {cooldown: 6s, charges: 2, do: Bashes += 1}
  prayer: {clock: turn, cooldown: 2, cast: 1, do: Health += 10}
script: |
  spawn m mage
  spawn t mage
  use m fireball victim=t
  expect m Mana + stacks(casting) is 61
  ! use m bash
  tick 1999ms
  expect t Health is 500
  tick 1ms
  expect t Health is 400
  # A stun breaks the cast though it is cleansed before the next tick, and the mana is gone.
  use m fireball victim=t
  apply m stun
  remove m stun
  tick 5s
  expect t Health is 400
  ! use m fireball victim=t
  expect m Mana is 20
  # Charges come back one after another.
  use m bash
  tick 1s
  use m bash
  ! use m bash
  tick 5s
  expect m stacks(bash) is 1
  expect m remaining(bash) is 6
  use m bash
  remove m bash
  use m bash
  expect m Bashes is 4
  # Four times as fast for one second: ready after 6 s.
  use m blink
  ! use m blink
  tick 1s
  base m Recovery 4
  tick 1s
  base m Recovery 1
  tick 3999ms
  ! use m blink
  tick 1ms
  use m blink
  do m: remaining(magic) -= 2
  expect m remaining(blink) is 7
  # Turns.
  use t prayer
  tick 1h
  advance t turn 1
  expect t Health is 410
  ! use t prayer
  advance t turn 1
  use t prayer

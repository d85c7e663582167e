# Lines that act, an effect's own state, and its time.
tags: [FIRE, CHAOS]
templates:
  unit:
    attributes:
      Health: {base: 1000, min: 0}
      Attack: 100
      Armor: 0
      Haste: 1
instants:
  take:
    - $lost = min($amount * (1 - Resist{*}), Health)
    - Health -= $lost
  hit:
    - $damage = Attack@attacker - Armor
    - do self take{*} $amount=$damage
    - apply self burn caster=attacker $power=$damage * 0.1 when $damage > 50
  cleanse: remove self debuff
  volley: do Enemies take $amount=Attack / 10
  consume:
    - Health -= 7 * min(stacks(venom), 2)
    - stacks(venom) -= 2
  forever: [Count += 1, do self forever]
effects:
  burn:
    duration: 4s
    every: 2s
    params: {power: 0}
    labels: debuff
    do: do self take{FIRE} attacker=caster $amount=$power
  bomb: {duration: 3s, labels: debuff, on_end: Ended += 1, on_expire: do self take $amount=200}
  venom: {duration: 10s, modifiers: Armor -= 1}
  fury: {stacking: stack, max_stacks: 3, every: 1s, modifiers: Attack += 10 * $stacks, do: $stacks -= 1}
  ramp: {duration: 3s, every: 1s, params: {next: 5}, do: [Health -= $next, $next *= 2]}
  wither: {duration: "15 + min($remaining, 4.5)", stacking: refresh}
  renew: {duration: 10s, every: 2s, period_rate: Haste, do: Ticks += 1}
  stasis: {duration: 5s, duration_rate: not Frozen}
  blessed: {duration: 5s, immune: debuff, on_apply: remove self debuff}
  gear: {params: {life: 10}, labels: wolf, modifiers: Life += $life, x-icon: sack.png}
  helm: {extends: gear, params: {life: "roll(30, 30)"}, modifiers: Armor += 5}
script: |
  spawn a unit
  spawn b unit
  # One pipeline serves the hit and the burn that it starts.
  add b hide: Resist{FIRE} += 0.5
  do b hit attacker=a {FIRE}
  expect b Health is 950
  expect b stacks(burn) is 1
  tick 1m
  expect b Health is 940
  expect b stacks(debuff) is 0
  ! do b hit
  # A cleansed bomb does not go off.
  apply a bomb
  do a cleanse
  apply a bomb
  tick 1s
  expect a remaining(bomb) is 2
  do a: remaining(bomb) -= 5
  expect a Ended is 2
  expect a Health is 800
  # An alias is everyone that it points at.
  spawn c unit
  link a Enemies b c
  do a volley
  expect b Health is 930
  expect c Health is 990
  # Stacks go oldest first.
  apply c venom
  tick 1s
  apply c venom
  tick 1s
  apply c venom
  do c consume
  expect c Health is 976
  expect c Armor is -1
  tick 9500ms
  expect c stacks(venom) is 1
  # Stacks that fall off one at a time.
  apply c fury
  apply c fury
  apply c fury
  tick 1s
  expect c Attack is 120
  tick 2s
  expect c Attack + stacks(fury) is 100
  # Each instance has its own state.
  spawn d unit
  apply d ramp
  tick 1s
  apply d ramp $next=1
  tick 1m
  expect d Health is 958
  # A refresh that keeps up to 4.5 s.
  apply d wither
  tick 5s
  apply d wither
  expect d remaining(wither) is 19.5
  # Haste reaches a running effect: periods at 2, 3.5, 4.5 ... 9.5.
  apply d renew
  tick 3s
  base d Haste 2
  tick 1m
  expect d Ticks is 8
  apply d stasis
  tick 2s
  base d Frozen 1
  tick 1h
  expect d remaining(stasis) is 3
  base d Frozen 0
  tick 1h until d not stacks(stasis)
  expect d $time is 3809.5
  # Immunity.
  apply d bomb
  apply d blessed
  ! apply d bomb
  do d hit attacker=a
  expect d stacks(debuff) is 0
  expect d Health is 858
  # Items are effects.
  apply d helm
  apply d gear
  expect d Life * 100 + Armor * 10 + stacks(wolf) is 4052
  # A chain without an end is cut, and the game goes on.
  do d forever
  expect d Count is 100

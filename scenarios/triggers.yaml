# Triggers and rolls: shields, procs, thorns, charges and death.
tags: [ATTACK]
templates:
  unit:
    attributes:
      Health: {base: 1000, min: 0}
      Attack: 100
    triggers:
      - becomes: Health <= 0
        do: [Deaths += 1, remove self buff]
      - after: take
        as: attacker
        when: $lost > 0 and Health@target <= 0
        do: Kills += 1
instants:
  take:
    - $lost = min($amount, Health)
    - Health -= $lost
  strike: do victim take{ATTACK} attacker=self $amount=Attack
effects:
  shield:
    duration: $lasts
    params: {left: 0, lasts: 30}
    modifiers: Shield += $left
    triggers:
      - before: take
        do:
          - $soaked = min($left, $amount)
          - $amount -= $soaked
          - $left -= $soaked
          - end when $left <= 0
  leech:
    labels: buff
    triggers: [{after: take, as: attacker, tags: ATTACK, do: Health += $lost * 0.1}]
  thorns:
    triggers: [{after: take, do: do attacker take attacker=self $amount=$amount / 2}]
  empowered:
    stacking: stack
    max_stacks: 3
    on_apply: $stacks = 3
    modifiers: Attack more 1
    triggers: [{after: strike, do: $stacks -= 1}]
  trinket:
    triggers: [{after: strike, chance: Luck, cooldown: 45s, do: Procs += 1}]
  sleep:
    duration: 1m
    triggers:
      - becomes: Health < 500
        do: end
  poison: {every: 1s, duration: 10s, do: do self take attacker=caster $amount=20}
script: |
  spawn a unit
  spawn b unit
  # The oldest shield goes first, so 4000 of it is left when the newer one runs out.
  apply b shield $left=8000
  apply b shield $left=2000 $lasts=10
  do b take $amount=4000
  expect b Shield is 6000
  tick 10s
  expect b Shield is 4000
  do b take $amount=4030
  expect b Health + stacks(shield) is 970
  # Damage over time meets shields too, and leech sees only attacks and what got through.
  apply a leech
  apply b shield $left=250
  apply b poison caster=a
  tick 10s
  do a strike victim=b
  expect b Health is 920
  expect a Health is 1005
  # Thorns against thorns: each answers once.
  spawn c unit
  spawn d unit
  apply c thorns
  apply d thorns
  do c strike victim=d
  expect c Health is 950
  expect d Health is 875
  # Three doubled strikes out of four, with no tick between them.
  spawn e unit
  spawn f unit
  apply e empowered
  do e strike victim=f
  do e strike victim=f
  do e strike victim=f
  do e strike victim=f
  expect f Health is 300
  # A failed roll spends no cooldown.
  base e Attack 0
  apply e trinket
  do e strike victim=f
  base e Luck 1
  do e strike victim=f
  tick 44900ms
  do e strike victim=f
  expect e Procs is 1
  tick 100ms
  do e strike victim=f
  expect e Procs is 2
  # A dip between two ticks wakes the sleeper.
  apply d sleep
  do d: Health -= 400
  do d: Health += 400
  expect d stacks(sleep) is 0
  # A poison kills at its exact moment, once, and its caster gets the credit.
  apply f leech
  base f Health 50
  apply f poison caster=e
  tick 1h until f Deaths
  expect f remaining(poison) is 7
  tick 1h
  expect f Deaths + stacks(buff) is 1
  expect e Kills is 1

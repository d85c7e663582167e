# The events that triggers hear, and their order.
templates:
  unit:
    attributes: {Health: {base: 10, min: 0}, Casts: 0, Ended: 0, Lava: 0, Kills: 0}
instants:
  take: Health -= $amount
  burst: do Next take attacker=attacker $amount=10 when count(@Next)
effects:
  rod: {triggers: [{before: take, do: "$amount = max($amount - 1, 0)"}]}
  intangible: {triggers: [{before: take, priority: 10, do: "$amount = min($amount, 1)"}]}
  dodge: {triggers: [{before: take, do: [refuse, end]}]}
  poison: {labels: debuff, duration: $n, params: {n: 1}}
  artifact: {stacking: stack, triggers: [{before: apply debuff, do: [refuse, $stacks -= 1]}]}
  skull: {triggers: [{before: apply poison, as: caster, do: $n += 1}]}
  scholar:
    triggers:
      - {after: use spell, do: Casts += 1}
      - {after: end debuff, do: Ended += 1}
      - {after: apply debuff, do: Health += $n}
  swimming: {triggers: [{becomes: Lava, every: 1s, do: do self take $amount=1}]}
  gcd: {duration: 1500ms}
  eager: {every: 2s, first: 0, do: Kills += 1}
  offhand: {every: 2s, first: 500ms, do: Ended += 1}
  playing:
    triggers:
      - becomes: not stacks(gcd) and not stacks(casting)
        every: 50ms
        do: [use self nuke, else use self bolt]
  bomb:
    triggers:
      - after: take
        as: attacker
        echo: true
        when: Health@target <= 0
        do: [Kills += 1, do target burst attacker=self]
abilities:
  spell: {labels: spell, requires: not stacks(gcd), on_use: apply self gcd}
  bolt: {extends: spell, cast: 1500ms}
  nuke: {extends: spell, cooldown: 6s}
script: |
  # The higher priority goes first, whichever was picked up first.
  spawn a unit
  apply a rod
  apply a intangible
  do a take $amount=9
  expect a Health is 10

  spawn b unit
  apply b dodge
  ! do b take $amount=4
  do b take $amount=4
  expect b Health is 6

  # Applications, endings and uses are events.
  apply a skull
  apply b scholar
  apply b artifact
  do b by=a: apply self poison caster=by; else Lava = 5
  expect b stacks(poison) + stacks(artifact) is 0
  expect b Lava is 5
  apply b poison caster=a
  expect b Health is 8
  tick 1999ms
  expect b Ended is 0
  tick 1ms
  expect b Ended is 1

  # For as long as it holds.
  apply b swimming
  expect b Health is 7
  tick 2500ms
  expect b Health is 5
  base b Lava 0
  tick 5s
  expect b Health is 5

  spawn s unit
  apply s eager
  apply s offhand
  expect s Kills is 1
  tick 2500ms
  expect s Kills is 2
  expect s Ended is 2
  despawn s

  # A rotation does not stall, though the cast is as long as the global cooldown.
  spawn m unit
  apply m scholar
  apply m playing
  tick 29s
  expect m Casts is 19
  despawn m

  # Kills that explode go down the whole line.
  spawn k unit
  spawn x unit
  spawn y unit
  spawn z unit
  link x Next y
  link y Next z
  apply k bomb
  do x take attacker=k $amount=10
  expect k Kills is 3

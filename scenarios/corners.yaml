# Corners of lines, triggers and effects, where two readings are possible.
templates:
  unit: {attributes: {Health: 100}}
  pupil:
    attributes: {XP: 0, Gifts: 0}
    triggers: [{becomes: XP >= 10, do: Gifts += 1}]
  flipper:
    triggers:
      - {becomes: not Up, do: [Up = 1, Flips += 1]}
      - {becomes: Up, do: Up = 0}
instants:
  take: Health -= $amount
  fork: [Forks += 1, do self fork, do self fork]
  late: [do self take $amount = 60, do self take $amount=1 when Health < 50]
effects:
  thorns: {triggers: [{after: take, do: [Answers += 1, do attacker take attacker=self $amount=1]}]}
  picky: {stacking: refresh, triggers: [{becomes: Health < 50, when: Armed, do: Fired += 1}]}
  phoenix: {max_stacks: 1, on_end: apply self phoenix}
  aura: {per: caster, stacking: refresh, modifiers: Armor += Power@caster}
  sword: {labels: weapon, replaces: weapon, modifiers: Damage += 10}
  maul: {labels: weapon, replaces: weapon, requires: Strength >= 20, modifiers: Damage += 30}
  brief: {duration: 5s}
script: |
  spawn a unit
  spawn b unit
  # A line's condition sees what the lines above it did.
  do a late
  expect a Health is 39
  # The first chain to go too deep ends them all.
  do a fork
  expect a Forks is 100
  # Two thorns a side: while one of them runs, neither fires on that side.
  apply a thorns
  apply a thorns
  apply b thorns
  apply b thorns
  do b take attacker=a $amount=1
  expect b Answers is 2
  expect a Answers is 4
  # A rise that was refused is spent, also through a refresh.
  apply a picky
  base a Armed 1
  apply a picky
  tick
  expect a Fired is 0
  # The limit holds though the one that gives way comes back.
  apply a phoenix
  apply a phoenix
  expect a stacks(phoenix) is 1
  # One caster's aura goes.
  base a Power 3
  base b Power 4
  apply a aura caster=a
  apply a aura caster=b
  link a Leaver b
  do a: remove self aura caster=Leaver
  expect a Armor is 3
  # A refused swap keeps the old weapon.
  apply a sword
  ! apply a maul
  expect a Damage is 10
  base a Strength 20
  apply a maul
  expect a Damage is 30
  apply a brief
  apply b brief
  link a Party a b
  expect a remaining(brief@Party) is 5
  expect a Health@self is 0
  # Loading a save pays no reward twice.
  spawn p pupil
  do p: XP += 10
  save s bases
  despawn p
  spawn p pupil
  load s
  tick
  expect p Gifts is 1
  # Rules that flip each other stop, and stay stopped whatever the ticks.
  spawn f flipper
  tick 1s
  tick 1s
  tick 1s
  expect f Flips is 50

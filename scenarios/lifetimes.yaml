# When effects act and end, whatever the size of the ticks.
templates:
  unit:
    attributes:
      Health: {base: 100, min: 0, max: 100, pool: clamp}
      Shield: {base: 0, min: 0}
      Spell: 10
      Deaths: 0
effects:
  bleed: {duration: 18s, every: 6s, do: Health -= 10}
  drip: {duration: 1s, every: 100ms, do: Health -= 1}
  doom: {every: 1s, do: Health -= 30, until: Health <= 0, on_end: [Deaths += 1, Health = 50]}
  live: {duration: 2s, every: 1s, do: Health -= Spell@caster}
  frozen: {duration: 2s, every: 1s, do: Health -= snapshot(Spell@caster)}
  aura: {ends_with: caster, modifiers: Spell += 5, on_end: Shield += 1}
  ward: {labels: [magic, blessing], on_apply: Shield += Spell, modifiers: Spell *= 2, on_end: Shield = Spell}
  heal: {requires: [Health < 100, Spell@caster >= 10], duration: Spell@caster / 4, modifiers: Shield += 1}
  venom: {clock: turn, duration: 3, every: 1, do: Health -= 5}
script: |
  spawn a unit
  apply a bleed
  tick 1h
  expect a Health is 70
  apply a bleed
  tick 5999ms
  expect a Health is 70
  tick 1ms
  tick 11s
  tick 1
  expect a Health is 40
  apply a drip
  tick 1s
  expect a Health is 30

  # until is checked at each period, not at the end of the tick.
  spawn b unit
  apply b doom
  tick 1h
  expect b Deaths is 1
  expect b Health is 50

  # A poison outlives its caster; an aura does not.
  spawn c unit
  spawn d unit
  spawn mage unit
  apply c live caster=mage
  apply d frozen caster=mage
  apply c aura caster=mage
  base mage Spell 20
  tick 1s
  expect c Spell is 15
  despawn mage
  expect c Spell is 10
  expect c Shield is 1
  tick 1s
  expect c Health is 80
  expect d Health is 80

  # on_apply sees the modifiers on, and on_end sees them off.
  spawn e unit
  apply e ward
  expect e Shield is 20
  remove e magic
  expect e Shield is 10

  # An alias stands in for a role that is not given.
  spawn f unit
  link f caster e
  ! apply f heal
  base f Health 99
  apply f heal
  tick 2499ms
  expect f Shield is 1
  tick 1ms
  expect f Shield is 0

  # Each entity has its own turns, and time does not move them.
  spawn g unit
  spawn h unit
  apply g venom
  apply h venom
  tick 1h
  advance g turn 10
  advance h turn 1
  advance h round 5
  expect g Health is 85
  expect h Health is 95

# A snapshot brings back links, modifiers, effects, and who was alive.
templates:
  hero: {attributes: {Strength: 10, Health: 100}}
  sword: {attributes: {Damage: Strength@Wielder * 2}}
effects:
  rage: {duration: 3s, stacking: stack, modifiers: Strength += $stacks}
  venom: {clock: turn, duration: 2, every: 1, do: Health -= snapshot(Strength@caster)}
script: |
  spawn h hero
  spawn s sword
  link s Wielder h
  add h belt: Strength += 5
  disable h belt
  apply h rage
  apply h rage
  apply h venom caster=h
  advance h turn 1
  tick 1s
  save all

  despawn h
  spawn newcomer hero
  link s Wielder newcomer
  load all
  expect s Damage is 24
  ! base newcomer Strength 1
  spawn other hero
  expect newcomer Strength is 0
  spawn newcomer sword
  ! spawn h hero
  enable h belt
  expect s Damage is 34
  tick 1999ms
  expect h Strength is 17
  tick 1ms
  expect h Strength is 15
  advance h turn 5
  expect h Health is 76

  # A save of bases leaves modifiers and links alone, and needs an owner to load into.
  save numbers bases
  base h Strength 50
  add h ring: Strength += 1
  load numbers
  expect s Damage is 32
  despawn h
  despawn s
  despawn newcomer
  despawn other
  ! load numbers
  load all
  expect h Health is 88

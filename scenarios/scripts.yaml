# What scripts themselves can say: time, seeds, tags and roles.
tags: [FIRE]
effects:
  mark: {modifiers: Marks += Power@caster}
  scald: {on_apply: "Taken += Damage{*}"}
  drip: {every: 100ms, do: Drops += 1}
abilities:
  spit: {do: "Taken += Damage{*} * $times", params: {times: 1}}
script: |
  spawn a
  spawn b
  # A tick stops at the very moment, or runs out.
  apply a drip
  tick 1h until a Drops == 3
  expect a $time is 0.3 within 0
  tick 1h until a Drops
  expect a $time is 0.3 within 0
  tick 1s until a $time >= 0.5
  expect a Drops is 5
  tick 1s until a Drops < 0
  do a: Then = $time
  expect a Then is 1.5
  do a $time=7: Then = $time
  expect a Then is 7
  # The same seed brings the same rolls.
  seed 18446744073709551615
  do a: First = random()
  do a: Second = random()
  seed 18446744073709551615
  do a: Third = random()
  expect a Third - First is 0 within 0
  ! expect a Second - First is 0
  # Effects and abilities take a query.
  add a torch: Damage{FIRE} += 4
  apply a scald
  apply a scald {FIRE}
  use a spit{FIRE} $times=10
  expect a Taken is 44
  # With a role, only that caster's effect goes, and no modifier.
  base a Power 1
  base b Power 10
  apply a mark caster=a
  apply a mark caster=b
  add a mark: Marks += 100
  remove a mark caster=b
  expect a Marks is 101
  remove a mark
  expect a Marks is 0

# What a second application does, under each policy.
templates:
  unit: {attributes: {Power: 0, Ticks: 0, Applied: 0, Ended: 0}}
x-counted: &counted
  duration: 10s
  params: {power: 1}
  modifiers: Power += $power * $stacks
  on_apply: Applied += 1
  on_end: Ended += 1
effects:
  independent: {<<: *counted, max_stacks: 2}
  refresh: {<<: *counted, stacking: refresh, every: 4s, do: Ticks += 1}
  restart: {<<: *counted, stacking: refresh, every: 4s, do: Ticks += 1, restart_period: true}
  extend: {<<: *counted, stacking: extend}
  stack: {<<: *counted, stacking: stack, max_stacks: 3}
  strongest: {<<: *counted, stacking: strongest, rank: $power, every: 1s, do: Ticks += $power}
  ignore: {<<: *counted, stacking: ignore}
  mark: {<<: *counted, stacking: refresh, per: caster}
script: |
  spawn a unit
  apply a independent $power=1
  tick 1s
  apply a independent $power=10
  apply a independent $power=100
  expect a Power is 110
  expect a Ended is 1

  # A refresh retakes parameters and keeps the beat, unless told to restart it.
  spawn b unit
  spawn c unit
  apply b refresh
  apply c restart
  tick 3s
  apply b refresh $power=5
  apply c restart
  tick 1s
  expect b Power is 5
  expect b Ticks is 1
  expect c Ticks is 0
  tick 9s
  expect b Ticks is 3
  expect c Ticks is 2
  expect b Power is 0
  expect b Applied is 2
  expect b Ended is 1

  spawn d unit
  apply d extend $power=2
  tick 4s
  apply d extend $power=9
  tick 15999ms
  expect d Power is 2
  tick 1ms
  expect d Power is 0

  spawn e unit
  apply e stack
  apply e stack
  apply e stack
  apply e stack $power=2
  expect e Power is 6
  remove e stack
  expect e Power is 0
  expect e Ended is 1

  # The weaker one waits, and its clock runs meanwhile.
  spawn f unit
  apply f strongest $power=10
  tick 5s
  apply f strongest $power=1
  expect f Power is 10
  tick 5s
  expect f Power is 1
  expect f Ticks is 100
  tick 1m
  expect f Ticks is 105

  spawn g unit
  apply g ignore $power=1
  tick 9s
  apply g ignore $power=7
  expect g Power is 1
  expect g Applied is 1
  tick 1s
  expect g Power is 0

  spawn h unit
  apply h mark caster=a
  apply h mark caster=a
  apply h mark caster=b
  expect h Power is 2

# What a designer writes first is what was meant.
templates:
  unit:
    attributes:
      Rating: 0
      Haste: 1 + Rating / 3278.9989
      Ticks: 0
      Hits: 0
      Mana: {base: 50, min: 0}
      Health: {base: 100, min: 0, max: 100}
  runt: {extends: unit, attributes: {Health: 50}}
  ghost: {extends: unit, attributes: {Health: {base: 50, min: null}}}
  tycoon:
    attributes:
      Level: 0
      Gain: {base: 1, max: 1e308}
      Gold: {base: 0, max: 1e308}
      Price: {formula: 10 * 1.15 ^ Level, max: 1e308}
instants:
  hit: Hits += 1
  poke: do victim hit
effects:
  thirds: {duration: 2s, every: 2 / 3, do: Ticks += 1}
  hasted: {duration: 15 / Haste, every: 3 / Haste, do: Ticks += 1}
  live: {duration: 12s, every: 3s, duration_rate: Haste, period_rate: Haste, do: Ticks += 1}
  swing: {every: 2 / Haste, do: Hits += 1}
  short: {duration: 2999ms, every: 1s, do: Ticks += 1}
abilities:
  cheap: {cost: {Mana: 10 - 17}, do: Hits += 1}
  buy: {cost: {Gold: Price}, do: Level += 1}
script: |
  # Rounding never loses the last period.
  spawn a unit
  apply a thirds
  tick 2s
  expect a Ticks is 3
  base a Rating 1
  apply a hasted
  tick 1m
  base a Rating 2
  apply a hasted
  tick 1m
  base a Rating 3
  apply a hasted
  tick 1m
  expect a Ticks is 18
  apply a live
  tick 1234ms
  base a Rating 777
  tick 2345ms
  base a Rating 31
  tick 1m
  expect a Ticks is 22
  apply a short
  tick 1m
  expect a Ticks is 24

  # An endless effect takes its period afresh each time: 2 s, and from then on 1 s.
  spawn s unit
  apply s swing
  base s Rating 3278.9989
  tick 10s
  expect s Hits is 9
  despawn s

  # Sources come in the order they were linked, also after a load.
  spawn boss unit
  spawn add unit
  link a Foes boss add
  save s
  load s
  do a: do self poke victim=Foes
  expect boss Hits is 1
  expect add Hits is 0

  # A child keeps what it does not mention.
  spawn r runt
  spawn g ghost
  do r: Health -= 500
  do g: Health -= 500
  expect r Health is 0
  expect g Health is -450
  base g Health 900
  expect g Health is 100

  # A cost never pays out.
  use r cheap
  expect r Mana is 50

  # An overflow stops at the bound.
  spawn t tycoon
  add t one: Gain *= 1e300
  add t two: Gain *= 1e10
  expect t Gain / 1e308 is 1
  base t Level 5100
  expect t Price / 1e308 is 1
  ! use t buy
  base t Gold 9e307
  do t: Gold += Gain
  expect t Gold / 1e308 is 1

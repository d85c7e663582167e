# Bounds, rounding, and what each pool does when its max moves.
templates:
  unit:
    attributes:
      Max: 100
      Kept: {base: 80, min: 0, max: Max, pool: clamp}
      Scaled: {base: 80, min: 0, max: Max, pool: ratio}
      Shifted: {base: 80, min: 0, max: Max, pool: missing}
      Cap: 0.75
      Resist: {base: 0.5, min: -1, max: Cap}
      Down: {base: -2.5, round: floor}
      Up: {base: -2.5, round: ceil}
      Near: {base: -2.5, round: nearest}
      Cut: {base: -2.5, round: trunc}
      Best: {reduce: max}
      Worst: {base: 5, reduce: min}
script: |
  spawn u unit
  add u curse: Max *= 0.5
  expect u Kept is 50
  expect u Scaled is 40
  expect u Shifted is 30

  # Nothing is lost until a tick settles it.
  remove u curse
  expect u Kept is 80
  add u curse: Max *= 0.5
  tick
  remove u curse
  tick
  expect u Kept is 50
  expect u Scaled is 80
  expect u Shifted is 80

  # A write is clamped, and a modifier over the cap is not lost.
  do u: Kept += 1000
  expect u base(Kept) is 100
  add u ring: Resist += 0.4
  expect u Resist is 0.75
  add u amulet: Cap += 0.25
  expect u Resist is 0.9
  base u Resist -7
  expect u base(Resist) is -1

  expect u Down is -3
  expect u Up is -2
  expect u Near is -3
  expect u Cut is -2
  expect u Best is 0
  add u a: Best += -4
  add u b: Best += -9
  add u c: Worst += 3
  expect u Best is -4
  expect u Worst is 3

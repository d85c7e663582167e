# The best of several modifiers or sources, and constants.
constants: {Penalty: 0.8691199808, SetPieces: 2}
groups:
  penalised: [1, 0.8691199808, 0.5705831435]
effects:
  courage: {per: caster, stacking: refresh, ends_with: caster, modifiers: Armor += Charisma@caster group aura}
  sunder: {modifiers: Armor -= 25 group shred}
  expose: {modifiers: Armor -= 20 group shred}
  wolf_piece: {labels: wolf, modifiers: Strength += 15 when stacks(wolf) >= SetPieces group wolf}
script: |
  spawn ada
  spawn bard
  spawn paladin
  base bard Charisma 10
  base paladin Charisma 15
  apply ada courage caster=bard
  apply ada courage caster=paladin
  expect ada Armor is 15
  base paladin Charisma 2
  expect ada Armor is 10
  # Two different debuffs that do not add up.
  apply ada sunder
  apply ada expose
  expect ada Armor is -15
  remove ada sunder
  expect ada Armor is -10
  # A set bonus counts once.
  apply ada wolf_piece
  expect ada Strength is 0
  apply ada wolf_piece
  apply ada wolf_piece
  expect ada Strength is 15
  # Each further module counts for less.
  base ada Range 93.75
  add ada rig: Range more 0.3375 group penalised
  add ada one: Range more 0.6 group penalised
  expect ada Range is 194.00 within 0.005
  add ada two: Range *= 1.5 group penalised
  add ada web: Range more -0.5 group penalised
  expect ada Range - 93.75 * 1.6 * (1 + 0.3375 * Penalty) * 0.75 is 0
  # Over an alias.
  expect ada max(Charisma@Party) + count(@Party) is 0
  link ada Party bard paladin
  add ada x: Best += max(Charisma@Party) * 100 + min(Charisma@Party) * 10 + count(@Party)
  expect ada Best is 1022
  despawn bard
  expect ada Best is 221

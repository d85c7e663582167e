# Inheritance, curves, and an instant that runs under a tag query.
tags: [PHYSICAL, CRIT, ELEMENTAL, {FIRE: ELEMENTAL}]
curves:
  falloff: {kind: linear, points: [[10, 1], [30, 0.5]]}
templates:
  knight:
    extends: creature
    attributes: {Health: 300}
    modifiers: "Armor{PHYSICAL} += 6"
  creature:
    attributes: {Health: 100, Armor: 0}
    modifiers: Armor += 2
  wand:
    attributes:
      Damage: {parts: {added: sum, more: product}, formula: added * more}
    modifiers: |
      Damage.added{PHYSICAL} += 10
      Damage.added{FIRE} += 20
      Damage.more{ELEMENTAL} += 0.5   # counts for FIRE too
      Damage.more{CRIT} += 1
instants:
  hit:
    - Health -= Damage{*}@weapon * falloff($range) - Armor{*}
    - Hits@weapon += 1 when $range < 20
script: |
  spawn k knight
  spawn w wand
  expect k Armor is 2
  expect k Armor{PHYSICAL} is 8
  do k hit weapon=w $range=0 {PHYSICAL}
  expect k Health is 298
  do k hit {FIRE} $range=20 weapon=w
  expect k Health is 277.5
  do k weapon=w { fire }: Health -= Damage{*|CRIT}@weapon
  expect k Health is 217.5
  expect w Hits is 1
  expect k falloff(99) is 0.5

  # Every right side sees the state before the instant.
  do k: Health = Armor; Armor = Health
  expect k Health is 2
  expect k base(Armor) is 217.5

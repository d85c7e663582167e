tags: [PHYSICAL, ELEMENTAL, {FIRE: [ELEMENTAL]}]

templates:
  creature:
    attributes:
      Level: 5
      Strength: 20
      Agility: 14
      Armor: Agility * 2 + Level
      MaxHealth: Strength * 10 + Level * 12
      Health: {min: 0, max: MaxHealth, pool: clamp}
      Speed: {base: 100, round: floor}
  hero:
    extends: creature
    attributes:
      Attack: {formula: "Damage{*}@Weapon * (1 + Level / 50)", round: nearest}
    modifiers:
      - Attack more 0.5 when Health < MaxHealth / 4
  sword:
    attributes:
      Damage: 18
    modifiers:
      - Damage{PHYSICAL} += Strength@Wielder / 2
      - Damage{FIRE} += 10
      - Damage{ELEMENTAL} increased 0.15

effects:
  burn:
    duration: 40s
    every: 1s
    params: {power: 2}
    stacking: stack
    modifiers: [Speed more -0.1 * $stacks]
    do: [Health -= $power * $stacks]
  battle_cry:
    duration: 1m30s
    modifiers: [Attack increased 0.2]

script: |
  spawn ada hero
  spawn blade sword
  spawn orc1 creature
  spawn orc2 creature
  spawn troll creature
  link ada Weapon blade
  link blade Wielder ada
  add ada belt: Strength += 6
  apply ada burn
  apply ada burn
  apply ada battle_cry

# A character of an action role-playing game, for TickHero. hero_hand_test.go is the same in Go.
tags: [PHYSICAL, FIRE, MELEE]
curves:
  might: {kind: linear, points: [[0, 0], [15, 0.1], [30, 0.35], [45, 0.5], [99, 0.7]]}
templates:
  hero:
    attributes:
      Level: 30
      Experience: 41000
      Gold: 250
      Strength: 20
      Dexterity: 15
      Intelligence: 12
      Vitality: 18
      Wisdom: 10
      Luck: 7
      Weapon.low: 14
      Weapon.high: 26
      Weapon.speed: 1.2
      Weapon.crit: 0.05
      Weapon.weight: 9
      Gear.armor: 120
      Gear.evasion: 40
      Gear.weight: 55
      Shield.block: 0.15
      Swords: 35
      Archery: 10
      Stealth: 5
      Smithing: 22
      Alchemy: 14
      ResistCap: 0.75

      MaxHealth: {formula: Vitality * 10 + Strength * 2 + Level * 5 + 50, round: floor}
      Health: {min: 0, max: MaxHealth, pool: clamp}
      HealthRegen: MaxHealth * 0.01
      MaxStamina: Strength * 3 + Dexterity * 2 + 40
      Stamina: {base: 60, min: 0, max: MaxStamina, pool: ratio}
      StaminaRegen: MaxStamina * 0.05
      MaxMana: Intelligence * 8 + Level * 4
      ManaRegen: Wisdom * 0.2 + 1
      Carry: Strength * 5 + 30
      Load: (Gear.weight + Weapon.weight) / Carry
      MoveSpeed: "Load > 0.6 ? 4.2 : 5.5"
      Armor: Gear.armor + Vitality
      Mitigation: Armor / (Armor + Level * 10)
      Evasion: Gear.evasion + Dexterity * 2
      Dodge: clamp(Evasion / 500, 0, 0.75)
      Block: {formula: Shield.block + Strength * 0.004, max: 0.3 + Level * 0.001}
      Toughness: MaxHealth / (1 - Mitigation)
      Poise: {formula: Strength * 0.6 + Gear.weight * 0.3, round: nearest}
      FireResist: {formula: Wisdom * 0.01, max: ResistCap}
      ColdResist: {formula: Vitality * 0.005, max: ResistCap}
      Scaling: might(Strength)
      AttackPower: Strength * 1.5 + Dexterity * 0.5
      SpellPower: Intelligence * 2 + Wisdom
      Accuracy: Dexterity * 4 + Swords * 2
      AttackSpeed: Weapon.speed * (1 + Dexterity * 0.004)
      CritChance: {formula: Weapon.crit + Luck * 0.003, max: 1}
      CritMultiplier: 1.5 + Luck * 0.01
      Damage:
        parts: {added: sum, increased: sum, more: product}
        formula: added * (1 + increased) * more
      DPS: Damage{PHYSICAL|MELEE} * AttackSpeed * (1 + CritChance * (CritMultiplier - 1))
      Threat: {formula: DPS * 2 + Level, round: floor}
      MagicFind: Luck * 0.02
      Prices: max(1 - Luck * 0.01, 0.5)
    modifiers:
      - Damage.added{PHYSICAL} += (Weapon.low + Weapon.high) / 2
      - Damage.added{MELEE} += AttackPower * 0.2
      - Damage.increased{PHYSICAL} += Scaling
      - Damage.increased{FIRE} += SpellPower / 300

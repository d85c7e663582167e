tags: [PHYSICAL, FIRE, MELEE]
templates:
  sheet:
    attributes:
      Level: 10
      Strength: 20
      Dexterity: 15
      Intelligence: 12
      Vitality: 18
      Health: 100
      Armor.base: 40
      Armor.increased: 0.1
      MaxHealth: Vitality * 10 + Strength * 2 + 50
      HealthRegen: MaxHealth * 0.01
      MaxMana: Intelligence * 8 + Level * 4
      Attack: Strength * 1.5 + Dexterity * 0.5
      Dodge: clamp(Dexterity / 200, 0, 0.75)
      Armor: Armor.base * (1 + Armor.increased)
      Carry: Strength * 5
      Damage:
        parts: {added: sum, increased: sum, more: product}
        formula: added * (1 + increased) * more
    modifiers:
      - Damage.added{PHYSICAL} += 25
      - Damage.added{FIRE} += 10
      - Damage.added{MELEE} += 5
      - Damage.increased{PHYSICAL} += Strength / 200
      - Damage.increased{FIRE} += Intelligence / 300
      - Damage.more += 0.2
  chain:
    attributes:
      {A0: 0, A1: A0 + 1, A2: A1 + 1, A3: A2 + 1, A4: A3 + 1, A5: A4 + 1,
       A6: A5 + 1, A7: A6 + 1, A8: A7 + 1, A9: A8 + 1, A10: A9 + 1}
  sword:
    attributes:
      Damage:
        parts: {added: sum, increased: sum, more: product}
        formula: added * (1 + increased) * more
    modifiers:
      - Damage.added{PHYSICAL} += 25
      - Damage.added{FIRE} += 10
      - Damage.increased{PHYSICAL} += Strength@Wielder / 200
      - Damage.increased{FIRE} += Intelligence@Wielder / 300
  minion:
    attributes:
      Power: Strength@Leader * 0.5
instants:
  hit: Health -= max(Attack@attacker - Armor@defender * 0.5, 1)
effects:
  poison:
    every: 1s
    params: {power: 1}
    do: Health -= $power

tags: [PHYSICAL, FIRE]

templates:
  creature:
    attributes:
      Strength: 10
      Intelligence: 10
      Vitality: 10
      MaxHealth: Vitality * 10 + Strength * 2
      Health: {min: 0, max: MaxHealth, pool: clamp}
      AttackSpeed: 0.5 # attacks a second
      Armor: Presence@Leader # the party aura
  warrior:
    extends: creature
    attributes: {Strength: 50, Presence: Strength / 5}
  mage:
    extends: creature
    attributes: {Strength: 15, Intelligence: 60}
  squire:
    extends: creature
    attributes: {Strength: 12, Vitality: 4}
  troll:
    extends: creature
    attributes: {Strength: 80, Vitality: 29, Armor: 12}

  weapon:
    attributes:
      Damage:
        parts: {added: sum, increased: sum, more: product}
        formula: added * (1 + increased) * more
    modifiers:
      - Damage.increased{PHYSICAL} += Strength@Wielder / 200
      - Damage.increased{FIRE} += Intelligence@Wielder / 300
  sword:
    extends: weapon
    modifiers: ["Damage.added{PHYSICAL} += 25", "Damage.added{FIRE} += 10"]
  wand:
    extends: weapon
    modifiers: ["Damage.added{FIRE} += 15"]
  club:
    extends: weapon
    modifiers: ["Damage.added{PHYSICAL} += 45"]

instants:
  # Armor stops blows, and not fire. A weapon that is mostly fire sets its target alight.
  hit:
    - Health -= max(Damage{PHYSICAL}@weapon - Armor, 0) + Damage{FIRE}@weapon
    - apply self burn weapon=weapon when Damage{FIRE}@weapon > Damage{PHYSICAL}@weapon
  potion: Health += MaxHealth / 4

effects:
  burn:
    duration: 3s
    every: 1s
    stacking: refresh
    do: Health -= snapshot(Damage{FIRE}@weapon) / 3
  battle_cry:
    duration: 4s
    modifiers: [Strength increased 0.4, AttackSpeed more 1]

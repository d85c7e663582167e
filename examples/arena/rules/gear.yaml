# An item is an effect without a duration. Its affixes are parameters, rolled when it is put on.
tables:
  gear.csv: {rows: effects, extends: item}

effects:
  item:
    params: {power: 0, armor: 0, vitality: 0, crit: 0}
    modifiers: [Power += $power, Armor += $armor, Vitality += $vitality, Crit += $crit / 100]
  weapon: {extends: item, labels: wielded, replaces: wielded}
  leeching_weapon:
    extends: weapon
    triggers: [{name: leech, after: take, as: attacker, tags: PHYSICAL, do: Health += round($lost * 0.1)}]
  flaming_weapon:
    extends: weapon
    modifiers: Damage{FIRE} increased 0.25
    triggers: [{name: ignite, after: hit, as: attacker, tags: PHYSICAL, chance: 0.3, cooldown: 3s, do: apply target burn caster=self}]
  thorny_armor:
    extends: item
    triggers: [{name: thorns, after: hit, tags: PHYSICAL, do: "do attacker take{PHYSICAL} attacker=self $amount=$armor / 5"}]
  # Each piece carries the set's bonus, and the group makes it count once.
  wolf_piece:
    extends: item
    labels: wolf_set
    modifiers: Haste += 0.25 when stacks(wolf_set) >= 2 group wolf_set

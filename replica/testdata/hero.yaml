# A hero of an action RPG, for the tests of prediction.
tags: [FIRE]
templates:
  hero:
    attributes:
      Level: 30
      Experience: 41250
      Gold: 1200
      Strength: 20 + Strength@Gear
      Intellect: 35 + Intellect@Gear
      Vitality: 25 + Vitality@Gear
      Armor: Armor@Gear
      Haste: 1.15
      Crit: 0.2
      Speed: 5
      MaxHealth: Vitality * 10
      MaxMana: Intellect * 4
      Health: {min: 0, max: MaxHealth, pool: ratio}
      Mana: {min: 0, max: MaxMana, pool: clamp}
      Rage: {base: 0, min: 0, max: 100}
      Damage: Strength + Intellect
      Dealt: 0
    triggers:
      - becomes: Health > 0
        do: [apply self regeneration, apply self swinging, apply self well_fed]
  item:
    attributes: {Strength: 3, Intellect: 4, Vitality: 5, Armor: 12, Durability: 100, Price: 250}
  wolf:
    attributes: {Health: MaxHealth@Master / 2}
  dummy:
    attributes: {Health: 100000}
instants:
  hit: Health -= $amount
effects:
  regeneration: {every: 0.25, do: [Mana += 3, Health += 1]}
  swinging: {every: 1.7, do: Rage += 1}
  well_fed: {duration: 1800s, modifiers: Vitality += 3}
  frenzy: {duration: 6s, stacking: stack, max_stacks: 5, modifiers: Haste increased 0.07}
  barrier: {duration: 4s, params: {size: "roll(20, 40)"}, modifiers: Armor += $size}
  renewal: {duration: 9s, every: 1s, do: Health += Intellect / 7}
  stun: {duration: 2s}
  curse: {duration: 30s, ends_with: caster, modifiers: Strength -= 4, on_end: Gold += 1}
abilities:
  skill: {requires: not stacks(stun), interrupt: stacks(stun), cooldown_rate: Haste}
  strike: {extends: skill, cooldown: 0.7s, do: ["Dealt += Damage * (1 + chance(Crit))", apply self frenzy]}
  fireball: {extends: skill, cost: {Mana: 25}, cast: 1.2s, cooldown: 3s, do: "Dealt += Damage{FIRE} * 3"}
  dash: {extends: skill, cooldown: 5s, charges: 2, do: Rage += 5}
  ward: {extends: skill, cost: {Mana: 20}, cooldown: 8s, do: apply self barrier}
  renew: {extends: skill, cost: {Mana: 15}, cooldown: 4s, do: apply self renewal}

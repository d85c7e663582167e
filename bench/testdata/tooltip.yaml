# A hero with gear and a party, over whom the player holds a potion.
templates:
  hero:
    attributes:
      Strength: 20
      Leadership: 2
      Armor: Strength * 2 + Leadership@Party
      Attack: Strength * 1.5
      Health: {min: 0, max: Strength * 10, pool: ratio}
effects:
  gear: {params: {power: 1}, modifiers: [Armor += $power, Attack increased $power / 100]}
  potion: {duration: 1m, params: {power: 1}, modifiers: Strength += $power}

# Loaded over hero.yaml, this gives the hero many kinds of state that a replay has to get right.
effects:
  zeal:
    duration: 5 / Haste
    duration_rate: Haste
    every: 1 / Haste
    first: 0
    stacking: stack
    max_stacks: 2 + Level / 15
    do: ["Rage += pick(1, 2, 3)", "Durability@Gear -= 1 by random() limit 2"]
    triggers:
      - {becomes: Mana < 300, every: 0.37s, name: drip, do: Mana += 2}
      - {after: use strike, chance: 0.5, cooldown: 1.3s, do: "remaining(ward) -= 0.3"}
      - {after: end frenzy, do: Gold += 1}
      - {before: apply barrier, do: $size += 5}
  bulk: {duration: 2.2s, stacking: strongest, params: {x: "roll(1, 9)"}, rank: $x, modifiers: [Vitality += $x, Intellect -= $x]}
  swift: {every: 0.9 / Haste, until: Rage > 90, do: Rage += 2, on_end: Rage = 0}
abilities:
  strike: {extends: skill, cooldown: 0.7s, do: ["Dealt += Damage * (1 + chance(Crit))", apply self frenzy, apply self bulk]}
  dash: {extends: skill, cooldown: 2s, charges: Level / 10, do: [apply self zeal, apply self swift when not stacks(swift), else remove self bulk random 1, "Health -= roll(1, 30) times 2"]}

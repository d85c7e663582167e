# The saves in this folder were written under these rules. Leave them as they are.
tags: [MELEE, SPELL, {BLAZE: [SPELL]}]
constants: {CritFactor: 1.75}
groups: {aura: [1, 0.5]}
templates:
  creature:
    attributes:
      Vitality: 30
      Power: 11.3
      Armor: 7
      Haste: 1
      Crit: 0.27
      Health: {min: 0, max: Vitality * 10, pool: ratio}
      Mana: {base: 120, min: 0, max: 120}
      Damage: {parts: {added: sum, increased: sum}, formula: added * (1 + increased)}
      Taken: 0
      Dealt: 0
      Deaths: 0
      Scares: 0
      Swings: 0
      Rage: 0
      Gold: 0
      Marks: 0
      Order: 0
    modifiers:
      - Damage.added += Power
      - Damage.increased{BLAZE} += 0.15
      - Damage.increased{MELEE} += Rage / 300
    triggers:
      - {becomes: Health <= 0, do: [Deaths += 1, Health = Vitality * 10, remove self harm]}
      - {becomes: Health < Vitality * 7, cooldown: 4s, do: [Scares += 1, apply self shield]}
      - {after: take, cooldown: 1300ms, chance: 0.6, do: "Rage += roll(1, 4)"}
  leader:
    extends: creature
    attributes:
      Morale: Power@Party / 7 + max(Armor@Party) + count(@Party)
    triggers:
      - {after: take, as: attacker, tags: SPELL, chance: 0.35, do: apply self quickened}
instants:
  take:
    - $net = $amount * 100 / (100 + Armor)
    - Health -= $net
    - Taken += $net
    - Dealt@attacker += $net
  strike:
    - $damage = Damage{*} * (0.9 + 0.2 * random())
    - $damage *= CritFactor when Crit > 0 and chance(Crit)
    - Swings += 1
    - do victim take{*} attacker=self $amount=$damage
    - apply victim sunder caster=self when chance(0.4)
    - do victim take{*} attacker=self $amount=dice(2, 6) when chance(0.25)
  swing: do self strike{MELEE} victim=Foes
  count_off:
    - Marks = Order@caller
    - Order@caller += 1
  loot:
    - Gold += roll(1, 1000)
    - Gold += random() when Gold < 0 and chance(0.5)
    - Gold += dice(3, 8)
effects:
  fighting: {every: 1700ms, period_rate: Haste, do: do self swing}
  regeneration: {every: 2s, do: [Mana += 9.5, Health += 1.25]}
  shield:
    duration: 5s
    stacking: refresh
    params: {left: 20 + Vitality / 3}
    modifiers: Armor += $left / 10
    triggers:
      - before: take
        do:
          - $soaked = min($left, $amount / 2)
          - $left -= $soaked
          - $amount -= $soaked
      - {becomes: $left <= 0, do: end}
  burn:
    labels: harm
    duration: 6500ms
    every: 1100ms
    stacking: stack
    max_stacks: 3
    per: caster
    do: do self take{BLAZE} attacker=caster $amount=snapshot(Damage{BLAZE}@caster) / 9 * $stacks + random()
    on_expire: Rage += 1
  sunder:
    labels: harm
    duration: 7 + 2 * random()
    stacking: stack
    max_stacks: 5
    ends_with: caster
    modifiers: Armor -= 1.5 * $stacks
  quickened: {duration: 3300ms, stacking: extend, modifiers: Haste increased 0.37}
  venom:
    duration: 9700ms
    every: 1300ms
    duration_rate: Haste
    period_rate: Haste * (1 - stacks(dazed) / 2)
    do: "Health -= roll(2, 5)"
    triggers: [{after: take, cooldown: 2100ms, do: Marks += 1}]
  banner:
    duration: 4 + $might
    stacking: strongest
    rank: $might
    params: {might: 2}
    modifiers: Power += $might group aura
  dazed:
    clock: turn
    duration: 3
    every: 1
    stacking: refresh
    do: Rage += 2
    on_end: "Gold += roll(1, 6)"
    triggers: [{after: take, cooldown: 2, do: Scares += 1}]
  fleeing: {until: Health > Vitality * 9, stacking: ignore, modifiers: Armor more 0.2}
abilities:
  fireball:
    cost: {Mana: 14}
    cast: 1900ms
    cooldown: 3s
    cooldown_rate: Haste
    interrupt: stacks(dazed) and Health < Vitality * 3
    params: {boost: 1 + random()}
    on_use: Rage += 1
    do:
      - do victim take{BLAZE} attacker=self $amount=Damage{BLAZE} * $boost
      - apply victim burn caster=self
  bash:
    charges: 2
    cooldown: 5 + random()
    do: ["do self strike{MELEE} victim=victim", apply victim dazed]
  volley:
    cost: {Mana: 20}
    cooldown: 6100ms
    do:
      - $each = roll(4, 9)
      - do Foes take attacker=self $amount=$each
      - apply Foes venom
  rally:
    clock: turn
    cooldown: 4
    do:
      - $might = roll(1, 5)
      - Mana@Party += 3
      - apply Party banner $might=$might
      - do Party count_off caller=self

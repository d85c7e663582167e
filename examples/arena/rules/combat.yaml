# What every fighter has in common. The game links four aliases, which need a map:
# Target (the nearest foe, once it is in reach), Foes and Allies (those close by), and a pet's Master.
tags: [PHYSICAL, FIRE]
constants: {CritBonus: 0.5, Thinking: 0.25}

templates:
  unit:
    attributes:
      Vitality: 100
      Power: 10
      Armor: 0
      Crit: 0.05
      Haste: 1
      Speed: 3 # metres a second
      Reach: 1.5
      Aura: 0
      Bounty: 0
      Gold: 0
      Health: {min: 0, max: Vitality, pool: missing}
      Damage: Power
      Defence: 0
      Ready: Health > 0 and count(@Target) and not stacks(stun) and not stacks(casting)
    modifiers:
      - Armor += max(Aura@Allies) # only the best aura nearby counts
      - Defence{PHYSICAL} += Armor
    triggers:
      - {name: death, becomes: Health <= 0, do: apply self dead}
      - {name: ready, priority: -1, becomes: Ready, every: Thinking, do: do self act} # waits for the gear to be put on

instants:
  act: use self attack # comes after a fighter's own tactics, so a cast goes first
  # A blow can crit, and sets off procs.
  hit:
    - $crit = chance(Crit@attacker)
    - do self take{*} attacker=attacker $amount=$power * Damage{*}@attacker * (1 + $crit * CritBonus)
  # All damage ends up here, so shields and kill credit see burns and thorns too.
  take:
    - $lost = min(round($amount * 100 / (100 + Defence{*})), Health)
    - Health -= $lost

effects:
  dead: {replaces: passing, immune: passing, modifiers: [Health = 0, Aura = 0], x-log: dies}
  meditating: {labels: passing, every: 1s, do: Mana += 8}

  shield:
    labels: passing
    duration: 6s
    params: {left: 0}
    x-log: is shielded
    triggers:
      - before: take
        do:
          - $soaked = min($left, $amount)
          - $amount -= $soaked
          - $left -= $soaked
          - end when $left <= 0
  burn:
    labels: passing
    duration: 4s
    every: 1s
    stacking: refresh
    per: caster
    do: do self take{FIRE} attacker=caster $amount=snapshot(Damage{FIRE}@caster) * 0.2
    x-log: burns

  # Crowd control has diminishing returns: each stun halves the next, until 8 s pass without one.
  stun:
    labels: passing
    duration: 2 * 0.5 ^ stacks(wary)
    stacking: refresh
    modifiers: Speed = 0
    on_apply: apply self wary
    x-log: is stunned
  wary: {labels: passing, duration: 8s}
  chill: {labels: passing, duration: 3s, stacking: refresh, modifiers: [Speed more -0.5, Haste more -0.3], x-log: is chilled}

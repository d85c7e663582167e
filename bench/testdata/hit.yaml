# For Hit and Refused.
tags: [ATTACK]
templates:
  unit:
    attributes:
      Health: {base: 1000, min: 0}
      Attack: 100
    triggers:
      - becomes: Health <= 0
        do: [Deaths += 1, remove self buff]
      - after: take
        as: attacker
        when: $lost > 0 and Health@target <= 0
        do: Kills += 1
instants:
  take:
    - $lost = min($amount, Health)
    - Health -= $lost
  strike: do victim take{ATTACK} attacker=self $amount=Attack
effects:
  shield:
    duration: $lasts
    params: {left: 0, lasts: 30}
    modifiers: Shield += $left
    triggers:
      - before: take
        do:
          - $soaked = min($left, $amount)
          - $amount -= $soaked
          - $left -= $soaked
          - end when $left <= 0
  leech:
    labels: buff
    triggers: [{after: take, as: attacker, tags: ATTACK, do: Health += $lost * 0.1}]
  frenzy:
    requires: Health < Attack
    modifiers: Attack more 0.5
abilities:
  bash: {cooldown: 6s, do: Bashes += 1}

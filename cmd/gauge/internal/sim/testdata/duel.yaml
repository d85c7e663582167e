# A minute in which each side swings once a second, with crits, a proc and a burn.
templates:
  fighter:
    attributes:
      Health: {min: 0, max: 10000, pool: clamp}
      Attack: 50
      Armor: 10
      Crit: 0.25
instants:
  take: Health -= $amount
effects:
  swing:
    every: 1s
    do: do victim take attacker=self $amount=(Attack - Armor@victim) * (1 + chance(Crit))
  ember:
    triggers:
      - {after: take, as: attacker, chance: 0.2, do: apply target burn caster=self}
  burn:
    duration: 4s
    every: 1s
    stacking: refresh
    do: Health -= Attack@caster / 10
script: |
  spawn a fighter
  spawn b fighter
  apply a ember
  apply b ember
  apply a swing victim=b
  apply b swing victim=a
  tick 1m
  print b (10000 - Health) / $time as dps

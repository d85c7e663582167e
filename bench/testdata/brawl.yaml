# The whole fight of Brawl5k. brawl_hand_test.go is the same in Go.
templates:
  monster:
    attributes:
      MaxHealth: 600
      Health: {base: 600, min: 0}
      Attack: 100
      Armor: 50
      SwingTime: 1
      HitChance: 0.85
      CritChance: 0.2
      Thorns: 5
      Mitigation: 100 / (100 + Armor)
      Taken: 0
      Deaths: 0
    triggers:
      - becomes: not stacks(swing) and not stacks(stun)
        do: use self swing
      # The dead get up again, so that the fight goes on for as long as it is measured.
      - becomes: Health <= 0
        do: [Deaths += 1, Health = MaxHealth, remove self ailment]
      - {after: hit, do: do attacker take $amount=Thorns}
      - {after: hit, as: attacker, chance: 0.3, do: apply target poison}
      - {after: hit, as: attacker, chance: 0.15, do: apply target ignite $power=$damage * 0.1}
      - {after: hit, as: attacker, chance: 0.1, do: apply target stun}
instants:
  take: [Health -= $amount, Taken += $amount]
  hit: do self take $amount=$damage * Mitigation
abilities:
  swing:
    requires: not stacks(stun)
    cooldown: SwingTime
    do: do Foe hit attacker=self $damage=Attack * (1 + chance(CritChance)) when chance(HitChance)
effects:
  poison:
    labels: ailment
    duration: 4s
    every: 1s
    stacking: stack
    max_stacks: 3
    do: do self take $amount=6 * $stacks
  ignite:
    labels: ailment
    duration: 2s
    every: 500ms
    stacking: refresh
    params: {power: 0}
    do: do self take $amount=$power
  stun: {labels: ailment, duration: 500ms, stacking: refresh}

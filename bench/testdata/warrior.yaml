# A warrior who tries all his abilities 2,500 times in a fight, and is mostly refused. warrior_test.go has the same fight in Go.
templates:
  warrior:
    attributes: {Power: 0, Rage: {base: 0, min: 0, max: 100}}
  dummy:
    attributes: {Taken: 0}
instants:
  hit: [Taken@Foe += $share * Power, apply self enraged]
effects:
  gcd: {duration: 1500ms}
  enraged: {duration: 10s, stacking: refresh, modifiers: Power += 100}
  swinging: {every: 2s, do: [do self hit $share=1, Rage += 16]}
  deciding: {every: 120ms, do: [use self crush, use self whirl, use self thirst, use self slam when Rage > 50]}
abilities:
  special: {requires: not stacks(gcd), on_use: apply self gcd}
  crush: {extends: special, cooldown: 31s, do: do self hit $share=5}
  whirl: {extends: special, cooldown: 8s, cost: {Rage: 10}, do: do self hit $share=3}
  thirst: {extends: special, cooldown: 4s, cost: {Rage: 10}, do: do self hit $share=2}
  slam: {extends: special, cost: {Rage: 20}, do: do self hit $share=1}

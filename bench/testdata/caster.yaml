# A mage who works through a priority list. caster_hand_test.go has the same fight in Go.
templates:
  mage:
    attributes:
      SpellPower: 0
      Crit: 0.25
      Mana: {base: 3000, min: 0, max: 3000}
      Casts: 0
    triggers:
      - becomes: not stacks(gcd) and not stacks(casting)
        every: 500ms
        do:
          - use self ignite when not stacks(burning@Foe)
          - else use self blast
          - else use self bolt
          - else use self wand
      - {after: use spell, do: Casts += 1}
      - {after: hit, cooldown: 30s, chance: 0.15, do: apply self inspired}
  dummy:
    attributes: {Taken: 0, Frailty: 1}
instants:
  hit:
    - $damage = $flat + $share * SpellPower
    - $damage *= 1.5 when chance(Crit)
    - do Foe take $amount=$damage
  take: Taken += $amount * Frailty
effects:
  gcd: {duration: 1500ms}
  meditation: {every: 2s, do: Mana += 90}
  inspired: {duration: 10s, stacking: refresh, modifiers: SpellPower += 200}
  burning: {duration: 12s, every: 2s, do: do self take $amount=40 + snapshot(SpellPower@caster) * 0.2}
  scorched: {duration: 15s, stacking: stack, max_stacks: 5, modifiers: Frailty += 0.02 * $stacks}
abilities:
  spell: {labels: spell, on_use: apply self gcd}
  ignite: {extends: spell, cost: {Mana: 120}, do: apply Foe burning caster=self}
  blast: {extends: spell, cost: {Mana: 200}, cast: 2s, cooldown: 8s, do: do self hit $flat=400 $share=0.9}
  bolt: {extends: spell, cost: {Mana: 90}, cast: 1500ms, do: [do self hit $flat=200 $share=0.5, apply Foe scorched]}
  wand: {on_use: apply self gcd, do: do self hit $flat=100 $share=0}

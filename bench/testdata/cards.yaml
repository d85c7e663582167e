# A duel of cards, which BenchmarkSearch plays in every way. search_hand_test.go has the same game in Go.
templates:
  duellist:
    attributes:
      Health: {base: 60, min: 0}
      Block: {base: 0, min: 0}
      Energy: {base: 3, min: 0}
      Strength: 0
instants:
  attack: do Foe take attacker=self $amount=$damage + Strength
  take:
    - $blocked = min(Block, $amount)
    - Block -= $blocked
    - Health -= $amount - $blocked
  rest: [Energy = 3, Block = 0]
effects:
  exposed:
    clock: turn
    duration: 2
    stacking: extend
    triggers: [{before: take, do: $amount = floor($amount * 1.5)}]
  pumped: {clock: turn, duration: 1, stacking: stack, modifiers: Strength += 2 * $stacks}
  spiked:
    triggers: [{after: take, when: Block > 0, do: Health@attacker -= 1}]
abilities:
  jab: {cost: {Energy: 1}, do: do self attack $damage=6}
  guard: {cost: {Energy: 1}, do: Block += 7}
  crush: {cost: {Energy: 2}, do: [do self attack $damage=8, apply Foe exposed]}
  pump: {cost: {Energy: 1}, do: apply self pumped}
  pass: {do: [do Foe attack $damage=9, do self rest]}

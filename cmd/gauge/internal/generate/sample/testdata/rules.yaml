tags: [FIRE, COLD]
stand_ins: {draw: [Hand += 1]}
tables: {kinds.csv: {rows: templates, extends: unit, enums: {Kind: Kind}}}
templates:
  unit:
    attributes:
      Health: 100
      Kind: 0
      Might: Level + Might@Master
      Damage: {parts: [added], formula: added}
      # Names that are no Go identifiers, or that want the same one.
      max health: 1
      max_health: 2
      2-handed: 3
      体力: 4
      func: 5
      '"); panic("*/': 6
      '`%d {{.}}`': 7
      '+': 8
    modifiers: Damage.added{FIRE} += 10
instants:
  take: Health -= $amount
  hit:
    - $dealt = $power * (1 + Damage{*}@attacker)
    - do self take attacker=attacker $amount=$dealt
  trade: [Health@giver -= $index + 1 times 2, Health@taker += 3]
  sweep: do Foes take $amount=1 when count(@Foes)
  turn: draw
effects:
  stun: {clock: turn, duration: 1}
  leech: {triggers: [{after: take, as: attacker, do: Health += 1 + $bonus}]}
  blessing: {params: {size: 1}, stacking: refresh, modifiers: Health += $size * Might@caster}
  small_blessing: {extends: blessing, params: {size: 0.5}}
  'bad"`\ name': {params: {'a "b"': 1}, modifiers: 'Health += $`a "b"` + Health@`the */ giver`'}
abilities:
  bash:
    params: {power: 2}
    do: do victim hit attacker=self $power=$power
    text: Deals {$power}
script: [spawn a unit, base a Level 1, link a Bag a]

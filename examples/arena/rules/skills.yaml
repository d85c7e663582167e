tables:
  skills.csv: {rows: abilities}

abilities:
  skill:
    requires: [count(@Target), not stacks(stun)]
    interrupt: stacks(stun)
    cooldown_rate: Haste
    params: {power: 1}
  blow: {extends: skill, do: "do Target hit{PHYSICAL} attacker=self $power=$power"}
  sweep: {extends: skill, requires: count(@Foes) > 1, do: "do Foes hit{PHYSICAL} attacker=self $power=$power"}
  stunning_blow:
    extends: skill
    do:
      - do Target hit{PHYSICAL} attacker=self $power=$power
      - apply Target stun
  spell: {extends: skill, params: {mana: 0}, cost: {Mana: $mana}}
  fire_spell:
    extends: spell
    text: Deals {$power * Damage{FIRE} as 0} fire damage after {cast} s, for {cost.Mana} mana.
    do:
      - do Target hit{FIRE} attacker=self $power=$power
      - apply Target burn caster=self
  frost_spell: {extends: spell, requires: count(@Foes), do: apply Foes chill}
  warding_spell: {extends: spell, do: apply friend shield $left=Power * $power}

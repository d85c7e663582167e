package main

import "github.com/archegauge/arche-gauge/gauge"

// tacticsRules uses every word by which lines and triggers choose, repeat and refuse.
func tacticsRules() gauge.Rules {
	number, formula := gauge.Number, gauge.Formula
	return gauge.Rules{
		Templates: []gauge.TemplateSpec{{
			Name: "soldier",
			Attributes: []gauge.Attribute{
				{Name: "Health", Base: number(211.3), Min: number(0), Max: number(211.3)},
				{Name: "Damage", Base: number(7.7)}, {Name: "Haste", Base: number(1)}, {Name: "Focus", Base: number(0), Max: number(9.1)},
				{Name: "Streak", Base: number(1), Max: number(1e308)},
			},
			Triggers: []gauge.Trigger{
				{Becomes: "Health > 0", Do: []string{"apply self swinging"}},
				{Name: "rotation", Becomes: "Health > 0 and not stacks(busy) and not stacks(casting)", Every: formula("0.13 + random() / 9"), Do: []string{
					"use self mend friend=Party when Health@Party < 90 and not same(Party, self) by Health@Party",
					"else use self curse victim=Foes when not stacks(poison@Foes)",
					"else use self storm when Focus > 3",
					"else use self flurry",
				}},
				{Name: "parry", Before: "take", Priority: 1, Chance: number(0.07), Do: []string{"refuse", "Focus += 0.9"}},
				{Before: "apply debuff", When: "stacks(ward)", Do: []string{"refuse", "remove self ward newest 1"}},
				{Before: "apply poison", As: "caster", Do: []string{"$power *= 1 + Focus / 17"}},
				{After: "apply debuff", Do: []string{"Focus += $power * 0.3"}},
				{After: "end debuff", Do: []string{"apply self ward when chance(0.4)", "else Health += 1.3"}},
				{After: "use spell", Do: []string{"Streak *= 1e41"}},
				{After: "take", As: "attacker", Echo: true, Chance: number(0.19), Do: []string{"do Foes take attacker=self $amount=$amount * 0.7 by random() limit 1"}},
			},
		}},
		Instants: []gauge.InstantSpec{{Name: "take", Lines: []string{
			"$was = Health",
			"Health -= $amount",
			"then Focus += ($was - Health) / 31",
		}}},
		Effects:   tacticsEffects(),
		Abilities: tacticsAbilities(),
	}
}

func tacticsEffects() []gauge.EffectSpec {
	number, formula := gauge.Number, gauge.Formula
	return []gauge.EffectSpec{
		{Name: "busy", Duration: formula("1.1 / Haste")},
		{Name: "ward", Duration: formula("5 + random()"), MaxStacksFormula: "1 + Focus / 3", Modifiers: modifiers("Haste more 0.07")},
		{
			Name: "swinging", Every: formula("1.9 / Haste"), First: formula("random()"),
			Do: []string{"$blow = pick(5.3, 2.9, Focus - 1)", "do Foes take attacker=self $amount=Damage * $blow * 0.37 when Health@Foes > 0 by Health@Foes limit 1"},
		},
		{
			Name: "poison", Labels: []string{"debuff"}, Params: map[string]float64{"power": 1}, Stacking: gauge.StackingStack, MaxStacksFormula: "2 * Haste@caster",
			Duration: formula("3.5 / Haste"), Every: formula("0.7 / Haste"), First: number(0),
			Do: []string{"do self take attacker=caster $amount=$power * $stacks * 1.3"},
		},
		{Name: "chill", Labels: []string{"debuff"}, Params: map[string]float64{"power": 1}, Duration: number(4.1), MaxStacks: 3, Modifiers: modifiers("Damage more -0.11 * $power")},
	}
}

func tacticsAbilities() []gauge.AbilitySpec {
	number, formula := gauge.Number, gauge.Formula
	busy := []string{"apply self busy"}
	return []gauge.AbilitySpec{
		{
			Name: "mend", Labels: []string{"spell"}, Per: "friend", Cooldown: number(9.7), Cast: formula("0.7 / Haste"), OnUse: busy,
			Do: []string{"Health@friend += dice(2, 6) * 1.1", "remove friend debuff random 1", "else remove friend ward oldest 1"},
		},
		{
			Name: "curse", Labels: []string{"spell"}, Cooldown: number(4.3), ChargesFormula: "Haste * 1.5", OnUse: busy,
			Do: []string{"apply victim poison caster=self $power=0.9 + $index / 7 times roll(1, 3)"},
		},
		{
			Name: "storm", Labels: []string{"spell"}, Cost: map[string]gauge.Value{"Focus": formula("5.3 - Haste * 3")}, Cooldown: number(3.7), OnUse: busy,
			Do: []string{"do Foes take attacker=self $amount=Damage * 0.7 ^ $index + Health@Foes / 53 by -Health@Foes limit 3", "apply Foes chill when chance(0.5)"},
		},
		{Name: "flurry", OnUse: busy, Do: []string{"do Foes take attacker=self $amount=Damage * 0.31 + $index by random() limit 1 times 2"}},
	}
}

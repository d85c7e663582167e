package main

import "github.com/archegauge/arche-gauge/gauge"

// fightRules uses every kind of line, trigger and roll, with rates, groups and constants. Its rates
// and weights are inexact, since timers and groups multiply and divide by them.
func fightRules() gauge.Rules {
	number, formula := gauge.Number, gauge.Formula
	return gauge.Rules{
		Tags:      []gauge.Tag{{Name: "FIRE"}},
		Constants: []gauge.Constant{{Name: "Crit", Value: number(1.73)}, {Name: "Soak", Value: formula("Crit * 37.1 + 0.3")}},
		Groups:    []gauge.Group{{Name: "fading", Weights: []float64{1, 0.869, 0.571}}},
		Templates: []gauge.TemplateSpec{
			{
				Name: "fighter",
				Attributes: []gauge.Attribute{
					{Name: "Health", Min: number(0), Max: formula("173.3 + Armour * 1.7"), Pool: gauge.PoolRatio},
					{Name: "Mana", Base: number(61.7), Min: number(0), Max: number(97.3)},
					{Name: "Damage", Base: number(11.3)}, {Name: "Armour", Base: number(7.7)}, {Name: "Haste", Base: number(1.03)},
					{Name: "Deaths", Base: number(0)}, {Name: "Kills", Base: number(0)},
					{Name: "Morale", Formula: "max(Kills@Party) * 0.3 - min(Health@Party) / 911 + count(@Party) * 0.1 + stacks(fury@Party) * 0.07"},
				},
				Modifiers: modifiers("Damage{FIRE} more 0.13"),
				Triggers: []gauge.Trigger{
					{Becomes: "Health <= 0", Do: []string{"Deaths += 1", "Health = 90 + dice(3, 20)", "remove self debuff", "apply self shield"}},
					{After: "take", As: "attacker", When: "$lost > 0 and Health@target <= 0", Do: []string{"Kills += 1"}},
					{After: "take", As: "attacker", Chance: formula("0.21 + Morale / 97"), Cooldown: formula("0.7 + random()"), Do: []string{"Mana += $lost * 0.9", "apply self fury"}},
				},
			},
			{
				Name: "champion", Extends: "fighter", Defaults: []gauge.Default{{Attribute: "Armour", Value: formula("Soak / 3.1")}},
				Triggers: []gauge.Trigger{{After: "take", Do: []string{"do attacker take attacker=self $amount=$lost * 0.17 + 0.1"}}},
			},
		},
		Instants: []gauge.InstantSpec{{Name: "take", Lines: []string{
			"$lost = min($amount * Soak / (Soak + Armour), Health)",
			"Health -= $lost",
			"stacks(fury) -= 1 when chance(0.1)",
		}}},
		Effects:   fightEffects(),
		Abilities: fightAbilities(),
	}
}

func fightEffects() []gauge.EffectSpec {
	number, formula := gauge.Number, gauge.Formula
	return []gauge.EffectSpec{
		{
			Name: "gear", ParamFormulas: map[string]string{"quality": "roll(3, 19) / 37"},
			Modifiers: modifiers("Damage *= 1 + $quality group fading", "Haste more $quality * 0.3 group fading", "Armour += snapshot(dice(2, 6) * 0.7) group best"),
		},
		{
			Name: "burn", Labels: []string{"debuff"}, Stacking: gauge.StackingRefresh, Per: "caster", Params: map[string]float64{"power": 1},
			Duration: formula("2.9 + min($remaining, 1.1)"), Every: number(0.7), PeriodRate: "Haste@caster",
			Do:       []string{"$power *= 1.07", "do self take{FIRE} attacker=caster $amount=$power"},
			OnExpire: []string{"apply self chill when chance(0.5)"},
		},
		{Name: "chill", Labels: []string{"debuff"}, Duration: number(1.9), MaxStacks: 3, Modifiers: modifiers("Haste more -0.23 group fading")},
		{
			Name: "fury", Stacking: gauge.StackingStack, MaxStacks: 5, Duration: number(4.3), DurationRate: "1.1 / Haste",
			Modifiers: modifiers("Damage increased $stacks * 0.031", "Haste increased $stacks * 0.017"),
		},
		{
			Name: "shield", Replaces: []string{"fury"}, Immune: []string{"chill"}, Duration: number(3.3), ParamFormulas: map[string]string{"left": "Soak * (0.3 + random())"},
			Triggers: []gauge.Trigger{{Before: "take", Do: []string{"$soaked = min($left, $amount * 0.83)", "$amount -= $soaked", "$left -= $soaked", "end when $left <= 0"}}},
		},
	}
}

func fightAbilities() []gauge.AbilitySpec {
	number, formula := gauge.Number, gauge.Formula
	return []gauge.AbilitySpec{
		{
			Name: "strike", Cooldown: number(1.3), Charges: 2, CooldownRate: "Haste",
			Do: []string{"do victim take attacker=self $amount=Damage * (chance(0.2) ? Crit : 1) + roll(1, 6) * 0.3", "remaining(spell) -= 0.37"},
		},
		{
			Name: "fireball", Labels: []string{"spell"}, Cost: map[string]gauge.Value{"Mana": formula("Damage * 0.41")},
			Cooldown: formula("2.1 + random()"), Cast: formula("0.9 / Haste"), Interrupt: "Health < 40",
			Do: []string{"$fire = Damage{FIRE}", "do victim take{FIRE} attacker=self $amount=$fire * 1.3", "apply victim burn caster=self $power=$fire * 0.11"},
		},
		{
			Name: "rally", Labels: []string{"spell"}, Cooldown: number(7.1), Requires: []string{"Health < 150"},
			OnUse: []string{"apply Party fury", "remaining(debuff@Party) *= 0.61"}, Do: []string{"use self strike victim=victim"},
		},
	}
}

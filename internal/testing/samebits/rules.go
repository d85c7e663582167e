package main

import (
	"fmt"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// rules uses every operator, function, operation, reducer, rounding, pool and
// stacking policy. Its numbers are inexact and its products feed sums, since
// that is where a fused multiply-add shows.
func rules() gauge.Rules {
	points := []expr.Point{{X: 0, Y: 0.3}, {X: 7.7, Y: 1.9}, {X: 31.3, Y: 2.3}, {X: 97.1, Y: 11.7}}
	return gauge.Rules{
		Tags:   []gauge.Tag{{Name: "ELEMENTAL"}, {Name: "FIRE", Implies: []string{"ELEMENTAL"}}, {Name: "MELEE"}},
		Curves: []gauge.Curve{{Name: "ramp", Kind: expr.Linear, Points: points}, {Name: "stairs", Kind: expr.Step, Points: points}},
		Templates: []gauge.TemplateSpec{
			{Name: "unit", Attributes: attributes(), Modifiers: modifiers(
				"Damage.added += Strength * 0.37 + Level",
				"Damage.added{FIRE} += Wits ^ 1.13",
				"Damage.increased{MELEE} += Agility / 173",
				"Damage.more{ELEMENTAL} += log(1 + Wits) / 19",
				"Damage.more += 0.07",
				"Speed increased Agility * 0.0031",
				"Speed more 0.13",
				"Speed *= 1.07",
				"Speed /= 1 + Armour / 977",
				"Speed -= Strength * 0.003",
				"Best += Agility * 0.9", "Best += Wits * 1.1",
				"Worst += Agility * 0.9", "Worst += Wits * 1.1",
			)},
			{Name: "berserker", Extends: "unit", Modifiers: modifiers(
				"Strength += 5.3 when Health < MaxHealth * 0.5",
				"Agility += Agility * 0.1 + Speed * 0.03",
				"Wits += Armour * 0.011",
			)},
		},
		Instants: []gauge.InstantSpec{{Name: "hit", Lines: []string{
			"Health -= Damage{*}@attacker * Mitigation * $power + 0.1",
			"Health@attacker += Damage{*}@attacker * 0.03",
			"Mana *= 0.93",
			"Stamina /= 1.09",
			"Health = MaxHealth * 0.7 when Health < 1",
		}}},
		Effects: effects(),
	}
}

func attributes() []gauge.Attribute {
	number, formula := gauge.Number, gauge.Formula
	return []gauge.Attribute{
		{Name: "Level", Base: number(3.1)},
		{Name: "Strength", Base: number(10.3), Min: number(0.1), Max: number(997)},
		{Name: "Agility", Base: number(12.7), Min: number(0.1), Max: formula("Level * 7.3 + 101")},
		{Name: "Wits", Base: number(8.9), Min: number(0.1), Max: number(997)},
		{Name: "Speed", Base: number(4.4)},
		{Name: "Best", Reduce: gauge.ReduceMax},
		{Name: "Worst", Reduce: gauge.ReduceMin},
		{Name: "MaxHealth", Formula: "41.3 + Strength * 5.7 + pow(Level, 1.37)"},
		{Name: "Health", Min: number(0), Max: formula("MaxHealth"), Pool: gauge.PoolRatio},
		{Name: "Mana", Min: number(0), Max: formula("Wits * 3.3 + ramp(Level)"), Pool: gauge.PoolMissing},
		{Name: "Stamina", Min: number(0), Max: formula("Agility * 1.9 + stairs(Level)"), Pool: gauge.PoolClamp},
		{Name: "Armour", Formula: "sqrt(Strength * Strength + Agility * Agility) * 1.3 - Level * 0.7"},
		{Name: "Mitigation", Formula: "clamp(exp(-Armour / 211), 0.13, 0.97)"},
		{Name: "Damage", Formula: "added * (1 + increased) * more", Parts: []gauge.Part{{Name: "added"}, {Name: "increased"}, {Name: "more", Reduce: gauge.ReduceProduct}}},
		{Name: "Morale", Formula: "lerp(Wits, Strength@Allies, 0.37) + Damage{FIRE}@Allies * 0.01 + base(Health) * 0.3"},
		{Name: "Phase", Formula: "(Agility * 13.7 - 300) % 2.9 + abs(Wits - Level) * min(Speed, 6.1, Best) - max(Worst, 9.3)"},
		{Name: "Choice", Formula: "(5 < Wits <= 40 and not Level > 60 or Speed == 0) ? ramp(Wits) * 1.1 + 0.3 : (Level != 1) * (Best >= 50)"},
		{Name: "Whole", Formula: "floor(Armour * 1.15) + ceil(Speed * 3.3) * 0.1 + round(Phase * 0.7) * 0.01 + trunc(Phase * 1.7) * 0.001"},
		// These reach from subnormal numbers to overflow, and to powers that are not real.
		{Name: "Extreme", Formula: "exp(Level * 15.1 - 760)"},
		{Name: "Back", Formula: "log(Extreme) * 0.7 + pow(Extreme, 0.013)"},
		{Name: "Power", Formula: "(Wits - 20) ^ floor(Level - 40) + (Agility - 5) ^ 0.31"},
		{Name: "Floored", Formula: "Phase * 1.15", Round: gauge.RoundFloor},
		{Name: "Ceiled", Formula: "Phase * 1.15", Round: gauge.RoundCeil},
		{Name: "Nearest", Formula: "Phase * 1.15", Round: gauge.RoundNearest},
		{Name: "Truncated", Formula: "Phase * 1.15", Round: gauge.RoundTrunc},
	}
}

func effects() (specs []gauge.EffectSpec) {
	for _, policy := range []gauge.Stacking{gauge.StackingIndependent, gauge.StackingRefresh, gauge.StackingExtend, gauge.StackingStack, gauge.StackingStrongest, gauge.StackingIgnore} {
		spec := gauge.EffectSpec{
			Name: string(policy), Stacking: policy, Params: map[string]float64{"power": 1},
			Duration: gauge.Formula("1.7 + $power * 2.3"), Every: gauge.Formula("0.31 + Mitigation * 0.23"),
			Modifiers: modifiers("Agility increased $stacks * 0.07 - $power * 0.11", "Strength += snapshot(Wits@attacker * 0.13 + 0.7)"),
			Do:        []string{"Health -= log(2 + Wits@attacker) * $power * $stacks + 0.1"},
			OnApply:   []string{"Mana@attacker -= $power * 1.3"},
			OnEnd:     []string{"Stamina += Speed * 0.7 + 1.1"},
			Until:     "Health < MaxHealth * 0.05",
		}
		switch policy {
		case gauge.StackingIndependent, gauge.StackingStack:
			spec.MaxStacks = 3
		case gauge.StackingStrongest:
			spec.Rank, spec.EndsWith = gauge.Formula("$power * 1.1 + Level@attacker"), "attacker"
		}
		specs = append(specs, spec)
	}
	return specs
}

func modifiers(lines ...string) (parsed []gauge.Modifier) {
	for _, line := range lines {
		m, err := gauge.ParseModifier(line)
		if err != nil {
			panic(fmt.Sprintf("%s: %v", line, err))
		}
		parsed = append(parsed, m)
	}
	return parsed
}

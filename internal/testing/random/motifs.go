package random

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// addMotif makes several changes that only matter together, and that separate edits would seldom bring together.
func (d Dice) addMotif(set *gauge.Rules) {
	Pick(d, Dice.thinOutWards, Dice.swingFaster, Dice.boostHex, Dice.priceByCaster, Dice.switchRepeats)(d, set)
}

// thinOutWards has an instant apply several effects, and then remove some of them.
func (d Dice) thinOutWards(set *gauge.Rules) {
	set.Instants = slices.Clone(set.Instants)
	hit := &set.Instants[1]
	hit.Lines = slices.Concat(hit.Lines, []string{
		"apply self " + Pick(d, "ward", heir) + " caster=self Up=self $p=$index + 1 times 3",
		"remove self " + Pick(d, "ward", heir, "magic") + Pick(d, " random ", " random ", " oldest ", " newest ") + d.count(),
	})
}

// swingFaster makes an effect endless, with a period that its own lines move.
func (d Dice) swingFaster(set *gauge.Rules) {
	spec, name := &set.Effects[d.IntN(len(effectNames()))], d.Name()
	spec.Duration = gauge.Value{}
	spec.Every = gauge.Formula(Pick(d, "clamp("+name+" / 3, 0.6, 4)", "1 + floor("+name+" % 3)", "2 - floor("+name+" % 3)", "roll(1, 2)"))
	spec.Do = slices.Concat(spec.Do, []string{name + " += 1"})
	dropWhatNeedsTiming(spec)
}

// boostHex has a trigger change a parameter that a snapshot has already read.
func (d Dice) boostHex(set *gauge.Rules) {
	hex, parent := &set.Effects[2], &set.Templates[0]
	hex.Modifiers = []gauge.Modifier{
		{Attribute: d.Name(), Value: gauge.Formula("snapshot($p * 0.7 + " + d.Name() + ")")},
		{Attribute: d.Name(), Value: gauge.Formula("snapshot(B + roll(1, 6))")},
	}
	boost := gauge.Trigger{Before: "apply hex", As: Pick(d, "", "caster"), Do: []string{Pick(d, "$p += 1", "$p -= 1"), "B += 1"}}
	parent.Triggers = slices.Concat(parent.Triggers, []gauge.Trigger{boost})
}

// priceByCaster gives an ability a cost that reads a role, which may be dead or below 0.
func (d Dice) priceByCaster(set *gauge.Rules) {
	if !d.abilities {
		return
	}
	set.Abilities = slices.Clone(set.Abilities)
	cost := Pick(d, "B@caster / 9", "B@Up / 9 - 1", "count(@caster) * B@caster / 9", "stacks(burn@Peers)")
	set.Abilities[d.IntN(len(abilityNames()))].Cost = map[string]gauge.Value{d.Name(): gauge.Formula(cost)}
}

// switchRepeats changes whether the parent's becomes triggers repeat, and nothing else of them.
func (d Dice) switchRepeats(set *gauge.Rules) {
	parent := &set.Templates[0]
	parent.Triggers = slices.Clone(parent.Triggers)
	for i := range parent.Triggers {
		if t := &parent.Triggers[i]; t.Becomes != "" {
			t.Every = Pick(d, gauge.Value{}, gauge.Number(1), gauge.Formula(d.span()))
		}
	}
}

// playRotation has lines that mostly change little: they refresh a buff, try an ability that is
// not ready, and announce an event whose trigger is waiting. The engine does those without a frame.
func (d Dice) playRotation(set *gauge.Rules) {
	vigor := &set.Effects[slices.IndexFunc(set.Effects, func(spec gauge.EffectSpec) bool { return spec.Name == "vigor" })]
	*vigor = gauge.EffectSpec{
		Name: "vigor", Stacking: gauge.StackingStack, MaxStacks: 1 + d.IntN(3), Duration: Pick(d, gauge.Value{}, gauge.Number(2)),
		Labels:    Pick(d, nil, nil, []string{"magic"}),
		Modifiers: []gauge.Modifier{{Attribute: d.Name(), Value: gauge.Formula("$stacks")}},
	}
	listener := &set.Effects[d.IntN(len(effectNames()))]
	answer := gauge.Trigger{After: "signal", Cooldown: Pick(d, gauge.Value{}, gauge.Number(1), gauge.Number(2)), Do: []string{d.Name() + " += 1"}}
	listener.Triggers = slices.Concat(listener.Triggers, []gauge.Trigger{answer})

	who := Pick(d, "self", "self", "caster", "Peers")
	lines := []string{"apply " + who + " vigor", "do " + who + " signal when not stacks(ward)"}
	if d.abilities {
		set.Abilities = slices.Clone(set.Abilities)
		set.Abilities[0].Requires = []string{Pick(d, "stacks(vigor) < 2", "not stacks(burn)", "stacks(vigor) or $p > 2")}
		lines = append(lines, "use "+who+" bash caster=self Up=self", "else "+d.Name()+" += 1")
	}
	set.Instants = slices.Clone(set.Instants)
	hit := &set.Instants[1]
	hit.Lines = slices.Concat(hit.Lines, lines, lines)
	ticking := &set.Templates[0]
	ticking.Triggers = slices.Concat(ticking.Triggers, []gauge.Trigger{{Becomes: "stacks(" + listener.Name + ")", Every: gauge.Number(1), Do: lines}})
}

package random

import (
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// Rules returns the rules that a game starts with.
func (g Game) Rules(s Style) gauge.Rules {
	rules := emptyRules(s)
	for _, seed := range g.Edits {
		rules = NewDice(s, ^g.Salt, seed).Revise(rules)
	}
	return rules
}

func effectNames() []string { return []string{"burn", "ward", "hex"} }

// emptyRules has every template and effect, with nothing of their own in them.
func emptyRules(s Style) gauge.Rules {
	set := gauge.Rules{
		Tags:      tagRules(),
		Curves:    []gauge.Curve{{Name: "ramp", Kind: expr.Linear, Points: []expr.Point{{X: 0, Y: 1}, {X: 10, Y: 4}, {X: 50, Y: 40}}}},
		Templates: []gauge.TemplateSpec{{Name: "parent"}, {Name: "child", Extends: "parent"}, {Name: "other"}},
	}
	for _, name := range effectNames() {
		set.Effects = append(set.Effects, gauge.EffectSpec{Name: name, Params: map[string]float64{"p": 2}})
	}
	for i, input := 0, s.Names[0]; i < s.filler; i, input = i+1, fillerName(i) {
		row := gauge.Attribute{Name: fillerName(i), Formula: input + " + 0.1"}
		set.Templates[0].Attributes = append(set.Templates[0].Attributes, row)
	}
	if s.Constants {
		set.Constants = []gauge.Constant{{Name: "Cap", Value: gauge.Number(7.3)}, {Name: "Twice", Value: gauge.Formula("Cap * 2 + 0.1")}}
	}
	if s.Groups {
		set.Groups = []gauge.Group{{Name: "fading", Weights: []float64{1, 0.7, 0.3}}}
	}
	if s.lookups {
		set.Lookups = versus(0.5)
	}
	if s.Acts {
		addActs(&set, s)
	}
	return set
}

// versus returns a lookup of two keys whose values come from x. It has a default if x is above 1.
func versus(x float64) []gauge.Lookup {
	var rows []expr.LookupRow
	for i := range 12 {
		rows = append(rows, expr.LookupRow{Keys: []float64{float64(i % 2), float64(i / 2)}, Value: x/7 + float64(i)})
	}
	table, err := expr.NewLookup(2, rows)
	if err != nil {
		panic(err)
	}
	if x > 1 {
		table = table.WithDefault(x)
	}
	return []gauge.Lookup{{Name: "versus", Table: table}}
}

// Revise returns the rules with one random change. It leaves those it was given as they are.
func (d Dice) Revise(set gauge.Rules) gauge.Rules {
	set.Templates, set.Effects = slices.Clone(set.Templates), slices.Clone(set.Effects)
	switch {
	case d.Acts && d.Percent(65):
		d.reviseActs(&set)
	case d.Constants && d.Percent(6):
		set.Constants = []gauge.Constant{{Name: "Cap", Value: gauge.Number(float64(d.IntN(200)-30) / 7)}, set.Constants[1]}
	case d.Groups && d.Percent(4):
		set.Groups = []gauge.Group{{Name: "fading", Weights: []float64{Pick(d, 1, 0.9), Pick(d, 1, 0.7), 0.3}[:1+d.IntN(3)]}}
	case d.lookups && d.Percent(4):
		set.Lookups = versus(d.Number())
	case d.Percent(25):
		spec := &set.Effects[d.IntN(len(effectNames()))]
		*spec = d.withActsOf(*spec, d.effect(spec.Name))
	default:
		d.reviseTemplate(&set.Templates[Pick(d, 0, 0, 0, 0, 0, 1, 1, 2)])
		keepMergesLoadable(set.Templates[0], &set.Templates[1])
	}
	return set
}

func (d Dice) reviseTemplate(t *gauge.TemplateSpec) {
	switch name := d.Name(); {
	case d.Constants && d.Percent(10):
		t.FollowDefaults = !t.FollowDefaults
	case d.Constants && name != "Hit" && d.Percent(20):
		t.Defaults = slices.DeleteFunc(slices.Clone(t.Defaults), func(row gauge.Default) bool { return row.Attribute == name })
		value := Pick(d, gauge.Number(d.Number()), gauge.Number(d.Number()), gauge.Formula(d.Formula(d.InputsOf(name), 1)))
		t.Defaults = append(t.Defaults, gauge.Default{Attribute: name, Value: value})
	case d.Percent(35):
		t.Modifiers = append(slices.Clone(t.Modifiers), d.AnyModifier())
		if d.Percent(20) {
			t.Modifiers = t.Modifiers[1:]
		}
	default:
		t.Attributes = slices.DeleteFunc(slices.Clone(t.Attributes), func(a gauge.Attribute) bool { return a.Name == name })
		if d.Percent(92) {
			t.Attributes = append(t.Attributes, d.row(name, t.Extends != ""))
		}
	}
	if t.Name == "other" {
		t.Strict = len(t.Defaults) == 0 && d.Percent(50)
		// A strict template may only modify what it has.
		t.Modifiers = slices.DeleteFunc(slices.Clone(t.Modifiers), func(m gauge.Modifier) bool {
			return t.Strict && !slices.ContainsFunc(t.Attributes, func(a gauge.Attribute) bool { return a.Name == m.Attribute })
		})
	}
}

// inEffect widens a vocabulary to what an effect may mention.
func (d Dice) inEffect(v Vocabulary) Vocabulary {
	v.extras, v.snapshots = []string{"$p", "$stacks"}, true
	v.aliases = []string{"caster", "caster", "Up"}
	return v
}

func (d Dice) effect(name string) gauge.EffectSpec {
	v := d.inEffect(d.InputsOf(""))
	spec := gauge.EffectSpec{
		Name: name, Params: map[string]float64{"p": Pick(d, 1.0, 2, 3)},
		Stacking: Pick(d, "", gauge.StackingIndependent, gauge.StackingRefresh, gauge.StackingExtend, gauge.StackingStack, gauge.StackingStrongest, gauge.StackingIgnore),
	}
	d.timing(&spec)
	d.stacking(&spec, v)
	for range d.IntN(3) {
		target := d.Name()
		spec.Modifiers = append(spec.Modifiers, d.modifier(target, d.inEffect(d.InputsOf(target))))
	}
	if spec.Every.String() != "" {
		spec.Do = d.writes(v)
	}
	if d.Percent(30) {
		spec.OnApply = d.writes(v)
	}
	if d.Percent(40) {
		spec.OnEnd = d.writes(v)
	}
	if d.Percent(25) {
		spec.Until = d.Condition(v)
	}
	if v.snapshots = false; d.Percent(15) {
		spec.Requires = []string{d.Condition(v)}
	}
	if d.Percent(25) {
		spec.EndsWith = Pick(d, "caster", "caster", "Up")
	}
	if d.Percent(50) {
		spec.Labels = []string{"magic"}
	}
	return spec
}

func (d Dice) timing(spec *gauge.EffectSpec) {
	spans := []gauge.Value{gauge.Number(1), gauge.Number(2), gauge.Number(3), gauge.Formula("$p")}
	if d.Percent(25) {
		spec.Clock = "turn"
	} else {
		// Some multiple of these is a little over a whole duration: by rounding, or by just too much to be forgiven.
		almostWhole := Pick(d, gauge.Formula("2 / 3"), gauge.Formula("2 / 3"), gauge.Number(1.000004))
		spans = append(spans, gauge.Number(0.5), gauge.Number(0.7), almostWhole, gauge.Formula("clamp("+d.Name()+" / 7, 0.4, 5)"))
	}
	if d.Percent(60) {
		spec.Every = Pick(d, spans...)
	}
	if d.Percent(85) {
		spec.Duration = Pick(d, append(spans, gauge.Number(4), gauge.Number(6), gauge.Formula("$p * 2 + $stacks"))...)
	}
}

func (d Dice) stacking(spec *gauge.EffectSpec, v Vocabulary) {
	if d.Percent(25) {
		spec.Per = Pick(d, "caster", "caster", "Up")
	}
	switch spec.Stacking {
	case gauge.StackingIndependent, gauge.StackingStack:
		spec.MaxStacks = d.IntN(4)
	case gauge.StackingStrongest:
		spec.Rank = gauge.Formula(Pick(d, "$p", "$p", d.reference(v)))
	}
	if spec.Stacking == gauge.StackingRefresh || spec.Stacking == gauge.StackingStack {
		spec.RestartPeriod = spec.Every.String() != "" && d.Percent(40)
	}
}

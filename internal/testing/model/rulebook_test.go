package model_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/tags"
)

func effectNames() []string { return []string{"burn", "ward", "hex"} }

// emptyRules has every template and effect, with nothing of their own in them.
func emptyRules(s style) gauge.Rules {
	set := gauge.Rules{
		Tags:      tagRules(),
		Curves:    []gauge.Curve{{Name: "ramp", Kind: expr.Linear, Points: []expr.Point{{X: 0, Y: 1}, {X: 10, Y: 4}, {X: 50, Y: 40}}}},
		Templates: []gauge.TemplateSpec{{Name: "parent"}, {Name: "child", Extends: "parent"}, {Name: "other"}},
	}
	for _, name := range effectNames() {
		set.Effects = append(set.Effects, gauge.EffectSpec{Name: name, Params: map[string]float64{"p": 2}})
	}
	for i, input := 0, s.names[0]; i < s.filler; i, input = i+1, fillerName(i) {
		row := gauge.Attribute{Name: fillerName(i), Formula: input + " + 0.1"}
		set.Templates[0].Attributes = append(set.Templates[0].Attributes, row)
	}
	return set
}

// revise returns the rules with one random change.
func (d dice) revise(set gauge.Rules) gauge.Rules {
	if d.percent(25) {
		set.Effects = slices.Clone(set.Effects)
		i := d.IntN(len(set.Effects))
		set.Effects[i] = d.effect(set.Effects[i].Name)
		return set
	}
	set.Templates = slices.Clone(set.Templates)
	t := &set.Templates[pick(d, 0, 0, 0, 1, 2)]
	if d.percent(35) {
		t.Modifiers = append(slices.Clone(t.Modifiers), d.anyModifier())
		if d.percent(20) {
			t.Modifiers = t.Modifiers[1:]
		}
	} else {
		name := d.name()
		t.Attributes = slices.DeleteFunc(slices.Clone(t.Attributes), func(a gauge.Attribute) bool { return a.Name == name })
		if d.percent(92) {
			t.Attributes = append(t.Attributes, d.attribute(name))
		}
	}
	if t.Name == "other" {
		t.Strict = d.percent(50)
		// A strict template may only modify what it has.
		t.Modifiers = slices.DeleteFunc(slices.Clone(t.Modifiers), func(m gauge.Modifier) bool {
			return t.Strict && !slices.ContainsFunc(t.Attributes, func(a gauge.Attribute) bool { return a.Name == m.Attribute })
		})
	}
	return set
}

// withLivesOf returns revised effects that keep their old timing and stacking
// and gain no snapshot: the contract does not say what a running instance would do then.
func withLivesOf(old, revised []gauge.EffectSpec) []gauge.EffectSpec {
	kept := slices.Clone(old)
	for i, spec := range revised {
		k := &kept[i]
		k.Requires, k.Labels = spec.Requires, spec.Labels
		takeIfLive(&k.Modifiers, spec.Modifiers)
		takeIfLive(&k.OnEnd, spec.OnEnd)
		takeIfLive(&k.Until, spec.Until)
		if k.Do != nil && spec.Do != nil {
			takeIfLive(&k.Do, spec.Do)
		}
	}
	return kept
}

func takeIfLive[T any](field *T, revised T) {
	if !strings.Contains(fmt.Sprint(revised), "snapshot") {
		*field = revised
	}
}

// changedRules returns the templates and effects of a revision that differ from before.
func changedRules(before, after gauge.Rules) gauge.Rules {
	return gauge.Rules{Templates: differing(before.Templates, after.Templates), Effects: differing(before.Effects, after.Effects)}
}

func differing[T any](before, after []T) (changed []T) {
	for i := range after {
		if !reflect.DeepEqual(before[i], after[i]) {
			changed = append(changed, after[i])
		}
	}
	return changed
}

// inEffect widens a vocabulary to what an effect may mention.
func (d dice) inEffect(v vocabulary) vocabulary {
	v.extras, v.snapshots = []string{"$p", "$stacks"}, true
	v.aliases = []string{"caster", "caster", "Up"}
	return v
}

func (d dice) effect(name string) gauge.EffectSpec {
	v := d.inEffect(d.inputsOf(""))
	spec := gauge.EffectSpec{
		Name: name, Params: map[string]float64{"p": pick(d, 1.0, 2, 3)},
		Stacking: pick(d, "", gauge.StackingIndependent, gauge.StackingRefresh, gauge.StackingExtend, gauge.StackingStack, gauge.StackingStrongest, gauge.StackingIgnore),
	}
	d.timing(&spec)
	d.stacking(&spec, v)
	for range d.IntN(3) {
		target := d.name()
		spec.Modifiers = append(spec.Modifiers, d.modifier(target, d.inEffect(d.inputsOf(target))))
	}
	if spec.Every.String() != "" {
		spec.Do = d.lines(v)
	}
	if d.percent(30) {
		spec.OnApply = d.lines(v)
	}
	if d.percent(40) {
		spec.OnEnd = d.lines(v)
	}
	if d.percent(25) {
		spec.Until = d.condition(v)
	}
	if v.snapshots = false; d.percent(15) {
		spec.Requires = []string{d.condition(v)}
	}
	if d.percent(25) {
		spec.EndsWith = pick(d, "caster", "caster", "Up")
	}
	if d.percent(50) {
		spec.Labels = []string{"magic"}
	}
	return spec
}

func (d dice) timing(spec *gauge.EffectSpec) {
	spans := []gauge.Value{gauge.Number(1), gauge.Number(2), gauge.Number(3), gauge.Formula("$p")}
	if d.percent(25) {
		spec.Clock = "turn"
	} else {
		spans = append(spans, gauge.Number(0.5), gauge.Number(0.7), gauge.Formula("clamp("+d.name()+" / 7, 0.4, 5)"))
	}
	if d.percent(60) {
		spec.Every = pick(d, spans...)
	}
	if d.percent(85) {
		spec.Duration = pick(d, append(spans, gauge.Number(4), gauge.Number(6), gauge.Formula("$p * 2 + $stacks"))...)
	}
}

func (d dice) stacking(spec *gauge.EffectSpec, v vocabulary) {
	if d.percent(25) {
		spec.Per = pick(d, "caster", "caster", "Up")
	}
	switch spec.Stacking {
	case gauge.StackingIndependent, gauge.StackingStack:
		spec.MaxStacks = d.IntN(4)
	case gauge.StackingStrongest:
		spec.Rank = gauge.Formula(pick(d, "$p", "$p", d.reference(v)))
	}
	if spec.Stacking == gauge.StackingRefresh || spec.Stacking == gauge.StackingStack {
		spec.RestartPeriod = spec.Every.String() != "" && d.percent(40)
	}
}

// switchName is an attribute that is only ever a base, so a Go function may branch on it.
const switchName = "Switch"

func funcKinds() []string {
	return []string{"half", "sameQuery", "base", "via", "outside", "branch", "panics"}
}

// modifierFunc returns the Go function of that kind which reads the named attribute.
func modifierFunc(kind, name string, outside *float64) func(model.Reader) float64 {
	return func(r model.Reader) float64 {
		switch kind {
		case "sameQuery":
			return r.Query(name, r.CurrentQuery()) + 1
		case "base":
			return r.Base(name)
		case "via":
			return r.Via("Up", name, 0) / 3
		case "outside":
			return *outside
		case "branch":
			if r.Query(switchName, 0) <= 0 {
				return 1.5
			}
		case "panics":
			if r.Query(name, 0) > 6 {
				panic("too much")
			}
		}
		return r.Query(name, 0) / 2
	}
}

// engineReader lets the functions written for the model run in the engine.
type engineReader struct {
	*gauge.Reader
	ids map[string]gauge.ID
}

func (r engineReader) Query(name string, q tags.Mask) float64 { return r.Reader.Query(r.ids[name], q) }

func (r engineReader) Base(name string) float64 { return r.Reader.Base(r.ids[name]) }

func (r engineReader) Via(alias, name string, q tags.Mask) float64 {
	return r.Reader.Via(r.ids[alias], r.ids[name], q)
}

// touchy is a formula function that panics on some inputs.
func touchy(args []float64) float64 {
	if args[0] < 0 {
		panic("negative")
	}
	return args[0] + 0.3
}

// weighted is a reducer that shows the order of its values, and panics on too many.
func weighted(values []float64) float64 {
	if len(values) > 3 {
		panic(fmt.Sprint(len(values), " values"))
	}
	total := 0.25
	for i, x := range values {
		total += x / float64(i+1)
	}
	return total
}

func isOutsideFunc(v gauge.Value) bool { return strings.Contains(v.String(), "outside") }

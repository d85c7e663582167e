package serve

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// adopt hot-reloads the rules of next. If that would not show what the files
// now give, it returns the reason, and w must be thrown away.
//
// A hot reload keeps what a game needs kept: the bases of attributes that are
// gone, the parameters and snapshots of running effects, all that the script's
// fights left behind. Rather than list the saves for which that misleads, it is
// tried on an untouched copy of the old world, which must come out as the new one.
func (w *world) adopt(next *world) (obstacle string) {
	if !slices.EqualFunc(w.set.Script, next.set.Script, func(a, b document.Text) bool { return a.Value == b.Value }) {
		return "the script has changed"
	}
	trial, _ := build(w.files)
	if obstacle := trial.reload(next); obstacle != "" {
		return obstacle
	}
	if trial.engine().Checksum() != next.engine().Checksum() {
		return trial.difference(next)
	}
	if obstacle := w.reload(next); obstacle != "" {
		return obstacle
	}
	w.origin, w.faults.events = next.origin, nil
	return ""
}

func (w *world) reload(next *world) (obstacle string) {
	before := w.bases()
	if problems := w.runner.Load(next.set); len(problems) > 0 { // they loaded into an empty engine, so they clash with the old rules
		return fmt.Sprintf("the rules could not be changed in place (%v)", problems[0].Err)
	}
	// The engine forgets no rule, and formulas would go on reading a constant or a group that the files have lost.
	defined := ruleNames(next.engine().Rules())
	for _, name := range ruleNames(w.engine().Rules()) {
		if _, ok := slices.BinarySearch(defined, name); !ok {
			return "the files no longer have the " + name
		}
	}
	renamed := next.set.Rules.Renamed.Attributes
	before, start := before.renamed(renamed), w.start.renamed(renamed)
	w.follow(before, start, next.start)
	for _, b := range w.bases().sorted() {
		if was, ok := before[b.key]; ok && was.Formula != b.Formula && (b.Base != next.start[b.key].Base || b.base != next.start[b.key].base) {
			return fmt.Sprintf("%s has gained or lost its formula, so its base would mean something else", b.key)
		}
	}
	w.update(0)
	return ""
}

// ruleNames returns texts such as "effect burn", sorted.
func ruleNames(rules gauge.Rules) []string {
	return slices.Sorted(slices.Values(slices.Concat(
		named("tag", rules.Tags, func(r gauge.Tag) string { return r.Name }),
		named("curve", rules.Curves, func(r gauge.Curve) string { return r.Name }),
		named("constant", rules.Constants, func(r gauge.Constant) string { return r.Name }),
		named("group", rules.Groups, func(r gauge.Group) string { return r.Name }),
		named("template", rules.Templates, func(r gauge.TemplateSpec) string { return r.Name }),
		named("instant", rules.Instants, func(r gauge.InstantSpec) string { return r.Name }),
		named("effect", rules.Effects, func(r gauge.EffectSpec) string { return r.Name }),
		named("ability", rules.Abilities, func(r gauge.AbilitySpec) string { return r.Name }),
	)))
}

func named[Rule any](kind string, rules []Rule, name func(Rule) string) (names []string) {
	for _, rule := range rules {
		names = append(names, kind+" "+name(rule))
	}
	return names
}

// difference says what a hot reload left otherwise than a fresh start has it.
func (w *world) difference(next *world) string {
	now := w.bases()
	for _, b := range now.sorted() {
		if _, ok := next.start[b.key]; !ok {
			return fmt.Sprintf("the files no longer give %s", b.key)
		}
	}
	if w.engine().Stats().Entities != next.engine().Stats().Entities {
		return "the files give other entities"
	}
	return "the script comes out differently under these rules"
}

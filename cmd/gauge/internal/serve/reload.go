package serve

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// errOutdated is the warning for a hot reload that differs from a fresh start only by what has happened already.
var errOutdated = errors.New(`the rules were reloaded in place, so what the script has done keeps its old numbers; "Run script again" starts afresh`)

// adopt hot-reloads the rules of next, which has begun. If the save is not one of
// numbers and formulas, it returns the reason, and w must be thrown away.
func (w *world) adopt(next *world) (obstacle string) {
	if !slices.EqualFunc(w.script, next.script, func(a, b document.Text) bool { return a.Value == b.Value }) {
		return "the script has changed"
	}
	retuned := w.retuned(next)
	if obstacle := cmp.Or(w.reload(next), retuned, w.reshaped(next)); obstacle != "" {
		return obstacle
	}
	next.lint()
	w.origin = next.origin
	w.faults.events = nil
	if len(next.script) > 0 && w.outdated(next) {
		w.remark(next.script[0].Problem(errOutdated))
	}
	return ""
}

// outdated reports whether the script would have set the world up differently under the rules
// of next, as when it dealt a hit or took a snapshot. The hot reload is tried on an untouched copy.
func (w *world) outdated(next *world) bool {
	trial, _ := load(w.born, w.runner.Chosen)
	trial.begin()
	return trial.reload(next) != "" || trial.engine().Checksum() != next.engine().Checksum()
}

// retuned finds an effect that runs from the start, such as gear, whose default parameters
// have changed. A running effect keeps those that it was applied with.
func (w *world) retuned(next *world) (obstacle string) {
	for a := range next.engine().Each {
		for info := range a.EachEffect {
			before, known := w.engine().Effect(info.Name)
			after, _ := next.engine().Effect(info.Name)
			if known && info.Ability == nil && !maps.Equal(before.Spec().Params, after.Spec().Params) {
				return fmt.Sprintf("a parameter of the running effect %s has changed", info.Name)
			}
		}
	}
	return ""
}

// reshaped finds an entity, attribute or base that a hot reload would keep although the files no longer give it.
func (w *world) reshaped(next *world) (obstacle string) {
	if !slices.Equal(w.owners, next.owners) {
		return "the files give other entities"
	}
	now := w.bases()
	for _, old := range w.start.renamed(next.set.Rules.Renamed.Attributes).sorted() {
		given, ok := next.start[old.key]
		kept, present := now[old.key]
		if present && !ok {
			return fmt.Sprintf("the files no longer give %s", old.key)
		}
		if old.Base && kept.Base && !given.Base {
			return fmt.Sprintf("the files no longer give %s a base", old.key)
		}
	}
	return ""
}

func (w *world) reload(next *world) (obstacle string) {
	before := w.bases()
	problems := w.runner.Load(next.set)
	if len(problems) > 0 { // they loaded into an empty engine, so they clash with the old rules
		return fmt.Sprintf("the rules could not be changed in place (%v)", problems[0].Err)
	}
	// The engine forgets no rule, and formulas would go on reading a constant or a group that the files have lost.
	defined := ruleNames(next.engine().Rules())
	for _, name := range ruleNames(w.engine().Rules()) {
		if _, ok := slices.BinarySearch(defined, name); !ok {
			return "the files no longer have the " + name
		}
	}
	w.playback.Reloaded(next.script)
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
		named("lookup", rules.Lookups, func(r gauge.Lookup) string { return r.Name }),
		named("enum", rules.Enums, func(r gauge.Enum) string { return r.Name }),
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

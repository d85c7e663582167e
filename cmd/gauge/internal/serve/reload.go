package serve

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// adopt hot-reloads the rules of next, and reports whether that could be done.
func (w *world) adopt(next *world) bool {
	if !w.canBecome(next) {
		return false
	}
	before := w.bases()
	if len(w.runner.Load(next.set)) > 0 { // they loaded into an empty engine, so a tag has changed its meaning
		return false
	}
	start := w.start
	w.origin = next.origin
	w.follow(start, before)
	return true
}

// canBecome reports whether a hot reload would show all that the files now say.
// It runs no script, spawns nothing, and takes no rule away.
func (w *world) canBecome(next *world) bool {
	was, now := w.engine().Rules(), next.engine().Rules()
	return w.showcase == next.showcase && (!w.showcase || len(was.Templates) == len(now.Templates)) &&
		slices.EqualFunc(w.set.Script, next.set.Script, func(a, b document.Text) bool { return a.Value == b.Value }) &&
		keeps(was.Tags, now.Tags, func(t gauge.Tag) string { return t.Name }) &&
		keeps(was.Templates, now.Templates, func(t gauge.TemplateSpec) string { return t.Name }) &&
		keeps(was.Effects, now.Effects, func(e gauge.EffectSpec) string { return e.Name })
}

// keeps reports whether every name in was is still in now.
func keeps[Rule any](was, now []Rule, name func(Rule) string) bool {
	names := map[string]bool{}
	for _, rule := range now {
		names[name(rule)] = true
	}
	return !slices.ContainsFunc(was, func(rule Rule) bool { return !names[name(rule)] })
}

// follow moves each base that had not left its old start to its new one. The
// engine keeps bases through a reload, as a game needs, but a designer who
// changes "Strength: 20" expects to see it.
func (w *world) follow(oldStart, before map[baseOf]float64) {
	e := w.engine()
	for _, bounded := range []bool{false, true} { // bounds may read the others
		for a := range e.Each {
			for _, name := range a.Names() {
				key, id := baseOf{a.Owner(), name}, e.ID(name)
				lowest, highest := a.Bounds(id)
				start, ok := w.start[key]
				if !ok || before[key] != oldStart[key] || a.Base(id) == start || bounded != (lowest > -math.MaxFloat64 || highest < math.MaxFloat64) {
					continue
				}
				if err := a.SetBase(id, start); err != nil {
					w.warn(w.set.PlaceAttribute(a.Template().Name(), name).Problem(err))
				}
			}
		}
	}
}

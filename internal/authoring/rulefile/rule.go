package rulefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A rule is a template, effect or ability that is being read. Its methods
// return the readers of the keys that these have in common.
type rule struct {
	d          *decoder
	kind, name string
	path       Path
	// emptied lists the keys that were given their zero value, which Go cannot tell from not given.
	emptied []string
	// withUnits lists the times that have a unit. Whether they may depends on the clock, which can come later.
	withUnits []timeWithUnit
}

type timeWithUnit struct {
	text document.Text
	what string
}

func (d *decoder) newRule(kind string, index int, name document.Text) *rule {
	r := &rule{d: d, kind: kind, name: notation.Unquote(name.Value), path: Path(plural(kind)).Index(index)}
	d.places[r.path] = name
	return r
}

// in names a key of the rule in a message.
func (r *rule) in(key string) string { return r.name + ": " + key }

// read reads the rule's keys, and returns those that start with x-.
func (r *rule) read(n *document.Node, known fields) map[string]string {
	notes, rest := extras(n)
	r.d.fields(rest, r.path, r.kind+" "+r.name, known)
	return notes
}

// finish checks the times against the clock, and returns the parent's keys that are not inherited.
func (r *rule) finish(parent, clock string) (unset []string) {
	r.refuseUnits(clock)
	if parent == "" {
		return nil
	}
	if clock == "" && r.withUnits != nil {
		r.d.later(func() { r.refuseUnits(r.d.family.clock(r.kind, parent)) })
	}
	slices.Sort(r.emptied)
	return r.emptied
}

func (r *rule) refuseUnits(clock string) {
	if clock == "" {
		return
	}
	for _, t := range r.withUnits {
		r.d.report(t.text, fmt.Errorf("%s: %s has a unit, but this %s counts whole steps of the clock %q; write a plain number",
			t.what, notation.Short(t.text.Value), r.kind, clock))
	}
}

// replacing returns the reader of a key that replaces the parent's even with
// a zero value. read reports whether the value is any other.
func (r *rule) replacing(key string, read func(*document.Node) bool) func(*document.Node) {
	return func(n *document.Node) {
		if !read(n) {
			r.emptied = append(r.emptied, key)
		}
	}
}

func (r *rule) writes(into *[]string, key string) func(*document.Node) {
	return r.replacing(key, func(n *document.Node) bool {
		*into = r.d.writes(r.path.Key(key), r.in(key), n)
		return *into != nil
	})
}

func (r *rule) requires(into *[]string) func(*document.Node) {
	return func(n *document.Node) { *into = r.d.placed(r.path.Key("requires"), r.d.lines(n, r.in("requires"))) }
}

func (r *rule) formula(into *string, key string) func(*document.Node) {
	return func(n *document.Node) { *into = r.d.formula(n, r.in(key)) }
}

func (r *rule) text(into *string) func(*document.Node) {
	return func(n *document.Node) { *into = r.d.prose(n, r.in("text")) }
}

func (r *rule) names(into *[]string, what string) func(*document.Node) {
	return func(n *document.Node) { *into = r.d.names(n, r.in(what)) }
}

// time returns the reader of a length of time in seconds, or in steps of a clock.
func (r *rule) time(into *gauge.Value, key string) func(*document.Node) {
	return func(n *document.Node) {
		text := n.Text().Trim()
		if !notation.HasUnit(text.Value) {
			*into, _ = r.d.value(n, r.in(key), 1)
			return
		}
		length, err := notation.Duration(text.Value)
		if err != nil {
			r.d.report(text, fmt.Errorf("%s: %w; on a clock, write a plain number", r.in(key), err))
			*into = gauge.Number(1)
			return
		}
		r.withUnits = append(r.withUnits, timeWithUnit{text, r.in(key)})
		*into = gauge.Number(float64(length) / 1e9) // one rounding, where Seconds has two
	}
}

func (r *rule) params(numbers *map[string]float64, formulas *map[string]string) func(*document.Node) {
	return func(n *document.Node) {
		what := r.in("params")
		*numbers = map[string]float64{}
		for _, p := range r.d.pairs(n, what, "a map from names to defaults") {
			text, ok := r.d.name(p.Key, what)
			if !ok {
				continue
			}
			name := paramName(text.Value)
			path := r.path.Key("params").Key(name)
			if _, repeated := r.d.places[path]; repeated {
				r.d.report(text, fmt.Errorf("%s: $%s is given twice", what, name))
				continue
			}
			r.d.places[path] = p.Value.Text().Trim()
			if x, formula := r.d.numberOrFormula(p.Value, what+": "+name, 0); formula == "" {
				(*numbers)[name] = x
			} else {
				put(formulas, name, formula)
			}
		}
	}
}

// paramName takes off the $ that a parameter has in formulas.
func paramName(text string) string { return notation.Unquote(strings.TrimPrefix(text, "$")) }

// put sets an entry of a map that may be nil.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (r *rule) triggers(into *[]gauge.Trigger) func(*document.Node) {
	return func(n *document.Node) {
		for _, item := range items(n) {
			before := len(r.d.problems)
			// One with a problem is left out, or the engine would also miss its misspelt key.
			if t := r.trigger(r.path.Key("triggers").Index(len(*into)), item); len(r.d.problems) == before && !isBroken(item) {
				*into = append(*into, t)
			}
		}
	}
}

func (r *rule) trigger(path Path, n *document.Node) (t gauge.Trigger) {
	r.d.places[path] = n.Text()
	r.d.fields(n, path, "a trigger of "+r.name, fields{
		"before":   r.event(&t.Before, "before"),
		"after":    r.event(&t.After, "after"),
		"becomes":  r.formula(&t.Becomes, "becomes"),
		"name":     word(r.d, &t.Name, r.in("a trigger's name")),
		"priority": func(n *document.Node) { t.Priority = r.d.integer(n, r.in("priority")) },
		"every":    r.time(&t.Every, "every"),
		"echo":     func(n *document.Node) { t.Echo = r.d.boolean(n, r.in("echo")) },
		"as":       r.d.role(&t.As, r.in("as")),
		"tags":     func(n *document.Node) { t.Tags = strings.Join(r.d.names(n, r.in("a trigger's tag")), "|") },
		"when":     r.formula(&t.When, "when"),
		"cooldown": r.time(&t.Cooldown, "cooldown"),
		"chance":   func(n *document.Node) { t.Chance, _ = r.d.value(n, r.in("chance"), 1) },
		"do":       func(n *document.Node) { t.Do = r.d.writes(path.Key("do"), r.in("do"), n) },
	})
	return t
}

// event returns the reader of what a trigger waits for.
func (r *rule) event(into *string, key string) func(*document.Node) {
	return func(n *document.Node) {
		word(r.d, into, r.in(key))(n)
		if brace := notation.Index(n.Value, '{'); brace > 0 {
			r.d.report(n.Text().From(brace), fmt.Errorf("%s takes no tags; give the tags under the key tags", r.in(key)))
		}
	}
}

package model

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// Args are the roles, parameters and query of an instant, requirement or effect.
type Args struct {
	Roles  map[string]Entity
	Params map[string]float64
	Query  tags.Mask
}

func (a Args) on(e Entity) scope {
	return scope{self: e, query: a.Query, roles: a.Roles, params: a.Params}
}

// A Write is one evaluated line of an instant, for one entity.
type Write struct {
	Entity    Entity
	Attribute string
	op        string
	x         float64
}

// A line is "name[@role] op value [when condition]", with single spaces.
type line struct{ name, role, op, value, when string }

func parseLine(text string) line {
	var l line
	text, l.when, _ = strings.Cut(text, " when ")
	fields := strings.SplitN(text, " ", 3)
	l.name, l.role, _ = strings.Cut(fields[0], "@")
	l.op, l.value = fields[1], fields[2]
	return l
}

// mentions returns every reference in the formulas and lines, those inside
// snapshots included. A line's target counts as one.
func (r *rules) mentions(formulas, lines []string) []expr.Ref {
	var refs []expr.Ref
	formulas = slices.Clone(formulas)
	for _, text := range lines {
		l := parseLine(text)
		refs = append(refs, expr.Ref{Name: l.name, Alias: l.role})
		formulas = append(formulas, l.value, l.when)
	}
	for _, text := range formulas {
		if p := r.program(text); p != nil {
			refs = append(refs, p.Refs()...)
		}
	}
	for i := 0; i < len(refs); i++ {
		if refs[i].Inner != nil {
			refs = append(refs, refs[i].Inner.Refs()...)
		}
	}
	return refs
}

// bound reports whether the target is alive and every role and parameter has a meaning.
func (w *World) bound(refs []expr.Ref, sc scope) bool {
	for _, ref := range refs {
		_, isRole := sc.roles[ref.Alias]
		_, isAlias := w.sheet(sc.self).aliases[ref.Alias]
		x, isParam := sc.params[ref.Name]
		if ref.Alias != "" && !isRole && !isAlias || ref.Kind == expr.Param && (!isParam || !finite(x)) {
			return false
		}
	}
	return w.Alive(sc.self)
}

// Unmet returns the clauses of a requirement that are not true.
func (w *World) Unmet(e Entity, clauses []string, args Args) ([]string, error) {
	if !w.bound(w.mentions(clauses, nil), args.on(e)) {
		return nil, ErrRefused
	}
	r := w.Read()
	for _, c := range clauses {
		if r.formula(c, args.on(e)); r.panicked {
			return nil, ErrRefused
		}
	}
	return w.unmet(clauses, args.on(e)), nil
}

func (w *World) unmet(clauses []string, sc scope) []string {
	r := w.Read()
	return slices.DeleteFunc(slices.Clone(clauses), func(c string) bool { return truth(r.formula(c, sc)) })
}

// Evaluate is the first phase of an instant.
func (w *World) Evaluate(e Entity, lines []string, args Args) ([]Write, error) {
	if !w.bound(w.mentions(nil, lines), args.on(e)) {
		return nil, ErrRefused
	}
	return w.evaluate(lines, args.on(e))
}

func (w *World) evaluate(lines []string, sc scope) ([]Write, error) {
	r := w.Read()
	var writes []Write
	for _, text := range lines {
		l := parseLine(text)
		if l.when != "" && !truth(r.formula(l.when, sc)) {
			if r.panicked {
				return nil, ErrRefused
			}
			continue
		}
		x := r.formula(l.value, sc)
		if !finite(x) || l.op == "/=" && x == 0 {
			return nil, ErrRefused
		}
		for _, e := range w.inRole(l.role, sc) {
			if w.Alive(e) {
				writes = append(writes, Write{e, l.name, l.op, x})
			}
		}
	}
	return writes, nil
}

// inRole returns the entities that a role means. The blank role is the target.
func (w *World) inRole(role string, sc scope) []Entity {
	if role == "" {
		return []Entity{sc.self}
	}
	if e, ok := sc.roles[role]; ok {
		return []Entity{e}
	}
	return w.Sources(sc.self, role)
}

// Commit is the second phase of an instant.
func (w *World) Commit(writes []Write) error {
	r := w.Read()
	raw := map[place]float64{}
	for _, write := range writes {
		p := place{entity: write.Entity, name: write.Attribute}
		x, ok := raw[p]
		if !ok {
			x = r.clampedBase(p.entity, p.name)
		}
		raw[p] = write.onto(x)
		if !finite(raw[p]) || !w.writable(p.entity, p.name) {
			return ErrRefused
		}
	}
	w.store(raw)
	return nil
}

func (write Write) onto(base float64) float64 {
	switch write.op {
	case "+=":
		return base + write.x
	case "-=":
		return base - write.x
	case "*=":
		return base * write.x
	case "/=":
		return base / write.x
	}
	return write.x
}

// clampedBase returns the base from which a write starts.
func (r *Reading) clampedBase(e Entity, name string) float64 {
	def, b := r.w.definition(e, name), r.bounds(e, name)
	base := currentBase(def, r.w.sheet(e).stored[name], b)
	if !base.ok {
		return 0
	}
	return b.clampBase(def, base.x)
}

// store writes bases, then clamps them all by the bounds that result.
func (w *World) store(raw map[place]float64) {
	next := map[place]stored{}
	for p, x := range raw {
		next[p] = w.entities[p.entity].stored[p.name]
		if def := w.definition(p.entity, p.name); w.fixedBounds(def) {
			x = w.Read().bounds(p.entity, p.name).clampBase(def, x)
		}
		w.entities[p.entity].stored[p.name] = stored{base: plain(x), hasBase: true}
	}
	r := w.Read()
	for p, state := range next {
		def, b := w.definition(p.entity, p.name), r.bounds(p.entity, p.name)
		state.base, state.hasBase, state.waiting = b.clampBase(def, raw[p]), true, state.waiting && !b.hi.ok
		if def.Pool != "" && b.hi.ok {
			state.oldMax, state.anchored = b.hi.x, true
		}
		next[p] = state
	}
	for p, state := range next {
		w.entities[p.entity].stored[p.name] = state
	}
}

// fixedBounds reports whether no write can move an attribute's bounds. Its
// base is then never seen unclamped, not even by the bounds of another.
func (r *rules) fixedBounds(def gauge.Attribute) bool {
	_, fixedMin := r.constant(def.Min)
	_, fixedMax := r.constant(def.Max)
	return (fixedMin || !given(def.Min)) && (fixedMax || !given(def.Max))
}

// SetBase is the instant "name = x".
func (w *World) SetBase(e Entity, name string, x float64) error {
	return w.Commit([]Write{{e, name, gauge.Override.String(), x}})
}

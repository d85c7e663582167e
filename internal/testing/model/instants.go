package model

import (
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// Args are the roles, parameters and query of an instant, requirement, effect or ability.
type Args struct {
	Roles  map[string]Entity
	Params map[string]float64
	Query  tags.Mask
}

func (a Args) on(e Entity) scope {
	return scope{self: e, query: a.Query, roles: a.Roles, params: overlaid(a.Params)}
}

// Instant returns the named instant.
func (w *World) Instant(name string) gauge.InstantSpec {
	return gauge.InstantSpec{Name: name, Lines: w.instants[name]}
}

// Do runs an instant, and returns its own writes.
func (w *World) Do(e Entity, spec gauge.InstantSpec, args Args) (writes []Write, err error) {
	err = w.call(func() error {
		record := w.do(e, spec, args)
		if record == nil {
			return ErrRefused
		}
		if writes = record.Writes; record.Failed && !w.acted {
			w.log = w.log[:len(w.log)-1]
			return ErrRefused
		}
		return nil
	})
	return writes, err
}

// do is a whole run of an instant. Without a role or a parameter that it needs, there is none.
func (w *World) do(e Entity, spec gauge.InstantSpec, args Args) *Record {
	r := w.newRun(origin{"instant", spec.Name, ""}, args.on(e))
	if !w.bound(w.mentions(nil, spec.Lines), r.scope) {
		return nil
	}
	w.nest(r, gauge.RunInstant, "", func() {
		w.fireAround("before "+spec.Name, r)
		if !w.cut && w.play(r, spec.Lines) {
			w.fireAround("after "+spec.Name, r)
		}
	})
	return r.record
}

// An Outcome is an instant that was evaluated and not yet applied.
type Outcome struct {
	run   *run
	drawn uint64
}

// Evaluate is the first phase of an instant.
func (w *World) Evaluate(e Entity, spec gauge.InstantSpec, args Args) (Outcome, error) {
	r := w.newRun(origin{"instant", spec.Name, ""}, args.on(e))
	if !w.bound(w.mentions(nil, spec.Lines), r.scope) || len(w.candidates("before "+spec.Name, r)) > 0 || !w.evaluate(r, spec.Lines) {
		return Outcome{}, ErrRefused
	}
	return Outcome{r, r.stream.drawn - w.entities[e].draws[r.origin]}, nil
}

// Finish is the second phase of an instant. If its entity has died since, only the writes are made.
func (w *World) Finish(o Outcome) error {
	r := o.run
	if !w.Alive(r.self) && len(r.writes) == 0 {
		return nil
	}
	return w.call(func() error {
		if err := w.commit(r.writes); err != nil || !w.Alive(r.self) {
			return err
		}
		r.stream.drawn = w.entities[r.self].draws[r.origin] + o.drawn
		w.nest(r, gauge.RunInstant, "", func() {
			w.carryOut(r)
			w.fireAround("after "+r.name, r)
		})
		return nil
	})
}

// mentions returns every reference in the formulas and lines, those inside snapshots and
// rolls included. Whom a line names counts as one, and a variable unless the lines set it first.
func (r *rules) mentions(formulas, lines []string) []expr.Ref {
	var refs []expr.Ref
	own := map[string]bool{}
	var add func(*expr.Program)
	add = func(p *expr.Program) {
		if p == nil {
			return
		}
		for _, ref := range p.Refs() {
			if ref.Kind != expr.Param || !own[ref.Name] {
				refs = append(refs, ref)
			}
			add(ref.Inner)
			add(ref.Second)
		}
	}
	for _, text := range formulas {
		add(r.program(text))
	}
	for _, text := range lines {
		l := r.line(text)
		if l.Verb == line.Write {
			refs = append(refs, expr.Ref{Kind: expr.Attribute, Alias: l.Role})
		} else {
			refs = append(refs, whom(l.Role))
		}
		if name := l.Name.Text; l.Verb == line.Set && l.Op == line.Override {
			own[name] = true
		} else if l.Verb == line.Set && !own[name] {
			refs = append(refs, expr.Ref{Kind: expr.Param, Name: name})
		}
		add(r.program(l.Value.Text))
		for _, arg := range l.Roles {
			refs = append(refs, whom(arg.Who))
		}
		for _, arg := range l.Params {
			add(r.program(arg.Value.Text))
		}
		add(r.program(l.When.Text))
	}
	return refs
}

// whom stands for a WHO among references. Like stacks(), it needs no attribute of the entity.
func whom(role string) expr.Ref { return expr.Ref{Kind: expr.Stacks, Alias: role} }

// optionalRole reports whether a rule expects that a role may be nobody: it counts it or takes
// the best of it, and neither reads nor writes its attributes otherwise.
func optionalRole(refs []expr.Ref, role string) bool {
	uses := func(kinds ...expr.RefKind) bool {
		return slices.ContainsFunc(refs, func(ref expr.Ref) bool { return ref.Alias == role && slices.Contains(kinds, ref.Kind) })
	}
	return uses(expr.Count, expr.Highest, expr.Lowest) && !uses(expr.Attribute, expr.Base)
}

// bound reports whether the target is alive and every role and parameter has a meaning.
func (w *World) bound(refs []expr.Ref, sc scope) bool {
	for _, ref := range refs {
		_, isRole := sc.roles[ref.Alias]
		_, isAlias := w.sheet(sc.self).aliases[ref.Alias]
		x, isParam := sc.params[ref.Name]
		if ref.Alias != "" && !isRole && !isAlias && !optionalRole(refs, ref.Alias) || ref.Kind == expr.Param && (!isParam || !finite(x)) {
			return false
		}
	}
	return w.Alive(sc.self)
}

// inRole returns the live entities that a role means. The blank role is the target.
func (w *World) inRole(role string, sc scope) []Entity {
	e, given := sc.roles[role]
	if role == "" {
		e = sc.self
	} else if !given {
		return w.Sources(sc.self, role)
	}
	if !w.Alive(e) {
		return nil
	}
	return []Entity{e}
}

// Expression returns the value of a formula that takes arguments. A role that is missing reads 0.
func (w *World) Expression(e Entity, formula string, args Args) (float64, error) {
	params := slices.DeleteFunc(w.mentions([]string{formula}, nil), func(ref expr.Ref) bool { return ref.Kind != expr.Param })
	x := w.Read().formula(formula, args.on(e))
	if !w.bound(params, args.on(e)) || !finite(x) {
		return 0, ErrRefused
	}
	return plain(x), nil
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

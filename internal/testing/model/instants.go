package model

import (
	"errors"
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
		logged := len(w.log)
		writes, err = w.do(e, spec, args)
		if errors.Is(err, ErrRefused) {
			w.log = w.log[:logged] // the game gets the error, and not the log
		}
		return err
	})
	return writes, err
}

// do is a whole run of an instant. Without a role or a parameter that it needs, there is none.
// A run that fails gives an error only if nothing had happened in it.
func (w *World) do(e Entity, spec gauge.InstantSpec, args Args) ([]Write, error) {
	r := w.newRun(origin{"instant", spec.Name, ""}, args.on(e))
	if !w.bound(w.mentions(nil, spec.Lines), r.scope) {
		return nil, ErrRefused
	}
	ev, deeds := r.asEvent(), w.deeds
	w.nest(r, gauge.RunInstant, "", func() {
		w.raise(before, ev)
		if !ev.cancelled && w.play(r, spec.Lines) {
			w.raise(after, ev)
		}
	})
	r.record.Cancelled = ev.cancelled
	switch {
	case ev.cancelled:
		return nil, ErrCancelled
	case r.record.Failed && w.deeds == deeds:
		return nil, ErrRefused
	}
	return r.record.Writes, nil
}

// asEvent returns the event that a run of an instant is. The two share their variables.
func (r *run) asEvent() *event { return &event{scope: r.scope, names: []string{r.name}} }

// An Outcome is an instant that was evaluated and not yet applied.
type Outcome struct {
	run   *run
	plan  plan
	drawn uint64
}

// Evaluate is the first phase of an instant that is one part of writes.
func (w *World) Evaluate(e Entity, spec gauge.InstantSpec, args Args) (Outcome, error) {
	r := w.newRun(origin{"instant", spec.Name, ""}, args.on(e))
	parts := w.parts(spec.Lines)
	lines := slices.Concat(parts...)
	onlyWrites := len(parts) <= 1 && !slices.ContainsFunc(lines, standsAlone)
	if !onlyWrites || !w.bound(w.mentions(nil, spec.Lines), r.scope) || len(w.candidates(before, r.asEvent())) > 0 {
		return Outcome{}, ErrRefused
	}
	drawn := r.stream.drawn
	p, ok := w.workOut(r, lines, 0)
	if !ok {
		return Outcome{}, ErrRefused
	}
	return Outcome{r, p, r.stream.drawn - drawn}, nil
}

// Finish is the second phase of an instant. If its entity has died since, only the writes are made.
func (w *World) Finish(o Outcome) error {
	r := o.run
	if !w.Alive(r.self) && len(o.plan.writes) == 0 {
		return nil
	}
	return w.call(func() error {
		err := w.commit(o.plan.writes)
		if err != nil || !w.Alive(r.self) {
			return err
		}
		r.stream = w.stream(r.self, r.origin)
		r.stream.drawn += o.drawn
		w.nest(r, gauge.RunInstant, "", func() {
			w.carryOut(r, o.plan)
			w.raise(after, r.asEvent())
		})
		return nil
	})
}

// mentions returns every reference in the formulas and lines, those inside snapshots and
// rolls included. Whom a line names counts as one, and a variable unless the lines set it first.
func (r *rules) mentions(formulas, lines []string) []expr.Ref {
	var refs []expr.Ref
	for _, text := range formulas {
		refs = append(refs, references(r.program(text))...)
	}
	own := map[string]bool{}
	add := func(formula line.Piece, hasIndex bool) {
		for _, ref := range references(r.program(formula.Text)) {
			known := own[ref.Name] || hasIndex && ref.Name == "index"
			if ref.Kind != expr.Param || !known {
				refs = append(refs, ref)
			}
		}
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
		add(l.Value, true)
		for _, arg := range l.Roles {
			refs = append(refs, whom(arg.Who))
		}
		for _, arg := range l.Params {
			add(arg.Value, true)
		}
		add(l.Count, true)
		for _, clause := range []line.Piece{l.When, l.By, l.Limit, l.Times} {
			add(clause, false)
		}
	}
	return refs
}

// references returns those of a formula, which may be nil, and of the formulas inside it.
func references(p *expr.Program) (refs []expr.Ref) {
	if p == nil {
		return nil
	}
	for _, ref := range p.Refs() {
		switch ref.Kind {
		case expr.Same:
			refs = append(refs, whom(asWho(ref.Name)), whom(asWho(ref.Alias)))
		case expr.Snapshot:
			refs = append(append(refs, ref), references(ref.Inner)...)
		default:
			refs = append(refs, ref)
		}
		for _, arg := range ref.Arguments() {
			refs = append(refs, references(arg)...)
		}
	}
	return refs
}

// whom stands for a WHO among references. Like stacks(), it needs no attribute of the entity.
func whom(role string) expr.Ref { return expr.Ref{Kind: expr.Stacks, Alias: role} }

// optionalRole reports whether a rule expects that a role may be nobody: it counts it or takes
// the best of it, and neither reads nor writes its attributes otherwise.
func optionalRole(refs []expr.Ref, role string) bool {
	return readsAll(refs, role) && !readsAs(refs, role, expr.Attribute, expr.Base)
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

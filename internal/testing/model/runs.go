package model

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// An origin is a rule, or one of its triggers.
type origin struct{ kind, name, part string }

// A run is one pass through a list of lines.
type run struct {
	scope // its params are the run's variables
	origin
	owner  *instance          // whose state the variables are
	shared map[string]float64 // for a before trigger, the instant's parameters
	record *Record

	// What evaluating the lines came to.
	writes  []Write
	actions []action
	set     map[string]bool // the variables that were written
}

// An action is an evaluated line that acts.
type action struct {
	*line.Line
	who  []Entity
	x    float64
	args Args
}

func (w *World) newRun(from origin, sc scope) *run {
	sc.stream = w.stream(sc.self, from)
	return &run{scope: sc, origin: from, record: &Record{}, set: map[string]bool{}}
}

// play takes a run from evaluating its lines to the last that acts, and reports whether it succeeded.
func (w *World) play(r *run, lines []string) bool {
	r.stream = w.stream(r.self, r.origin) // a trigger may have drawn from it since the run began
	if !w.evaluate(r, lines) || w.commit(r.writes) != nil {
		r.record.Failed = true
		return false
	}
	w.carryOut(r)
	return true
}

// evaluate works out each line against the state as it is. Only the run's variables change.
func (w *World) evaluate(r *run, lines []string) bool {
	reading := w.Read()
	for _, text := range lines {
		l := w.line(text)
		if l.When.Text != "" && !truth(reading.formula(l.When.Text, r.scope)) {
			if reading.panicked {
				return false
			}
			continue
		}
		a, ok := reading.action(l, r.scope)
		switch name, op := l.Name.Text, gauge.Op(l.Op); {
		case !ok:
			return false
		case l.Verb == line.Write:
			for _, e := range a.who {
				r.writes = append(r.writes, Write{e, name, op, a.x})
			}
		case l.Verb == line.Set:
			if !w.setVariable(r, name, plain(operate(op, r.params[name], a.x))) {
				return false
			}
		default:
			r.actions = append(r.actions, a)
		}
	}
	return true
}

// setVariable gives the lines below a variable's value, and reports whether it can be that.
func (w *World) setVariable(r *run, name string, x float64) bool {
	if !finite(x) {
		return false
	}
	switch {
	case r.owner == nil:
	case name == "stacks":
		x = max(0, min(num.Floor(x), w.stackLimit(r.owner)))
	case name == "remaining" && r.owner.end.endless():
		return true
	case name == "remaining":
		if _, ok := units(x, w.clockName(r.owner)); !ok {
			return false
		}
	}
	r.params[name], r.set[name] = x, true
	return true
}

// action evaluates whom a line names, its value and its arguments.
func (r *Reading) action(l *line.Line, sc scope) (a action, ok bool) {
	a = action{Line: l, who: r.w.inRole(l.Role, sc)}
	a.args = Args{Roles: map[string]Entity{}, Params: map[string]float64{}, Query: r.w.Mask(l.Tags.Text)}
	if l.PassesQuery {
		a.args.Query |= sc.query
	}
	for _, arg := range l.Roles {
		a.args.Roles[arg.Name] = append(r.w.inRole(arg.Who, sc), sc.roles[arg.Who])[0]
	}
	for _, arg := range l.Params {
		x := r.formula(arg.Value.Text, sc)
		if a.args.Params[arg.Name.Text] = x; !finite(x) {
			return a, false
		}
	}
	if l.Value.Text == "" {
		return a, true
	}
	a.x = r.formula(l.Value.Text, sc)
	return a, finite(a.x) && (l.Op != line.Divide || a.x != 0)
}

// carryOut does what follows the writes: it stores the rolls and variables, and has the other lines act.
func (w *World) carryOut(r *run) {
	r.record.Writes = append(r.record.Writes, r.writes...)
	w.spend(r.scope, r.origin)
	for name := range r.set {
		if _, given := r.shared[name]; given && !r.owner.hasVariable(name) {
			r.shared[name] = r.params[name]
		}
	}
	if r.owner != nil {
		w.storeState(r)
	}
	for _, a := range r.actions {
		for _, e := range a.who {
			if w.Alive(e) && !w.cut {
				w.act(r, a, e)
			}
		}
	}
}

// act carries out a line for one of the entities that it names.
func (w *World) act(r *run, a action, e Entity) {
	switch name := a.Name.Text; a.Verb {
	case line.Do:
		w.do(e, w.Instant(name), a.args)
	case line.Apply:
		_, _ = w.apply(e, name, a.args) // a refusal is ordinary
	case line.Use:
		_ = w.use(e, name, a.args)
	case line.Remove:
		if len(a.Roles) == 0 {
			w.Remove(e, func(m Modifier) bool { return m.Source == name })
		}
		w.dispel(e, name, a.args.Roles)
	case line.Stacks:
		w.takeStacks(w.named(name, e), a.x)
	case line.Remaining:
		for _, in := range w.named(name, e) {
			w.retime(in, operate(gauge.Op(a.Op), w.remaining(in), a.x))
		}
	case line.End:
		w.end(r.owner, Removed)
	}
}

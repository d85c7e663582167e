package model

import (
	"maps"
	"slices"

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
	owner  *instance // whose state the variables are
	ahead  *event    // what a before trigger runs ahead of
	record *Record
}

func (w *World) newRun(from origin, sc scope) *run {
	sc.stream = w.stream(sc.self, from)
	return &run{scope: sc, origin: from, record: &Record{}}
}

// standsAlone reports whether a line is a part by itself: it acts, or it repeats.
func standsAlone(l *line.Line) bool {
	return l.Verb != line.Write && l.Verb != line.Set || l.Times.Text != ""
}

// parts splits a list into the parts that are done one after the other.
func (r *rules) parts(lines []string) (parts [][]*line.Line) {
	aboveStandsAlone := true
	for _, text := range lines {
		l := r.line(text)
		if standsAlone(l) || aboveStandsAlone || l.Then || l.Else {
			parts = append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], l)
		aboveStandsAlone = standsAlone(l)
	}
	return parts
}

// play runs a list from the top down, and reports whether no part failed.
func (w *World) play(r *run, lines []string) bool {
	decided := false // the line above happened, or was skipped because one above it did
	for _, part := range w.parts(lines) {
		if part[0].Else && decided {
			part = part[1:]
		}
		if len(part) == 0 || w.cut {
			continue
		}
		var ok bool
		decided, ok = w.repeat(r, part)
		if !ok {
			r.record.Failed = true
			return false
		}
	}
	return true
}

// repeat does a part as often as it says, and reports whether its last line happened.
func (w *World) repeat(r *run, part []*line.Line) (happened, ok bool) {
	times := 1
	if formula := part[0].Times.Text; formula != "" {
		w.catchUp(r)
		times, ok = w.Read().count(formula, r.scope)
		if !ok {
			return false, false
		}
		w.spend(r.scope, r.origin)
	}
	index := 0
	for i := 0; i < times && !w.cut; i++ {
		w.catchUp(r)
		p, ok := w.workOut(r, part, index)
		if !ok || w.commit(p.writes) != nil {
			return false, false
		}
		index += p.kept
		happened = w.carryOut(r, p) || happened
	}
	return happened, true
}

// catchUp reads afresh what an earlier part, or all that it set off, may have changed.
func (w *World) catchUp(r *run) {
	r.stream = w.stream(r.self, r.origin)
	for name := range r.shared() {
		r.params[name] = r.ahead.params[name]
	}
	if r.owner != nil {
		maps.Copy(r.params, w.scopeOf(r.owner).params)
		r.snapshots = r.owner.scope.snapshots
	}
}

// shared returns the names of the variables that a before trigger has in common with what it runs ahead of.
func (r *run) shared() map[string]bool {
	names := map[string]bool{}
	if r.ahead != nil {
		for name := range r.ahead.params {
			if name != "stacks" && !r.owner.hasVariable(name) {
				names[name] = true
			}
		}
	}
	return names
}

// A plan is what working out one part came to. So far, only the run's variables have changed.
type plan struct {
	writes    []Write
	variables map[string]float64 // those that it sets
	actions   []action
	kept      int  // how many sources its last line kept
	reached   bool // its last line set a variable, or wrote to a live entity
}

// workOut evaluates the lines of a part against the state as it is. If one fails, the variables stay as they were.
func (w *World) workOut(r *run, part []*line.Line, index int) (plan, bool) {
	p := plan{variables: map[string]float64{}}
	reading := w.Read()
	for _, l := range part {
		sc := r.scope
		sc.params = overlaid(r.params, p.variables)
		actions, ok := reading.actions(l, sc, index)
		if !ok {
			return p, false
		}
		p.kept, p.reached = len(actions), false
		for _, a := range actions {
			name, op := l.Name.Text, gauge.Op(l.Op)
			switch {
			case !w.Alive(a.who):
			case l.Verb == line.Write:
				p.writes = append(p.writes, Write{a.who, name, op, a.x})
				p.reached = true
			case l.Verb == line.Set:
				if !w.planVariable(r, &p, name, plain(operate(op, sc.params[name], a.x))) {
					return p, false
				}
				p.reached = true
			default:
				p.actions = append(p.actions, a)
			}
		}
	}
	return p, true
}

// planVariable gives the lines below a variable's value, and reports whether it can be that.
func (w *World) planVariable(r *run, p *plan, name string, x float64) bool {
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
	p.variables[name] = x
	return true
}

// carryOut does what follows a part's writes: it keeps the rolls and variables, and has a line
// that acts act. It reports whether the part's last line happened.
func (w *World) carryOut(r *run, p plan) (happened bool) {
	r.record.Writes = append(r.record.Writes, asReported(p.writes)...)
	w.deeds += len(p.writes)
	w.spend(r.scope, r.origin)
	for name, x := range p.variables {
		r.params[name] = x
		if r.shared()[name] {
			r.ahead.params[name] = x
		}
	}
	if r.owner != nil {
		w.storeState(r.owner, p.variables)
	}
	happened = p.reached
	for _, a := range p.actions {
		if !w.cut {
			w.deeds++
			happened = w.act(r, a) || happened
		}
	}
	return happened
}

// act carries out a line for one entity, and reports whether it happened.
func (w *World) act(r *run, a action) bool {
	name := a.Name.Text
	switch a.Verb {
	case line.Do:
		_, err := w.do(a.who, w.Instant(name), a.args)
		return err == nil
	case line.Apply:
		_, err := w.apply(a.who, name, a.args)
		return err == nil
	case line.Use:
		return w.use(a.who, name, a.args) == nil
	case line.Remove:
		return w.remove(r, a)
	case line.Stacks:
		found := w.named(name, a.who)
		w.takeStacks(found, a.x)
		return len(found) > 0
	case line.Remaining:
		found := w.named(name, a.who)
		for _, in := range found {
			if w.running(in) {
				w.retime(in, operate(gauge.Op(a.Op), w.remaining(in), a.x))
			}
		}
		return len(found) > 0
	case line.End:
		w.end(r.owner, Removed)
	case line.Refuse:
		r.ahead.cancelled = true
	case line.Call:
		w.triggerFuncs[name](firing{w, r})
	}
	return true
}

// remove carries out a remove line, and reports whether it found anything.
func (w *World) remove(r *run, a action) bool {
	name, removed := a.Name.Text, 0
	if len(a.Roles) == 0 && a.Which == "" {
		removed = w.Remove(a.who, func(m Modifier) bool { return m.Source == name })
	}
	found := w.withRoles(w.named(name, a.who), a.args.Roles)
	n := min(a.count, len(found))
	switch a.Which {
	case line.Oldest:
		found = found[:n]
	case line.Newest:
		found = found[len(found)-n:]
	case line.Random:
		found = w.draw(r, found, n)
	}
	return removed+w.endAll(found) > 0
}

// draw returns n of the instances, chosen by the run's rolls, oldest first.
func (w *World) draw(r *run, from []*instance, n int) []*instance {
	r.stream = w.stream(r.self, r.origin)
	for i := range n {
		j := i + int(r.stream.draw()*float64(len(from)-i))
		from[i], from[j] = from[j], from[i]
	}
	w.spend(r.scope, r.origin)
	return w.where(func(in *instance) bool { return slices.Contains(from[:n], in) })
}

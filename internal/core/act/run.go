package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A nesting says how many runs are under way, one inside the other, and has the probe's route for the innermost.
type nesting struct {
	depth int32
	route Route
}

// run runs a list from the top down, as the innermost run, unless the limits forbid that. It returns the failure of
// a part, which ends the list. What earlier parts did stays.
//
// Whatever else belongs to the run, such as the triggers on an instant, is done by around. That must
// then call [Frame.follow] for the lines itself. Mostly it is nil.
func (f *Frame) run(r *compile.Routine, around func(lines hop)) (failure error) {
	x := f.x
	if x.isCalm() && x.depth < maxDepth {
		x.total++
	} else if !f.payNesting(r) {
		return nil
	}
	f.outer = x.nesting
	x.depth++
	f.routine = r
	f.dice.stream = r.Stream
	f.writes = f.writes[:0]
	if x.Probe != nil && (r.Lines > 0 || r.Kind != spec.RunInstant) {
		route, o := f.aboutRun(r)
		if known := x.answers[route].find(o); known != nil && known.isOnlyARoute && len(f.Thrown) == 0 {
			f.route = known.Route
		} else {
			f.countRun(r, known)
		}
		x.route = f.route
	}
	if x.Log != nil {
		x.Log.Began(f)
	}

	lines, isMade := r.Code.Kept(x.rules).(hop)
	if !isMade || x.General {
		lines = x.firstHop(r)
	}
	if around == nil {
		f.follow(lines)
	} else {
		around(lines)
	}

	if f.failure != nil {
		failure = f.abandonPart()
	}
	if f.x.Log != nil {
		f.x.Log.Ended(f, failure)
	}
	f.x.nesting = f.outer
	f.routine = nil
	return failure
}

// firstHop returns the start of a list that has no code yet, or is to be run the general way.
func (x *Executor) firstHop(r *compile.Routine) hop {
	if x.General {
		return runGenerally
	}
	return x.coder.list(r)
}

// payNesting is payRun for a run that may also be too deep, or too late.
func (f *Frame) payNesting(r *compile.Routine) bool {
	x := f.x
	if !f.mayGoOn() {
		return false
	}
	if x.payRun(f.Self, r) && x.depth == maxDepth {
		x.cutChain(f.Self, r, fmt.Sprintf("runs nest more than %d deep", maxDepth))
	}
	return !x.cut
}

// mayGoOn reports whether the frame's chain is uncut and its entity alive.
func (f *Frame) mayGoOn() bool { return !f.x.isDisturbed || !f.x.cut && f.x.Alive(f.Self) }

// runList runs one of the lists of an effect or an ability, and reports a failure. paid are the costs of a use, for the log and the probe.
func (f *Frame) runList(r *compile.Routine, paid []Write) {
	f.clearLocals(r)
	if r.Lines == 0 {
		f.recordOnly(r, paid)
		return
	}
	err := f.run(r, func(lines hop) {
		if len(paid) > 0 {
			f.recordWrites(paid)
		}
		f.keepOrigin(r)
		f.follow(lines)
	})
	if err != nil {
		f.reportFailure(r, err)
	}
}

// recordOnly tells the log and the probe of a list that has no lines, such as the application of an effect without on_apply.
func (f *Frame) recordOnly(r *compile.Routine, paid []Write) {
	x := f.x
	if x.Probe != nil && (r.Kind == spec.RunAbility || r == &f.in.rule.OnApply) {
		f.probeOnly(r, paid)
		f.keepOrigin(r)
	}
	if x.Log != nil {
		f.routine = r
		x.Log.Began(f)
		x.Log.Wrote(f, paid)
		x.Log.Ended(f, nil)
		f.routine = nil
	}
}

// probeOnly is the probe's half of recordOnly. It returns the route.
func (f *Frame) probeOnly(r *compile.Routine, paid []Write) Route {
	f.routine = r
	route, o := f.aboutRun(r)
	f.countRun(r, f.x.answers[route].find(o))
	f.routine = nil
	f.countWrites(paid)
	return f.route
}

func (f *Frame) recordWrites(writes []Write) {
	if f.x.Probe != nil {
		f.countWrites(writes)
	}
	if f.x.Log != nil {
		f.x.Log.Wrote(f, writes)
	}
}

// keepOrigin has an instance remember the route of its on_apply, so that what it does later can be credited to whoever applied it.
func (f *Frame) keepOrigin(r *compile.Routine) {
	if f.in != nil && r == &f.in.rule.OnApply && f.x.Probe != nil {
		f.in.origin = f.route
	}
}

func (f *Frame) clearLocals(r *compile.Routine) {
	f.locals = f.locals[:0]
	for range r.Locals.All {
		f.locals = append(f.locals, 0)
	}
}

// reportFailure reports, once, a list that stopped at a part that failed.
func (f *Frame) reportFailure(r *compile.Routine, err error) {
	outcome := "wrote nothing"
	if len(r.Parts) > 1 {
		outcome = "stopped"
	}
	f.x.report(f.Self, "failed "+r.Label(), func() error { return fmt.Errorf("%s %s: %w", r.Label(), outcome, err) })
}

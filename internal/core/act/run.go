package act

import (
	"fmt"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// begin makes a frame the innermost run, and reports whether the limits allow that.
func (f *Frame) begin(r *compile.Routine) bool {
	x := f.x
	if !f.mayGoOn() {
		return false
	}
	if (x.depth == maxDepth || !x.payQuickly()) && !x.payNesting(f.Self, r) {
		return false
	}
	x.depth++
	f.routine = r
	f.outerRoute = x.route
	if x.Probe != nil && (len(r.Parts) > 0 || r.Kind != spec.RunInstant) {
		f.route = x.Probe.Began(f, x.route)
		x.route = f.route
	}
	if x.Log != nil {
		x.Log.Began(f)
	}
	return true
}

// payNesting is payRun for a run that may also be too deep.
func (x *Executor) payNesting(on Entity, r *compile.Routine) bool {
	if x.payRun(on, r) && x.depth == maxDepth {
		x.cutChain(on, r, fmt.Sprintf("runs nest more than %d deep", maxDepth))
	}
	return !x.cut
}

// mayGoOn reports whether the frame's chain is uncut and its entity alive.
func (f *Frame) mayGoOn() bool { return !f.x.isDisturbed || !f.x.cut && f.x.Alive(f.Self) }

// finish ends what begin began.
func (f *Frame) finish(failure error) {
	x := f.x
	if len(f.Thrown) > 0 && x.Probe != nil {
		f.tellRolls()
	}
	if x.Log != nil {
		x.Log.Ended(f, failure)
	}
	x.route = f.outerRoute
	x.depth--
	f.routine = nil
}

func (f *Frame) tellRolls() {
	for _, thrown := range f.Thrown {
		if thrown.Roll.IsCounted() {
			f.x.Probe.Rolled(f.route, f.Self, thrown)
		}
	}
}

// run runs one of the lists of an effect or an ability, and reports a failure. paid are the costs of a use, for the log and the probe.
func (f *Frame) run(r *compile.Routine, paid []Write) {
	f.clearLocals(r)
	if len(r.Parts) == 0 {
		f.recordOnly(r, paid)
		return
	}
	if !f.begin(r) {
		return
	}
	if len(paid) > 0 {
		f.recordWrites(paid)
	}
	f.keepOrigin(r)
	err := f.runLines(r)
	f.finish(err)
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
	probe := f.x.Probe
	f.routine = r
	f.route = probe.Began(f, f.x.route)
	f.routine = nil
	if len(paid) > 0 {
		probe.Wrote(f.route, paid)
	}
	if len(f.Thrown) > 0 {
		f.tellRolls()
	}
	return f.route
}

func (f *Frame) recordWrites(writes []Write) {
	if f.x.Probe != nil {
		f.x.Probe.Wrote(f.route, writes)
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

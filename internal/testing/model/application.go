package model

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// Apply applies the named effect and returns the instance that it made or met.
// If it fails after something has happened, it returns neither an instance nor an error.
func (w *World) Apply(e Entity, name string, args Args) (h Handle, err error) {
	err = w.call(func() error {
		h, err = w.apply(e, name, args)
		if errors.Is(err, errNoTime) && w.deeds > 0 {
			return nil
		}
		return err
	})
	return h, err
}

// errNoTime is for a duration of 0 or less. To a line that is a refusal, and to the game a failure.
var errNoTime = errors.New("no time")

// An application is an effect on its way to an entity.
type application struct {
	spec     gauge.EffectSpec
	fresh    *instance // what starts, or is folded into old
	old      *instance // the instance to stack with, if there is one
	scope    scope     // of the formulas that it takes
	duration int64
	first    int64 // the time to the first period
}

// apply is a whole application. One that fails gives an error only if nothing had happened in it.
func (w *World) apply(e Entity, name string, args Args) (Handle, error) {
	deeds := w.deeds
	a, ok := w.admit(e, w.flatEffects[name], args)
	if !ok {
		return 0, ErrRefused
	}
	var err error
	if !a.ignored() {
		err = w.askTriggers(a)
	}
	if err == nil && a.ignored() {
		return a.old.handle, nil
	}
	if err == nil {
		err = w.take(a)
	}
	if errors.Is(err, ErrRefused) && w.deeds > deeds {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	w.spend(a.scope, a.fresh.origin())
	ev := eventOf("apply", a.fresh, a.spec.Labels)
	in := w.land(a)
	if a.spec.Stacking != gauge.StackingExtend { // an extension has parameters that the instance does not take
		ev.of = in
	}
	w.raise(after, ev)
	return in.handle, nil
}

func (a *application) ignored() bool { return a.old != nil && a.spec.Stacking == gauge.StackingIgnore }

// admit takes an application as far as its requirements. Nothing has changed yet.
func (w *World) admit(e Entity, spec gauge.EffectSpec, args Args) (*application, bool) {
	fresh, ok := w.bind(e, spec, args)
	if !ok || w.immune(e, spec) || slices.Contains(w.crowded, ruleOn{e, fresh.origin()}) {
		return nil, false
	}
	a := &application{spec: spec, fresh: fresh, scope: w.scopeOf(fresh)}
	a.scope.stream = w.stream(e, fresh.origin())
	w.findOld(a)
	if !w.takeDefaults(fresh, a.scope, spec.ParamFormulas, args) || !w.takeMaxStacks(a) {
		return nil, false
	}
	a.scope.snapshots = w.snapshots(spec, a.scope)
	return a, len(w.unmet(spec.Requires, a.scope)) == 0
}

// findOld looks for the instance to stack with, which gives $stacks and $remaining their values.
func (w *World) findOld(a *application) {
	a.old = w.stacksWith(a.fresh, a.spec)
	a.scope.params["remaining"] = 0
	stacks := 1
	if a.old != nil {
		a.scope.params["remaining"] = w.remaining(a.old)
	}
	if a.old != nil && a.spec.Stacking == gauge.StackingStack {
		stacks = a.old.stacks + 1
	}
	a.limitStacks(stacks, a.spec.MaxStacks)
}

// takeMaxStacks evaluates the formula of max_stacks, if there is one.
func (w *World) takeMaxStacks(a *application) bool {
	if a.spec.MaxStacksFormula == "" {
		return true
	}
	most, ok := w.Read().count(a.spec.MaxStacksFormula, a.scope)
	a.limitStacks(a.fresh.stacks, max(most, 1))
	return ok
}

func (a *application) limitStacks(stacks, most int) {
	a.fresh.maxStacks = most
	a.fresh.setStacks(min(stacks, cmp.Or(most, math.MaxInt)))
	a.scope.params["stacks"] = float64(a.fresh.stacks)
}

// askTriggers raises before: apply, and then takes again whatever the triggers may have changed.
func (w *World) askTriggers(a *application) error {
	ev := eventOf("apply", a.fresh, a.spec.Labels)
	ev.of, ev.params = nil, overlaid(ev.params) // the triggers write to a copy
	if len(w.candidates(before, ev)) == 0 {
		return nil
	}
	w.spend(a.scope, a.fresh.origin())
	w.raise(before, ev)
	if ev.cancelled {
		return ErrCancelled
	}
	changed := !maps.Equal(ev.params, a.fresh.scope.params)
	a.fresh.scope.params = ev.params
	a.scope.params = overlaid(ev.params)
	a.scope.stream = w.stream(a.scope.self, a.fresh.origin())
	w.findOld(a)
	if !w.takeMaxStacks(a) {
		return ErrRefused
	}
	if changed {
		w.retakeSnapshots(a)
	}
	return nil
}

// retakeSnapshots takes those that read a parameter again. None of the tests' does that and also rolls.
func (w *World) retakeSnapshots(a *application) {
	r, sc := w.Read(), a.scope
	sc.snapshots = nil
	for text := range a.scope.snapshots {
		if slices.ContainsFunc(w.mentions([]string{text}, nil), func(ref expr.Ref) bool { return ref.Kind == expr.Param }) {
			a.scope.snapshots[text] = r.formula(text, sc)
		}
	}
}

// land starts or refreshes the effect of an application that has been accepted, and runs its first lines.
func (w *World) land(a *application) *instance {
	w.makeRoom(a.fresh, a.old, a.spec)
	in := a.fresh
	w.dropUnusedRoles(in)
	if w.running(a.old) {
		in = a.old
		w.merge(a.old, a.fresh, a.duration, a.spec)
		w.announce(in, Refreshed)
	} else {
		in.setStacks(1)
		w.start(in, a.duration, cmp.Or(a.first, in.period))
	}
	w.runList(in, "on_apply", a.spec.OnApply)
	if a.first == 0 {
		w.runPeriod(in)
	}
	return in
}

// take evaluates the rest of what an application fixes: duration, period, first and rank.
func (w *World) take(a *application) error {
	r, in, spec := w.Read(), a.fresh, a.spec
	in.scope.snapshots = a.scope.snapshots
	a.duration = never
	durationOK := true
	if given(spec.Duration) {
		a.duration, durationOK = r.wait(spec.Duration, spec.Clock, a.scope)
	}
	if durationOK && a.duration == 0 {
		return errNoTime
	}
	in.period = r.span(spec.Every, spec.Clock, a.scope)
	a.first = in.period
	firstOK := true
	if given(spec.First) && a.old == nil {
		a.first, firstOK = r.wait(spec.First, spec.Clock, a.scope)
	}
	if given(spec.Rank) {
		in.rank = r.formula(spec.Rank.String(), a.scope)
	}
	if !durationOK || in.period == 0 || !firstOK || !finite(in.rank) {
		return ErrRefused
	}
	return nil
}

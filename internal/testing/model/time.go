package model

import "time"

// A clockOf is real time if it is the zero value, and otherwise one named clock of one entity.
type clockOf struct {
	entity Entity
	name   string
}

// clockOf returns the clock that an instance runs on. What belongs to no instance is on real time.
func (w *World) clockOf(in *instance) clockOf {
	if name := w.clockName(in); name != "" {
		return clockOf{in.target, name}
	}
	return clockOf{}
}

// Update advances real time.
func (w *World) Update(dt time.Duration) error {
	if dt < 0 {
		return ErrRefused
	}
	w.pass(clockOf{}, w.now+int64(dt), func(t int64) { w.now = t })
	return nil
}

// Advance advances one named clock of one entity.
func (w *World) Advance(e Entity, clock string, steps int) error {
	if steps < 0 || !w.Alive(e) {
		return ErrRefused
	}
	clocks := w.entities[e].clocks
	w.pass(clockOf{e, clock}, clocks[clock]+int64(steps), func(t int64) { clocks[clock] = t })
	return nil
}

// pass moves one clock to goal, from moment to moment of the instances and triggers that are on it.
func (w *World) pass(clock clockOf, goal int64, setClock func(int64)) {
	for {
		w.settleAndCheck()
		instances := w.where(func(in *instance) bool { return w.clockOf(in) == clock })
		moment := int64(never)
		for _, in := range instances {
			moment = min(moment, in.next.at, in.end.at)
		}
		for _, c := range w.repeating(clock) {
			states, _ := w.states(c)
			moment = min(moment, states[c.origin].again)
		}
		setClock(min(moment, goal))
		if moment > goal {
			return
		}
		w.reach(moment, instances)
		w.forgetTruths(clock)
	}
}

// reach runs the periods that are due at a moment, and then the endings. What comes
// earlier in the moment may end a later instance, or move its timer.
func (w *World) reach(moment int64, instances []*instance) {
	for _, in := range instances {
		if w.running(in) && (in.next.at == moment || w.lastPeriodIsLate(in, moment)) {
			w.inChain(func() {
				w.retakePeriod(in)
				in.next.set(moment, in.period)
				w.runPeriod(in)
			})
		}
	}
	for _, in := range instances {
		if in.end.at == moment {
			w.inChain(func() { w.end(in, Expired) })
		}
	}
}

// lastPeriodIsLate reports whether an instance expires at this moment, and only rounding puts a period after that.
func (w *World) lastPeriodIsLate(in *instance, moment int64) bool {
	gap := in.next.at - moment
	return in.end.at == moment && w.clockName(in) == "" &&
		gap < int64(10*time.Microsecond) && float64(gap*100) < float64(in.period)/in.next.rate
}

// retakePeriod takes the period of an effect without a duration afresh.
func (w *World) retakePeriod(in *instance) {
	spec := w.spec(in)
	if given(spec.Duration) {
		return
	}
	sc := w.newRun(in.origin(), w.scopeOf(in)).scope
	period, ok := w.Read().wait(spec.Every, spec.Clock, sc)
	if ok {
		w.spend(sc, in.origin())
	}
	if period > 0 {
		in.period = period
	}
}

// runPeriod runs an effect's do, unless the effect has ended or is outranked.
func (w *World) runPeriod(in *instance) {
	if !w.active(in) {
		return
	}
	w.announce(in, Ticked)
	if lines := w.spec(in).Do; len(lines) > 0 {
		w.runList(in, "do", lines)
	}
}

// repeating returns the triggers on a clock that wait to fire again.
func (w *World) repeating(clock clockOf) (list []candidate) {
	for _, e := range w.Entities() {
		for _, c := range w.held(e) {
			states, _ := w.states(c)
			if states[c.origin].again != 0 && w.clockOf(c.owner) == clock {
				list = append(list, c)
			}
		}
	}
	return list
}

// forgetTruths makes the triggers whose time is up false, so that the next check finds a new rise.
func (w *World) forgetTruths(clock clockOf) {
	for _, c := range w.repeating(clock) {
		states, now := w.states(c)
		if state := states[c.origin]; state.again == now {
			states[c.origin] = triggerState{ready: state.ready}
		}
	}
}

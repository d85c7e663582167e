package model

import "time"

// Update advances real time.
func (w *World) Update(dt time.Duration) error {
	if dt < 0 {
		return ErrRefused
	}
	w.pass(w.now+int64(dt), func(t int64) { w.now = t }, func(in *instance) bool {
		return w.clockName(in) == ""
	})
	return nil
}

// Advance advances one named clock of one entity.
func (w *World) Advance(e Entity, clock string, steps int) error {
	if steps < 0 || !w.Alive(e) {
		return ErrRefused
	}
	clocks := w.entities[e].clocks
	w.pass(clocks[clock]+int64(steps), func(t int64) { clocks[clock] = t }, func(in *instance) bool {
		return in.target == e && w.clockName(in) == clock
	})
	return nil
}

// pass moves one clock to goal, from moment to moment of the instances that are on it.
func (w *World) pass(goal int64, setClock func(int64), onClock func(*instance) bool) {
	for {
		w.settleAndCheck()
		moment := int64(never)
		for _, in := range w.effects {
			if onClock(in) {
				moment = min(moment, in.next.due(), in.end.due())
			}
		}
		setClock(min(moment, goal))
		if moment > goal {
			return
		}
		w.reach(moment, w.where(onClock))
	}
}

// reach runs the periods that are due at a moment, and then the endings. What comes
// earlier in the moment may end a later instance, or move its timer.
func (w *World) reach(moment int64, instances []*instance) {
	for _, in := range instances {
		if in.next.due() != moment {
			continue
		}
		if in.next.set(moment, in.period); w.active(in) {
			w.announce(in, Ticked)
			w.inChain(func() { w.runPart(in, "do", w.spec(in).Do) })
		}
	}
	for _, in := range instances {
		if in.end.due() == moment {
			w.inChain(func() { w.end(in, Expired) })
		}
	}
}

// settleAndCheck settles the pools, and then checks until and becomes, again and again while
// either does something. Last of all it reads the rates.
func (w *World) settleAndCheck() {
	for round := 0; ; round++ {
		w.settle()
		if round == maxRounds {
			w.rises(w.Entities())
			break
		}
		r := w.Read()
		ended := w.endEach(ConditionMet, func(in *instance) bool {
			until := w.spec(in).Until
			return until != "" && truth(r.formula(until, in.scope))
		})
		if ended == 0 && !w.fireRises() {
			break
		}
	}
	r := w.Read()
	for _, in := range w.effects {
		w.readRates(r, in)
	}
}

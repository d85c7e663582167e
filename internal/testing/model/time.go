package model

import (
	"cmp"
	"time"
)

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
				moment = min(moment, in.next.at, in.end.at)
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
		if in.next.at != moment {
			continue
		}
		if in.next.set(moment, in.period); w.active(in) {
			w.announce(in, Ticked)
			if lines := w.spec(in).Do; len(lines) > 0 {
				w.inChain(func() { w.runPart(in, "do", lines) })
			}
		}
	}
	for _, in := range instances {
		if in.end.at == moment {
			w.inChain(func() { w.end(in, Expired) })
		}
	}
}

// settleAndCheck settles the pools, and then checks until and becomes, again and again while
// either does something. Last of all it reads the rates.
func (w *World) settleAndCheck() {
	w.settle()
	for round := 0; w.endUntils(round) || w.fireRises(round); round++ {
		w.settle()
	}
	r := w.Read()
	for _, in := range w.effects {
		w.readRates(r, in)
	}
}

// endUntils is one round of until, and reports whether any was met. Past the last
// round one that is met is only noted, and then has to be false before it counts again.
func (w *World) endUntils(round int) bool {
	var ending []*instance
	r := w.Read()
	for _, in := range w.effects {
		if met := truth(r.formula(cmp.Or(w.spec(in).Until, "0"), in.scope)); !met || round >= maxRounds {
			in.untilNoted = met
		} else if !in.untilNoted {
			ending = append(ending, in)
		}
	}
	for _, in := range ending {
		w.inChain(func() { w.end(in, ConditionMet) })
	}
	return len(ending) > 0
}

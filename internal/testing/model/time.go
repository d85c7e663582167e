package model

import "time"

// A Happening is something that an effect does, or the reason it ends.
type Happening string

// The happenings.
const (
	Applied      Happening = "applied"
	Refreshed    Happening = "refreshed"
	Ticked       Happening = "ticked"
	Expired      Happening = "expired"
	ConditionMet Happening = "condition met"
	RoleDied     Happening = "role died"
	TargetDied   Happening = "target died"
	Removed      Happening = "removed"
	Replaced     Happening = "replaced"
)

// An EffectEvent says what happened to an instance.
type EffectEvent struct {
	Instance Handle
	Target   Entity
	Effect   string
	What     Happening
	Stacks   int
}

// An EffectInfo describes a running instance.
type EffectInfo struct {
	Handle Handle
	Name   string
	Stacks int
	Active bool
	Left   int64 // on its own clock; -1 if it has no end
}

// Effects lists the instances on e in order of application.
func (w *World) Effects(e Entity) []EffectInfo {
	var list []EffectInfo
	for _, in := range w.effects {
		if in.target == e {
			info := EffectInfo{in.handle, in.name, in.stacks, w.active(in), in.end - w.clock(in)}
			if in.end == never {
				info.Left = -1
			}
			list = append(list, info)
		}
	}
	return list
}

func (w *World) announce(in *instance, what Happening) {
	w.events = append(w.events, EffectEvent{Instance: in.handle, Target: in.target, Effect: in.name, What: what, Stacks: in.stacks})
}

// TakeEffectEvents returns what has happened to effects since the last call.
func (w *World) TakeEffectEvents() []EffectEvent {
	events := w.events
	w.events = nil
	return events
}

// clock returns the time on an instance's clock.
func (w *World) clock(in *instance) int64 {
	if name := w.effectSpecs[in.name].Clock; name != "" {
		return w.entities[in.target].clocks[name]
	}
	return w.now
}

// Update advances real time.
func (w *World) Update(dt time.Duration) error {
	if dt < 0 {
		return ErrRefused
	}
	w.pass(w.now+int64(dt), func(t int64) { w.now = t }, func(in *instance) bool {
		return w.effectSpecs[in.name].Clock == ""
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
		return in.target == e && w.effectSpecs[in.name].Clock == clock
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
				moment = min(moment, in.next, in.end)
			}
		}
		setClock(min(moment, goal))
		if moment > goal {
			return
		}
		for _, in := range w.effects {
			if onClock(in) && in.next == moment {
				in.next = later(moment, in.period)
				if w.active(in) {
					w.announce(in, Ticked)
					w.runLines(in, w.effectSpecs[in.name].Do)
				}
			}
		}
		w.endWhere(Expired, func(in *instance) bool { return onClock(in) && in.end == moment })
	}
}

// settleAndCheck settles the pools and ends the effects whose until is true, until none is.
func (w *World) settleAndCheck() {
	for ended := 1; ended > 0; {
		w.settle()
		r := w.Read()
		ended = w.endWhere(ConditionMet, func(in *instance) bool {
			until := w.effectSpecs[in.name].Until
			return until != "" && truth(r.formula(until, in.scope))
		})
	}
}

package model

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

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
	Periods  int // since the events were last taken
}

// An AbilityEvent says what happened to a use.
type AbilityEvent struct {
	Kind    gauge.AbilityEventKind
	Entity  Entity
	Ability string
}

// A Record is one run in the log.
type Record struct {
	Depth      int
	Kind       gauge.RunKind
	Name, Part string
	Entity     Entity
	Failed     bool
	Cancelled  bool
	Writes     []Write
}

// pending is what waits for the listeners of the next Update.
type pending struct {
	events []EffectEvent
	uses   []AbilityEvent
	log    []*Record
}

// An EffectInfo describes a running instance.
type EffectInfo struct {
	Handle Handle
	Name   string
	Stacks int
	Active bool
	Left   int64 // on its own clock; -1 if it has no end
	Rate   float64
	P      float64 // the parameter that the tests' effects have
}

// Effects lists the instances on e in order of application.
func (w *World) Effects(e Entity) []EffectInfo {
	var list []EffectInfo
	for _, in := range w.effects {
		if in.target == e {
			info := EffectInfo{in.handle, w.spec(in).Name, in.stacks, w.active(in), in.end.left(w.clock(in)), in.end.rate, in.scope.params["p"]}
			if in.end.endless() {
				info.Left = -1
			}
			list = append(list, info)
		}
	}
	return list
}

// announce adds an event. An instance's periods share one, until something else happens to it.
func (w *World) announce(in *instance, what Happening) {
	event := EffectEvent{Instance: in.handle, Target: in.target, Effect: w.spec(in).Name, What: what, Stacks: in.stacks}
	if what == Ticked {
		event.Periods = 1
		for i, earlier := range slices.Backward(w.events) {
			if earlier.Instance == in.handle && earlier.What == Ticked {
				w.events[i].Periods++
				return
			} else if earlier.Instance == in.handle {
				break
			}
		}
	}
	w.events = append(w.events, event)
}

// TakeEvents returns what has happened to effects and abilities since the last call, and the log.
func (w *World) TakeEvents() ([]EffectEvent, []AbilityEvent, []*Record) {
	taken := w.pending
	w.pending = pending{}
	return taken.events, taken.uses, taken.log
}

// ForgetLog drops the runs that wait for an Update. A save does not hold them, as it does the events.
func (w *World) ForgetLog() { w.log = nil }

package gauge

import (
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// EffectInfo describes a running effect, for a buff bar.
type EffectInfo struct {
	Instance Instance
	Name     string
	Labels   []string
	Stacks   int
	// Outranked is set on a [StackingStrongest] instance that is not the one acting.
	Outranked bool
	// Endless is set if it has no duration. Otherwise it has Left to run or,
	// if it is on a named Clock, StepsLeft.
	Endless   bool
	Left      time.Duration
	Clock     string
	StepsLeft int64
	// Roles holds the roles that were given; the entities may have died since.
	Roles  map[string]Attributes
	Params map[string]float64
	// Rate is how fast Left runs down: 1, unless the effect has a DurationRate.
	Rate float64
	// Ability is set for the wait of an ability, and for its cast, whose Name is "casting".
	Ability *Ability
}

// Effects lists the entity's running effects in order of application.
func (a Attributes) Effects() (list []EffectInfo) {
	e := a.engine
	for info := range a.EachEffect {
		in := e.instances.At(info.Instance.index)
		r := in.rule
		info.Labels, info.Roles, info.Params = slices.Clone(r.spec.Labels), map[string]Attributes{}, map[string]float64{}
		for role, h := range in.roles {
			if h != (handle{}) {
				e.reach(h)
				info.Roles[e.Name(r.roles[role])] = Attributes{e, h}
			}
		}
		for n := stacksNumber + 1; n < len(r.defaults); n++ {
			info.Params[e.Name(r.numbers.all[n].name)] = in.numbers[n]
		}
		list = append(list, info)
	}
	return list
}

// EachEffect is [Attributes.Effects] for use with range. It allocates nothing,
// and so leaves out Labels, Roles and Params. It stops if the effect that it has just yielded ends.
func (a Attributes) EachEffect(yield func(EffectInfo) bool) {
	if !a.Alive() {
		return
	}
	e := a.engine
	for i, in := range e.effectsOf(a.slot) {
		r, left := in.rule, e.left(in)
		info := EffectInfo{
			Instance: e.instanceOf(i), Name: r.spec.Name, Stacks: int(in.numbers[stacksNumber]), Outranked: in.dormant,
			Endless: left == schedule.Never, Clock: e.Name(r.clock), Rate: in.ends.rate, Ability: r.ability,
		}
		if !info.Endless {
			info.Left, info.StepsLeft = splitTicks(left, r.clock)
		}
		if !yield(info) || e.running(info.Instance.instanceRef) == nil {
			return
		}
	}
}

// splitTicks returns ticks as a time or as steps, whichever the clock counts.
func splitTicks(ticks int64, clock ID) (time.Duration, int64) {
	if clock != 0 {
		return 0, ticks
	}
	return time.Duration(ticks), 0
}

// remainingOf is remaining(NAME).
func (e *Engine) remainingOf(slot uint32, name ID) (longest float64) {
	for _, in := range e.effectsOf(slot) {
		if in.rule.isCalled(name) {
			longest = max(longest, fromTicks(e.left(in), in.rule.clock))
		}
	}
	return longest
}

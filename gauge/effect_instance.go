package gauge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// An Instance names one running effect. It never comes to mean another.
type Instance struct{ index, serial uint32 }

// An instance is an effect on one entity.
type instance struct {
	rule  *effectRule
	order uint64 // of application
	// ends and beat, the next period, are moments of the engine's time. On a
	// named clock they are steps from now. Either may be Never.
	ends, beat, every int64
	rank              float64
	query             tags.Mask
	roles, numbers    arena.Span
	per               handle

	serial, target       uint32
	firstModifier        uint32
	prev, next           uint32 // on the target, in order of application
	boundTo              uint32 // the entity it ends with
	prevBound, nextBound uint32
	lastTick             int32 // where its periods of this Update are counted
	dormant              bool  // outranked
}

func (e *Engine) instanceOf(i uint32) Instance { return Instance{i, e.instances.Items[i].serial} }

func (e *Engine) scopeOf(in *instance) scope {
	return scope{in.target, in.query, e.handles.Of(in.roles), e.values.Of(in.numbers)}
}

func (e *Engine) newInstance(r *effectRule, slot uint32) uint32 {
	i, target := e.instances.New(), &e.entities[slot]
	e.clock.applied++
	e.instances.Items[i] = instance{rule: r, order: e.clock.applied, serial: e.nextSerial(), target: slot, prev: target.lastEffect}
	if target.lastEffect == 0 {
		target.firstEffect = i
	} else {
		e.instances.Items[target.lastEffect].next = i
	}
	target.lastEffect = i
	return i
}

// setScope stores an instance's roles, numbers and query.
func (e *Engine) setScope(i uint32, s *scope) {
	e.unbind(i)
	in := &e.instances.Items[i]
	in.query = s.query
	e.handles.Store(&in.roles, s.roles)
	e.values.Store(&in.numbers, s.numbers)
	if role := in.rule.endsWith; role >= 0 && s.roles[role] != (handle{}) && e.isAlive(s.roles[role]) {
		in.boundTo = s.roles[role].slot
		first := &e.entities[in.boundTo].firstBound
		in.nextBound, e.instances.Items[*first].prevBound, *first = *first, i, i
	}
}

func (e *Engine) unbind(i uint32) {
	all := e.instances.Items
	in := &all[i]
	if in.boundTo == 0 {
		return
	}
	if all[in.nextBound].prevBound = in.prevBound; in.prevBound == 0 {
		e.entities[in.boundTo].firstBound = in.nextBound
	} else {
		all[in.prevBound].nextBound = in.nextBound
	}
	in.boundTo, in.prevBound, in.nextBound = 0, 0, 0
}

// unbindAll returns the instances that end with an entity, oldest first, in scratch space.
func (e *Engine) unbindAll(slot uint32) []uint32 {
	e.due = e.due[:0]
	for e.entities[slot].firstBound != 0 {
		e.due = append(e.due, e.entities[slot].firstBound)
		e.unbind(e.entities[slot].firstBound)
	}
	e.sortByAge(e.due)
	return e.due
}

func (e *Engine) sortByAge(instances []uint32) {
	all := e.instances.Items
	for i := 1; i < len(instances); i++ {
		if all[instances[i-1]].order > all[instances[i]].order {
			slices.SortFunc(instances, func(a, b uint32) int { return cmp.Compare(all[a].order, all[b].order) })
			return
		}
	}
}

// activate puts on an instance's modifiers and starts its clock and its until.
// It returns how many modifiers a strict template dropped.
func (e *Engine) activate(i uint32) (dropped uint32) {
	in := &e.instances.Items[i]
	strict := e.layoutOf(in.target).blueprint.strict
	for c := range in.rule.clauses {
		if c := &in.rule.clauses[c]; strict && !e.exists(in.target, c.attr) {
			dropped++
		} else {
			m := e.addModifier(in.target, c, in.rule.spec.Name, i)
			e.modifiers.Items[m].disabled = in.dormant
		}
	}
	e.setTimer(i)
	e.untilChanged(i)
	return dropped
}

// deactivate undoes activate.
func (e *Engine) deactivate(i uint32) {
	for in := &e.instances.Items[i]; in.firstModifier != 0; {
		e.removeModifier(in.firstModifier)
	}
	e.timers.Set(i, schedule.Never)
	e.untilChanged(i)
}

// end takes an instance off and runs its on_end.
func (e *Engine) end(i uint32, why EndReason) {
	e.announceEffect(i, EffectEnded, why)
	e.detach(i)
	in := &e.instances.Items[i]
	if in.rule.spec.Stacking == StackingStrongest && !in.dormant {
		e.crown(in.target, in.rule.effect, in.per)
	}
	e.runSteps(i, "on_end", in.rule.onEnd)
	e.freeInstance(i)
}

// discard takes an instance off and runs nothing.
func (e *Engine) discard(i uint32) {
	e.detach(i)
	e.freeInstance(i)
}

func (e *Engine) detach(i uint32) {
	e.deactivate(i)
	e.unbind(i)
	all := e.instances.Items
	in := &all[i]
	if target := &e.entities[in.target]; in.prev == 0 {
		target.firstEffect = in.next
	} else {
		all[in.prev].next = in.next
	}
	if target := &e.entities[in.target]; in.next == 0 {
		target.lastEffect = in.prev
	} else {
		all[in.next].prev = in.prev
	}
}

func (e *Engine) freeInstance(i uint32) {
	e.handles.Free(e.instances.Items[i].roles)
	e.values.Free(e.instances.Items[i].numbers)
	e.instances.Free(i)
}

// runSteps runs one of an instance's instants. If it fails, it writes nothing and is reported.
func (e *Engine) runSteps(i uint32, which string, steps []instantStep) {
	if len(steps) == 0 {
		return
	}
	in, out := &e.instances.Items[i], &e.writer.effectOutcome
	s := e.scopeOf(in)
	err := e.evaluateSteps(steps, &s, out, &e.scratch)
	if err == nil {
		err = e.commit(out.Writes)
	}
	if err != nil && e.firstTime(address{slot: in.target}, faultKey{kind: instantFailed, text: in.rule.spec.Name + which}) {
		e.report(in.target, 0, fmt.Errorf("%s: %s wrote nothing: %w", in.rule.spec.Name, which, err))
	}
}

// End ends one running effect of the entity, and reports whether it was there.
func (a Attributes) End(instance Instance) bool {
	e, err := a.writable()
	if err == nil && e.origin != nil {
		instance = e.copyOfInstance(a.slot, instance)
	}
	if err != nil || instance.serial == 0 || int(instance.index) >= len(e.instances.Items) {
		return false
	}
	if in := &e.instances.Items[instance.index]; in.serial != instance.serial || in.target != a.slot {
		return false
	}
	e.end(instance.index, EndRemoved)
	e.deliverReports()
	return true
}

// Dispel ends the entity's effects that have the given name or label, oldest first, and returns how many.
func (a Attributes) Dispel(nameOrLabel string) (ended int) {
	e, err := a.writable()
	if err != nil {
		return 0
	}
	nameOrLabel = strings.TrimSpace(nameOrLabel)
	for i := e.entities[a.slot].firstEffect; i != 0; {
		next, spec := e.instances.Items[i].next, &e.instances.Items[i].rule.spec
		if spec.Name == nameOrLabel || slices.Contains(spec.Labels, nameOrLabel) {
			e.end(i, EndRemoved)
			ended++
		}
		i = next
	}
	e.deliverReports()
	return ended
}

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
	if !a.Alive() {
		return nil
	}
	e := a.engine
	for i := e.entities[a.slot].firstEffect; i != 0; i = e.instances.Items[i].next {
		in := &e.instances.Items[i]
		r, s := in.rule, e.scopeOf(in)
		info := EffectInfo{
			Instance: e.instanceOf(i), Name: r.spec.Name, Labels: slices.Clone(r.spec.Labels), Stacks: int(s.numbers[stacksNumber]),
			Outranked: in.dormant, Endless: in.ends == schedule.Never, Clock: e.names[r.clock],
			Roles: map[string]Attributes{}, Params: map[string]float64{},
		}
		if !info.Endless && r.clock != 0 {
			info.StepsLeft = e.left(i)
		} else if !info.Endless {
			info.Left = time.Duration(e.left(i))
		}
		for role, h := range s.roles {
			if h != (handle{}) {
				info.Roles[e.names[r.roles[role]]] = Attributes{e, h}
			}
		}
		for n := stacksNumber + 1; n < len(r.defaults); n++ {
			info.Params[e.names[r.numbers[n].name]] = s.numbers[n]
		}
		list = append(list, info)
	}
	return list
}

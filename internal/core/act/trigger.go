package act

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// A triggerState is what a holder keeps for one trigger.
type triggerState struct {
	// ready is the moment at which its cooldown is over, and again that at which it repeats, if it does.
	// On a named clock, both are the steps until then.
	ready, again int64
	repeats      bool
	// truth is what its becomes was at the last check. For a template's trigger, the values keep that.
	truth bool
}

// stateOf returns the state of a candidate's trigger. in is nil if it is the template's.
func (x *Executor) stateOf(c *candidate, in *instance) triggerState {
	if in != nil {
		return in.triggers[c.position]
	}
	if a := x.actorAt(c.holder.Slot()); a != nil && c.position < len(a.triggers) {
		return a.triggers[c.position]
	}
	return triggerState{}
}

// editState is stateOf for a state that is to be written.
func (x *Executor) editState(c *candidate, in *instance) *triggerState {
	if in != nil {
		x.edit(in)
		return &in.triggers[c.position]
	}
	a := x.editActor(c.holder)
	for len(a.triggers) <= c.position {
		a.triggers = append(a.triggers, triggerState{})
	}
	return &a.triggers[c.position]
}

// clockOf returns the clock that the triggers of an instance, or with nil of a template, count on, and the present moment there.
func (x *Executor) clockOf(in *instance) (clock ID, now int64) {
	if in != nil && in.rule.Clock != 0 {
		return in.rule.Clock, 0
	}
	return 0, x.now
}

// gather puts the triggers that an event may set off on the stack, in the order they fire.
func (x *Executor) gather(event *Frame, hook *compile.Hook) {
	first := len(x.waiting.all)
	if hook.Only == 0 {
		for _, role := range hook.Roles {
			x.gatherInRole(event, hook, role)
		}
	} else if a := x.actorAt(event.Self.Slot()); a != nil && a.entity == event.Self {
		x.gatherFromEffects(a, hook.Only, 0, event.Query)
	}
	if len(x.waiting.all) > first+1 {
		x.payVisits(len(x.waiting.all) - first)
		x.sortByPriority(first)
	}
}

// gatherInRole is gather for the entity that has one role in the event.
func (x *Executor) gatherInRole(event *Frame, hook *compile.Hook, role ID) {
	holder := event.Self
	if role != 0 {
		holder = event.eventRole(role)
	}
	if holder != event.Self && !x.Reach(holder) || !x.Alive(holder) {
		return
	}
	first, seat := len(x.waiting.all), &x.seats[holder.Slot()]
	if hook.OfTemplates {
		for position, t := range seat.blueprint.Triggers {
			if t.As == role && slices.Contains(hook.Keys, t.Event) && t.Tags.Within(event.Query) {
				x.waiting.all = append(x.waiting.all, candidate{Ref{}, t, holder, position})
			}
		}
	}
	if !hook.OfEffects || seat.actor == nil {
		return
	}
	for _, key := range hook.Keys {
		x.gatherFromEffects(seat.actor, key, role, event.Query)
	}
	if len(hook.Keys) > 1 {
		x.sortWaiting(first, func(c *candidate) uint64 { return uint64(c.position) })
		x.sortByAge(first)
	}
}

// gatherFromEffects is gather for the effects of one entity, and one name of the event.
func (x *Executor) gatherFromEffects(a *actor, key compile.ListKey, role ID, query tags.Mask) {
	for m := a.lists.probe(uint32(key)).value.first; m.index != 0; {
		in := x.instances.Direct(m.index)
		m = in.links[m.link].next
		for position, t := range in.rule.Triggers {
			if t.Event == key && t.As == role && t.Tags.Within(query) && !x.isSureToWait(in, t, position) {
				x.waiting.all = append(x.waiting.all, candidate{in.ref(), t, in.target, position})
			}
		}
	}
}

// isSureToWait reports whether the cooldown of an effect's trigger is all that its turn would come to, since nothing can shorten that meanwhile.
// A before trigger never is: even one that waits keeps its instant from being evaluated apart.
func (x *Executor) isSureToWait(in *instance, t *compile.Trigger, position int) bool {
	return t.Cooldown.Given && t.When == nil && t.Moment != compile.Before && in.triggers[position].ready > x.nowOn(in.rule) && !x.General
}

func (x *Executor) hasCandidates(event *Frame, hook *compile.Hook) bool {
	first := len(x.waiting.all)
	x.gather(event, hook)
	found := len(x.waiting.all) > first
	x.waiting.all = x.waiting.all[:first]
	return found
}

// fireAll gives the triggers on an event their turns, until one refuses it. Without showsNumbers they see only its args.
func (x *Executor) fireAll(event *Frame, hook *compile.Hook, showsNumbers bool) {
	event.showsNumbers = showsNumbers
	event.cancelled = false
	first := len(x.waiting.all)
	x.gather(event, hook)
	end := len(x.waiting.all)
	if end == first {
		return
	}
	for at := first; at < end && !x.cut && !event.cancelled; at++ {
		c := x.waiting.all[at]
		if in, isThere := x.instanceOf(&c); isThere {
			x.fire(&c, in, event)
		}
	}
	x.waiting.all = x.waiting.all[:first]
}

// instanceOf returns the instance that has a candidate's trigger, or nil for a template's.
// isThere is false if the trigger has gone since, or is outranked.
func (x *Executor) instanceOf(c *candidate) (in *instance, isThere bool) {
	if c.Serial == 0 {
		return nil, x.Alive(c.holder)
	}
	in = x.running(c.Ref)
	return in, in != nil && !in.dormant
}

// fire tests a trigger, and runs its lines if it passes. event is nil for a becomes.
func (x *Executor) fire(c *candidate, in *instance, event *Frame) {
	t := c.trigger
	if !t.Spec.Echo && x.isRunning(t, c.holder) {
		return
	}
	f := x.push(c.holder)
	f.dice.stream = t.Stream
	// A proc mostly fails its roll, and tests that are only numbers need no scope.
	testsReadNames := t.When != nil || t.Chance.Formula != nil || t.Cooldown.Formula != nil
	if testsReadNames {
		f.enterTrigger(c, in, event)
	}
	wait, passes, err := f.testTrigger(c, in)
	if err == nil {
		f.spend()
	}
	if err == nil && passes {
		if !testsReadNames {
			f.enterTrigger(c, in, event)
		}
		err = f.runTrigger(c, in, wait)
	}
	if err != nil {
		f.reportFailure(&t.Routine, err)
	}
	x.Close()
}

// isRunning reports whether a trigger's lines are running on an entity.
func (x *Executor) isRunning(t *compile.Trigger, holder Entity) bool {
	for _, f := range x.frames[:x.open] {
		if f.trigger == t && f.Self == holder {
			return true
		}
	}
	return false
}

// enterTrigger gives the names of a trigger their meaning: those of its effect first, and then those of its event.
func (f *Frame) enterTrigger(c *candidate, in *instance, event *Frame) {
	t := c.trigger
	if in != nil {
		f.hold(in)
	} else {
		f.sig = t.Signature
		f.numbers = f.numbers[:0]
		f.roles = arena.Sized(&f.roles, len(f.sig.Roles))
	}
	f.event = event
	f.clearLocals(&t.Routine)
	for i, name := range f.sig.Roles {
		switch {
		case in != nil && f.roles[i] != 0:
		case event != nil:
			f.roles[i] = event.roleForTrigger(name)
		default:
			f.roles[i] = 0
		}
	}
	if event != nil {
		f.Query = event.Query
		f.takeEventParams(t)
	}
}

func (f *Frame) takeEventParams(t *compile.Trigger) {
	for i := range t.Locals.All {
		if param := f.event.eventParam(t.Locals.All[i].Name); param != nil {
			f.locals[i] = *param
		}
	}
}

// testTrigger tests the when, the cooldown and the chance, and returns the cooldown that firing starts.
func (f *Frame) testTrigger(c *candidate, in *instance) (wait int64, passes bool, err error) {
	x, t := f.x, c.trigger
	if t.When != nil {
		if holds, err := f.holds(t.When); !holds {
			return 0, false, err
		}
	}
	clock, now := x.clockOf(in)
	if t.Cooldown.Given && x.stateOf(c, in).ready > now {
		return 0, false, nil
	}
	if t.Chance.Given {
		chance, err := f.take(&t.Chance)
		if err != nil {
			return 0, false, fault.Prefix("chance: ", err)
		}
		cameUp := f.draw() < chance
		if x.Probe != nil {
			x.countRoll(originOf(in), c.holder, Thrown{t.ChanceRoll, oneIf(cameUp)})
		}
		if !cameUp {
			return 0, false, nil
		}
	}
	if t.Cooldown.Given {
		wait, err = f.takeWait("cooldown", &t.Cooldown, clock)
	}
	return wait, true, err
}

func originOf(in *instance) Route {
	if in == nil {
		return 0
	}
	return in.origin
}

func (f *Frame) runTrigger(c *candidate, in *instance, wait int64) error {
	x, t := f.x, c.trigger
	f.trigger = t
	f.amends = t.Moment == compile.Before
	err := f.run(&t.Routine, func(lines hop) {
		x.progress++
		if wait > 0 {
			_, now := x.clockOf(in)
			x.editState(c, in).ready = min(after(now, wait), schedule.Never-1)
		}
		f.follow(lines)
	})
	f.trigger = nil
	f.amends = false
	return err
}

// A TriggerInfo describes a trigger that an entity holds.
type TriggerInfo struct {
	*compile.Trigger
	// Wait is what is left of its cooldown, in ticks of Clock.
	Wait  int64
	Clock ID
	Truth bool
}

// Triggers lists an entity's triggers: its template's, and then its effects', oldest first.
func (x *Executor) Triggers(e Entity) (list []TriggerInfo) {
	add := func(triggers []*compile.Trigger, states []triggerState, in *instance) {
		clock, now := x.clockOf(in)
		for i, t := range triggers {
			list = append(list, TriggerInfo{Trigger: t, Wait: max(states[i].ready-now, 0), Clock: clock, Truth: states[i].truth})
		}
	}
	add(x.seats[e.Slot()].blueprint.Triggers, x.templateStates(e.Slot(), nil), nil)
	for in := range x.instancesOn(e.Slot()) {
		add(in.rule.Triggers, in.triggers, in)
	}
	return list
}

// templateStates returns, in a buffer, the whole state of each trigger of an entity's template.
func (x *Executor) templateStates(slot uint32, buffer []triggerState) []triggerState {
	blueprint := x.seats[slot].blueprint
	states := arena.Sized(&buffer, len(blueprint.Triggers))
	clear(states)
	if a := x.actorAt(slot); a != nil {
		copy(states, a.triggers)
	}
	for condition, position := range blueprint.Rising {
		states[position].truth = x.values.Truth(slot, condition)
	}
	return states
}

func oneIf(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

package gauge

import (
	"math"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// A triggerState is what a holder keeps for one trigger.
type triggerState struct {
	// ready is the moment at which its cooldown is over, or on a named clock, the steps until then.
	ready int64
	truth bool // of its becomes, at the last check; for a template's, see templateTriggers
}

// An actor is what an entity keeps for its template's triggers, and for its rolls.
type actor struct {
	triggers []triggerState // as far as any has been set
	streams  []streamState
}

func (a *actor) copyFrom(src *actor) {
	a.triggers, a.streams = append(a.triggers[:0], src.triggers...), append(a.streams[:0], src.streams...)
}

// actorOf makes the record if need be.
func (e *Engine) actorOf(slot uint32) *actor {
	record := e.entityAt(slot)
	if record.actor == 0 {
		record.actor = e.actors.New()
		e.actors.At(record.actor).copyFrom(&actor{})
	}
	return e.actors.At(record.actor)
}

// A held is a trigger on an entity. Its instance is nil if it is the template's.
type held struct {
	*trigger
	candidate
	in *instance
}

// triggersOf yields an entity's triggers: its template's, and then its effects', oldest first.
func (e *Engine) triggersOf(holder handle) func(func(held) bool) {
	return func(yield func(held) bool) {
		for n, t := range e.blueprintOf(holder.slot).triggers {
			if !yield(held{t, candidate{holder: holder, position: int32(n)}, nil}) {
				return
			}
		}
		for i, in := range e.effectsOf(holder.slot) {
			for n, t := range in.rule.triggers {
				if !yield(held{t, candidate{instanceRef{i, in.serial}, holder, int32(n)}, in}) {
					return
				}
			}
		}
	}
}

func (e *Engine) stateOf(h *held) triggerState {
	if h.in != nil {
		return h.in.triggers[h.position]
	}
	if i := e.entityAt(h.holder.slot).actor; i != 0 && int(h.position) < len(e.actors.At(i).triggers) {
		return e.actors.At(i).triggers[h.position]
	}
	return triggerState{}
}

// changeState returns a trigger's state, to be written.
func (e *Engine) changeState(h *held) *triggerState {
	if e.touch(h.holder.slot); h.in != nil {
		return &h.in.triggers[h.position]
	}
	a := e.actorOf(h.holder.slot)
	for len(a.triggers) <= int(h.position) {
		a.triggers = append(a.triggers, triggerState{})
	}
	return &a.triggers[h.position]
}

// clockOf returns the clock that a trigger's cooldown is on, and the present moment on it.
func (e *Engine) clockOf(h *held) (clock ID, now int64) {
	if h.in != nil && h.in.rule.clock != 0 {
		return h.in.rule.clock, 0
	}
	return 0, e.clock.now
}

// gatherCandidates puts the triggers on one side of a run on the stack, in the order they fire.
func (e *Engine) gatherCandidates(run *frame, instant *Instant, m moment) {
	for _, role := range instant.hooks[m].roles {
		holder := run.self
		if role != 0 {
			holder = run.given(role)
		}
		if holder == (handle{}) || !e.isAlive(holder) {
			continue
		}
		for n, t := range e.blueprintOf(holder.slot).triggers {
			if t.instant == instant && t.moment == m && t.as == role && t.tags.Within(run.query) {
				e.call.waiting = append(e.call.waiting, candidate{holder: holder, position: int32(n)})
			}
		}
		if !instant.hooks[m].ofEffects {
			continue
		}
		for i, in := range e.effectsOf(holder.slot) {
			for n, t := range in.rule.triggers {
				if t.instant == instant && t.moment == m && t.as == role && t.tags.Within(run.query) {
					e.call.waiting = append(e.call.waiting, candidate{instanceRef{i, in.serial}, holder, int32(n)})
				}
			}
		}
	}
}

func (e *Engine) hasCandidates(run *frame, instant *Instant, m moment) bool {
	first := len(e.call.waiting)
	e.gatherCandidates(run, instant, m)
	found := len(e.call.waiting) > first
	e.call.waiting = e.call.waiting[:first]
	return found
}

// fireAround fires the triggers before or after a run.
func (e *Engine) fireAround(run *frame, instant *Instant, m moment) {
	first := len(e.call.waiting)
	e.gatherCandidates(run, instant, m)
	for at, end := first, len(e.call.waiting); at < end && !e.call.cut; at++ {
		e.fire(at, run)
	}
	e.call.waiting = e.call.waiting[:first]
}

// findTrigger returns the trigger that a candidate stands for, and its instance if it has one. The trigger is nil if it is gone, or outranked.
func (e *Engine) findTrigger(c *candidate) (*trigger, *instance) {
	if c.serial != 0 {
		if in := e.running(c.instanceRef); in != nil && !in.dormant {
			return in.rule.triggers[c.position], in
		}
	} else if e.isAlive(c.holder) {
		template := e.blueprintOf(c.holder.slot)
		if c.position < 0 {
			c.position = template.rising[^c.position]
		}
		return template.triggers[c.position], nil
	}
	return nil, nil
}

// fire gives the trigger at some position of the stack its turn. run is nil for a becomes.
func (e *Engine) fire(at int, run *frame) {
	c := &e.call.waiting[at]
	t, in := e.findTrigger(c)
	if t == nil {
		return
	}
	for _, f := range e.call.frames[:e.call.open] {
		if f.trigger == t && f.self == c.holder {
			return
		}
	}
	// A proc mostly fails its roll, which needs no frame.
	if !t.onlyChance || !e.failsChance(c.holder.slot, t.stream, t.chance.number) {
		e.runTrigger(&held{t, *c, in}, run)
	}
}

// runTrigger tests a trigger, and runs its lines if it fires.
func (e *Engine) runTrigger(h *held, run *frame) {
	t, f := h.trigger, e.openTrigger(h, run)
	wait, fires, err := int64(0), true, error(nil)
	if t.when != nil || t.chance.given || t.cooldown.given {
		wait, fires, err = e.testTrigger(h, f)
	}
	if err == nil && !fires {
		e.spend(f.target, &f.dice)
	} else if err == nil && e.beginRun(f, &t.routine) {
		e.spend(f.target, &f.dice)
		if e.call.progress++; wait > 0 {
			_, now := e.clockOf(h)
			e.changeState(h).ready = min(after(now, wait), schedule.Never-1)
		}
		f.trigger = t
		err = e.perform(f, &t.routine)
		f.trigger = nil
		e.endRun(f)
	}
	if e.call.pop(); err != nil {
		e.reportFailure(h.holder, &t.routine, err)
	}
}

// openTrigger opens a frame in which the names of a trigger have their meaning.
func (e *Engine) openTrigger(h *held, run *frame) (f *frame) {
	t := h.trigger
	if h.in != nil {
		f = e.openInstance(h.holder, h.index, h.in, &t.routine)
	} else {
		f = e.call.push(h.holder)
		f.sig, f.roles, f.numbers = t.sig, nil, nil
		f.clearLocals(&t.routine)
	}
	own := f.roles
	f.event, f.roles, f.dice.stream, f.rolls = run, sized(&f.own.roles, len(t.sig.roles)), t.stream, f.rolls[:0]
	for i, name := range t.sig.roles {
		if f.roles[i] = (handle{}); i < len(own) {
			f.roles[i] = own[i]
		}
		if run != nil && f.roles[i] == (handle{}) {
			f.roles[i] = e.roleInRun(run, name)
		}
	}
	if run != nil {
		f.query = run.query
		for i := range t.locals.all {
			if arg := run.param(t.locals.all[i].name); arg != nil {
				f.locals[i] = arg.number()
			}
		}
	}
	return f
}

// testTrigger tests the when, the cooldown and the chance, and returns the cooldown that firing starts.
func (e *Engine) testTrigger(h *held, f *frame) (wait int64, fires bool, err error) {
	if h.when != nil {
		if x, err := e.eval(h.when, &f.scope, e.buffer()); !calc.Truthy(x) {
			return 0, false, err
		}
	}
	clock, now := e.clockOf(h)
	if h.cooldown.given && e.stateOf(h).ready > now {
		return 0, false, nil
	}
	if h.chance.given {
		p, err := e.take(&h.chance, &f.scope)
		if err != nil {
			return 0, false, &prefixed{"chance: ", err}
		}
		if e.pickUp(f.target, &f.dice); f.dice.draw() >= p {
			return 0, false, nil
		}
	}
	wait, err = e.takeWait("cooldown", &h.cooldown, clock, &f.scope)
	return wait, true, err
}

// given returns the entity that a run was given in a role, or the zero handle.
func (f *frame) given(name ID) handle {
	for i := len(f.args) - 1; i >= 0; i-- {
		if arg := &f.args[i]; arg.name == name && arg.kind == roleArg {
			return arg.handle()
		}
	}
	return handle{}
}

func (e *Engine) roleInRun(run *frame, name ID) handle {
	if h := run.given(name); h != (handle{}) || name != e.rules.target {
		return h
	}
	return run.self
}

// param returns a parameter or variable of a run, or nil.
func (f *frame) param(name ID) *Arg {
	for i := len(f.args) - 1; i >= 0; i-- {
		if arg := &f.args[i]; arg.name == name && arg.kind == paramArg {
			return arg
		}
	}
	return nil
}

// passBack gives the run what a before trigger made of its parameters.
func (f *frame) passBack() {
	for i := range f.trigger.locals.all {
		if arg := f.event.param(f.trigger.locals.all[i].name); arg != nil {
			arg.bits = math.Float64bits(f.locals[i])
		}
	}
}

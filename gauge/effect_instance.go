package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// An Instance names one running effect. It never comes to mean another.
type Instance struct {
	engine *Engine
	instanceRef
}

type instanceRef struct{ index, serial uint32 }

// An instance is an effect on one entity.
type instance struct {
	rule  *effectRule
	order uint64 // of application

	serial, target uint32
	prev, next     uint32 // on the target, in order of application
	firstModifier  uint32
	boundTo        uint32 // the entity it ends with
	// step is the step of time during which its timers were last set.
	step    uint32
	dormant bool // outranked
	ended   bool // it is off its entity, and only kept for its on_end
	// untilSpent is set if its until was true at the limit of rounds, and has been ever since.
	untilSpent bool
	per        handle

	// counted is the stacks that stacks() has it for.
	counted float64
	// beat is the way to the next period. every may be Never.
	ends, beat timer
	every      int64

	// Most have few numbers and roles, which then lie here and need no allocation.
	numbers     []float64
	someNumbers [3]float64
	query       tags.Mask
	someRoles   [1]handle
	roles       []handle

	triggers             []triggerState
	rank                 float64
	prevBound, nextBound uint32
	lastTick             int32 // where its periods of this Update are counted
}

func (in *instance) copyFrom(src *instance) {
	roles, numbers, triggers := in.roles, in.numbers, in.triggers
	*in = *src
	in.roles, in.numbers, in.triggers = append(roles[:0], src.roles...), append(numbers[:0], src.numbers...), append(triggers[:0], src.triggers...)
}

func (e *Engine) refTo(i uint32) instanceRef { return instanceRef{i, e.instances.At(i).serial} }

func (e *Engine) instanceOf(i uint32) Instance { return Instance{e.issuer(), e.refTo(i)} }

// running returns an instance, or nil if it has ended.
func (e *Engine) running(ref instanceRef) *instance {
	if ref.serial == 0 || !e.instances.Has(ref.index) {
		return nil
	}
	if in := e.instances.At(ref.index); in.serial == ref.serial && !in.ended {
		return in
	}
	return nil
}

// effectsOf yields an entity's instances, oldest first. None may end meanwhile.
func (e *Engine) effectsOf(slot uint32) func(func(uint32, *instance) bool) {
	return func(yield func(uint32, *instance) bool) {
		for i := e.entityAt(slot).firstEffect; i != 0; {
			in := e.instances.At(i)
			if !yield(i, in) {
				return
			}
			i = in.next
		}
	}
}

// evalOn evaluates one of an instance's live formulas.
func (e *Engine) evalOn(in *instance, f *formula) (float64, error) {
	frame := e.call.push(handle{slot: in.target})
	frame.query, frame.roles, frame.numbers = in.query, in.roles, in.numbers
	x, err := e.eval(f, &frame.scope, e.buffer())
	e.call.pop()
	return x, err
}

func (e *Engine) newInstance(r *effectRule, slot uint32) (uint32, *instance) {
	i, target := e.instances.New(), e.entityAt(slot)
	in := e.instances.At(i)
	e.clock.applied++
	// Field by field, since a literal would be built, and then copied. The caller must set per, rank and step, and the scope.
	in.rule, in.order, in.serial, in.target, in.prev, in.next = r, e.clock.applied, e.nextSerial(), slot, target.lastEffect, 0
	in.counted, in.firstModifier, in.dormant, in.ended, in.untilSpent, in.boundTo, in.prevBound, in.nextBound, in.lastTick = 0, 0, false, false, false, 0, 0, 0, 0
	in.ends, in.beat, in.every, in.triggers = endless(), endless(), schedule.Never, in.triggers[:0]
	if in.numbers == nil {
		in.roles, in.numbers = in.someRoles[:0], in.someNumbers[:0]
	}
	for range r.triggers {
		in.triggers = append(in.triggers, triggerState{})
	}
	if target.lastEffect == 0 {
		target.firstEffect = i
	} else {
		e.instances.At(target.lastEffect).next = i
	}
	target.lastEffect = i
	target.effects++
	return i, in
}

// setScope stores an instance's roles, numbers and query.
func (e *Engine) setScope(i uint32, in *instance, s *scope) {
	e.unbind(in)
	in.query, in.roles, in.numbers = s.query, append(in.roles[:0], s.roles...), append(in.numbers[:0], s.numbers...)
	if role := in.rule.endsWith; role >= 0 && s.roles[role] != (handle{}) && e.isAlive(s.roles[role]) {
		in.boundTo = s.roles[role].slot
		first := &e.entityAt(in.boundTo).firstBound
		in.nextBound, e.instances.At(*first).prevBound, *first = *first, i, i
	}
}

func (e *Engine) unbind(in *instance) {
	if in.boundTo == 0 {
		return
	}
	if e.instances.At(in.nextBound).prevBound = in.prevBound; in.prevBound == 0 {
		e.entityAt(in.boundTo).firstBound = in.nextBound
	} else {
		e.instances.At(in.prevBound).nextBound = in.nextBound
	}
	in.boundTo, in.prevBound, in.nextBound = 0, 0, 0
}

// activate puts on an instance's modifiers and starts its timers and alarms.
// It returns how many modifiers a strict template dropped.
func (e *Engine) activate(i uint32, in *instance) (dropped uint32) {
	for c := range in.rule.clauses {
		if c := &in.rule.clauses[c]; e.blueprintOf(in.target).strict && !e.exists(in.target, c.attr) {
			dropped++
		} else {
			e.addModifier(in.target, c, in.rule.spec.Name, i, in.dormant)
		}
	}
	e.reschedule(i, in)
	e.resetAlarms(in)
	e.countStacks(in, in.numbers[stacksNumber])
	return dropped
}

// deactivate undoes activate.
func (e *Engine) deactivate(i uint32, in *instance) {
	for in.firstModifier != 0 {
		e.removeModifier(in.firstModifier)
	}
	e.timers.Set(i, schedule.Never)
	e.resetAlarms(in)
	e.effectsChanged(in.target)
}

// numbersChanged has all that reads an instance's roles or numbers follow them.
func (e *Engine) numbersChanged(in *instance) {
	for m := in.firstModifier; m != 0; m = e.modifiers.At(m).next {
		if m := e.modifiers.At(m); !m.constant() {
			e.modifierChanged(m, e.privates.At(m.private))
		}
	}
	e.resetAlarms(in)
	e.countStacks(in, in.numbers[stacksNumber])
	e.effectsChanged(in.target)
}

func (e *Engine) detach(i uint32, in *instance) {
	e.deactivate(i, in)
	e.unbind(in)
	target := e.entityAt(in.target)
	if in.prev == 0 {
		target.firstEffect = in.next
	} else {
		e.instances.At(in.prev).next = in.next
	}
	if in.next == 0 {
		target.lastEffect = in.prev
	} else {
		e.instances.At(in.next).prev = in.prev
	}
	target.effects--
	in.ended = true
	e.countStacks(in, 0)
}

func (e *Engine) freeInstance(i uint32, in *instance) {
	in.rule, in.serial = nil, 0
	e.instances.Free(i)
}

// openInstance opens a frame in which an instance's lines can run. With a copy
// of its numbers, they can set them, and still fail without a trace.
func (e *Engine) openInstance(self handle, i uint32, in *instance, r *routine) *frame {
	f := e.call.push(self)
	f.instance, f.sig, f.query, f.roles, f.numbers = instanceRef{i, in.serial}, in.rule.signature, in.query, in.roles, in.numbers
	if f.maxStacks = in.rule.maxStacks; f.sig.timed {
		left := e.left(in)
		f.remaining, f.endless, f.clock = fromTicks(left, in.rule.clock), left == schedule.Never, in.rule.clock
	}
	if r.writesState {
		f.numbers = sized(&f.own.numbers, len(in.numbers))
		copy(f.numbers, in.numbers)
	}
	f.clearLocals(r)
	return f
}

func (f *frame) clearLocals(r *routine) {
	if n := len(r.locals.all); n > 0 {
		f.locals = sized(&f.own.locals, n)
		clear(f.locals)
	}
}

// runPart runs one of an instance's lists of lines.
func (e *Engine) runPart(self handle, i uint32, in *instance, r *routine) {
	if len(r.statements)+len(e.observers.runs) > 0 {
		e.runRoutine(e.openInstance(self, i, in, r), r)
		e.call.pop()
	}
}

// storeState keeps what a run made of its effect's variables. That may end the effect.
func (e *Engine) storeState(f *frame) {
	if f.instance.serial == 0 {
		return // an ability has no instance before its cast
	}
	i := f.instance.index
	in := e.instances.At(i)
	if !slices.Equal(in.numbers, f.numbers) {
		if copy(in.numbers, f.numbers); !in.ended {
			e.numbersChanged(in)
		}
	}
	switch {
	case in.ended:
	case in.numbers[stacksNumber] == 0:
		e.end(i, EndRemoved)
	case f.retimed:
		ticks, _ := toWait(f.remaining, in.rule.clock) // checked when it was set
		e.retime(i, in, ticks)
	}
}

// retime gives an instance a time that is left. With none, it expires at once.
func (e *Engine) retime(i uint32, in *instance, left int64) {
	if left > 0 {
		in.ends.set(e.now(in), left)
		e.reschedule(i, in)
		return
	}
	in.ends.at, in.ends.held = e.now(in), 0
	e.expire(i, in)
}

package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// called yields the effects that an entity has now with a name or label, oldest first. They may end meanwhile.
func (e *Engine) called(slot uint32, name ID) func(func(uint32, *instance) bool) {
	return func(yield func(uint32, *instance) bool) {
		first := len(e.call.waiting)
		for i, in := range e.effectsOf(slot) {
			if in.rule.isCalled(name) {
				e.await(i)
			}
		}
		e.awaited(first)(yield)
	}
}

// expire is for an instance whose time has run out.
func (e *Engine) expire(i uint32, in *instance) {
	if in.rule.part != waitPart || !e.recharge(i, in) {
		e.end(i, EndExpired)
	}
}

// end takes an instance off and runs its on_end, and if its time ran out, its on_expire.
func (e *Engine) end(i uint32, why EndReason) {
	in := e.instances.At(i)
	r, self := in.rule, e.handleOf(in.target)
	e.announceEnd(i, in, why)
	e.detach(i, in)
	if r.spec.Stacking == StackingStrongest && !in.dormant {
		e.crown(in.target, r.effect, in.per)
	}
	if r.part == noPart {
		e.runPart(self, i, in, &r.onEnd)
	}
	if why == EndExpired && (len(r.onExpire.statements) > 0 || r.part == castPart) {
		e.runPart(self, i, in, &r.onExpire)
	}
	e.freeInstance(i, in)
}

// discard takes an instance off and runs nothing.
func (e *Engine) discard(i uint32) {
	in := e.instances.At(i)
	e.detach(i, in)
	e.freeInstance(i, in)
}

// End ends one running effect of the entity, and reports whether it was there.
func (a Attributes) End(instance Instance) bool {
	e, err := a.enter()
	if err != nil || instance.engine != e.issuer() {
		return false
	}
	ref := instance.instanceRef
	if e.origin != nil {
		ref = e.copyOfInstance(a.slot, ref)
	}
	if in := e.running(ref); in == nil || in.target != a.slot {
		return false
	}
	e.end(ref.index, EndRemoved)
	e.leave()
	return true
}

// Dispel ends the entity's effects that have the given name or label, oldest first, and returns how many.
func (a Attributes) Dispel(nameOrLabel string) (ended int) { return a.DispelWith(nameOrLabel) }

// DispelWith is [Attributes.Dispel] for only those effects that were given all of some
// [Role]s, such as one caster's aura. No effect matches a dead entity.
func (a Attributes) DispelWith(nameOrLabel string, roles ...Arg) (ended int) {
	e, err := a.enter()
	if err != nil {
		return 0
	}
	if name, known := e.FindID(nameOrLabel); known {
		ended = e.dispel(a.handle, name, roles)
	}
	e.leave()
	return ended
}

func (e *Engine) dispel(self handle, name ID, roles []Arg) (ended int) {
	for i, in := range e.called(self.slot, name) {
		if e.hasRoles(in, roles) {
			e.end(i, EndRemoved)
			ended++
		}
	}
	return ended
}

func (e *Engine) hasRoles(in *instance, args []Arg) bool {
	for i := range args {
		if arg := &args[i]; arg.kind == roleArg {
			at := slices.Index(in.rule.roles, arg.name)
			if at < 0 || e.checkEntity(arg.entity) != nil || in.roles[at] != arg.entity.handle {
				return false
			}
		}
	}
	return true
}

// takeStacks is the line stacks(NAME) -= n.
func (e *Engine) takeStacks(self handle, name ID, n float64) {
	for i, in := range e.called(self.slot, name) {
		if n <= 0 {
			break
		}
		stacks := &in.numbers[stacksNumber]
		taken := min(n, *stacks)
		if *stacks, n = *stacks-taken, n-taken; *stacks == 0 {
			e.end(i, EndRemoved)
		} else {
			e.numbersChanged(in)
		}
	}
}

// retimeAll is the line remaining(NAME) OP amount. An effect that cannot take the result keeps its time.
func (e *Engine) retimeAll(self handle, name ID, op Op, amount float64) (failure error) {
	for i, in := range e.called(self.slot, name) {
		if left, clock := e.left(in), in.rule.clock; left != schedule.Never {
			if ticks, err := toWait(op.write(fromTicks(left, clock), amount), clock); err != nil {
				failure = err
			} else {
				e.retime(i, in, ticks)
			}
		}
	}
	return failure
}

// endAllOf takes off the effects of an entity that is being despawned, and
// leaves those that end with it on the stack, oldest first.
func (e *Engine) endAllOf(slot uint32) {
	record := e.entityAt(slot)
	for record.firstEffect != 0 {
		e.announceEnd(record.firstEffect, e.instances.At(record.firstEffect), EndTargetDied)
		e.discard(record.firstEffect)
	}
	bound := len(e.call.waiting)
	for record.firstBound != 0 {
		e.await(record.firstBound)
		e.unbind(e.instances.At(record.firstBound))
	}
	e.sortByAge(bound)
}

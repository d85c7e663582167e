package act

import (
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

func (x *Executor) announce(in *instance, kind EffectEvent, why EndReason) {
	if x.Effects {
		x.game.EffectEvent(in.ref(), kind, why)
	}
}

// takeOff announces the end of an instance, and detaches it.
func (x *Executor) takeOff(in *instance, why EndReason) {
	x.announce(in, Ended, why)
	switch r := in.rule; {
	case r.Part == compile.CastPart && why == Expired:
		x.announceUse(in.target, r.Ability, Landed)
	case r.Part == compile.CastPart:
		x.announceUse(in.target, r.Ability, Broken)
	case r.Part == compile.NoPart && x.Probe != nil:
		x.countUptime(in.target, in.rule, -1)
	}
	x.detach(in)
}

// end takes an instance off, and runs all that follows from that.
func (x *Executor) end(in *instance, why EndReason) {
	r := in.rule
	x.takeOff(in, why)
	if r.Stacking == compile.Strongest && !in.dormant {
		x.crown(in)
	}
	lands := r.Part == compile.CastPart && why == Expired
	hasLists := len(r.OnEnd.Parts)+len(r.OnExpire.Parts) > 0 || r.Hooks != nil || x.Log != nil
	if !lands && (r.Part != compile.NoPart || !hasLists) {
		x.release(in)
		return
	}
	f := x.openInstance(in)
	refill(&f.args, in.otherRoles)
	if lands {
		f.land(r.Ability.Rule())
	} else {
		f.runEnd(r, why)
	}
	x.Close()
}

func (f *Frame) runEnd(r *compile.EffectRule, why EndReason) {
	f.runList(&r.OnEnd, nil)
	if why == Expired && len(r.OnExpire.Parts) > 0 {
		f.Thrown = f.Thrown[:0]
		f.runList(&r.OnExpire, nil)
	}
	if r.Hooks != nil && f.x.Alive(f.Self) {
		f.fireAfter(&r.Hooks.AfterEnd)
	}
}

// drop takes an instance off and runs nothing.
func (x *Executor) drop(in *instance, why EndReason) {
	x.takeOff(in, why)
	x.release(in)
}

// expire is for an instance whose time has run out.
func (x *Executor) expire(in *instance) {
	if in.rule.Part != compile.WaitPart || !x.recharge(in) {
		x.end(in, Expired)
	}
}

// retime gives an instance a time that is left. With none, it expires at once.
func (x *Executor) retime(in *instance, left int64) {
	x.edit(in)
	now := x.nowOn(in.rule)
	if left > 0 {
		in.ends.set(now, left)
	} else {
		in.ends = timer{at: now, rate: in.ends.rate}
	}
	switch {
	case in.ended:
	case left > 0:
		x.reschedule(in)
	default:
		x.expire(in)
	}
}

// End ends one running effect of an entity, and reports whether it was there. In a sandbox, ref may be the original's.
func (x *Executor) End(on Entity, ref Ref) bool {
	ref = x.Find(on, ref)
	if ref.Serial == 0 {
		return false
	}
	x.end(x.instances.Direct(ref.Index), Removed)
	return true
}

// Find returns a running effect if it is on an entity, and otherwise the zero Ref. In a sandbox it returns the copy of an original.
func (x *Executor) Find(on Entity, ref Ref) Ref {
	if x.origin != nil {
		for in := range x.instancesOn(on.Slot()) {
			if in.serial == ref.Serial {
				ref.Index = in.index
			}
		}
	}
	if in := x.running(ref); in == nil || in.target != on {
		return Ref{}
	}
	return ref
}

// Dispel ends the effects of the frame's entity that have a name or label, and all the roles that the frame was given. It returns how many.
func (f *Frame) Dispel(name ID) int {
	return f.x.endAwaited(f.x.awaitCalled(f.Self, name, f.args), Removed)
}

// awaitCalled puts the effects with a name or label, and some roles, on the stack, and returns where they start.
func (x *Executor) awaitCalled(on Entity, name ID, roles []Arg) (first int) {
	first = len(x.waiting.all)
	visits := 0
	for in := range x.inList(on.Slot(), compile.Called.Of(name)) {
		visits++
		if x.hasRoles(in, roles) {
			x.await(in)
		}
	}
	x.payVisits(visits)
	return first
}

// hasRoles reports whether an instance was given all the roles among some arguments. No effect matches a dead entity.
func (x *Executor) hasRoles(in *instance, args []Arg) bool {
	for _, arg := range args {
		if arg.IsRole && (in.givenRole(arg.Name) != arg.Entity || !x.Alive(arg.Entity)) {
			return false
		}
	}
	return true
}

// endAwaited ends the instances on the stack, from a position on, that still run at their turn. It returns how many.
func (x *Executor) endAwaited(first int, why EndReason) (ended int) {
	for in := range x.awaited(first) {
		x.end(in, why)
		ended++
	}
	return ended
}

// takeStacks is the line stacks(NAME) -= n. It reports whether the entity has such an effect.
func (x *Executor) takeStacks(on Entity, name ID, n float64) (found bool) {
	for in := range x.awaited(x.awaitCalled(on, name, nil)) {
		found = true
		if n <= 0 {
			break
		}
		taken := min(n, in.stacks())
		n -= taken
		x.setStacks(in, in.stacks()-taken)
		if in.stacks() == 0 {
			x.end(in, Removed)
		}
	}
	return found
}

// retimeAll is the line remaining(NAME) OP amount. An effect that cannot take the result keeps its time.
func (x *Executor) retimeAll(on Entity, name ID, op spec.Op, amount float64) (found bool, failure error) {
	for in := range x.awaited(x.awaitCalled(on, name, nil)) {
		found = true
		if x.left(in) == schedule.Never {
			continue
		}
		ticks, err := compile.ToWait(Operate(op, x.secondsLeft(in), amount), in.rule.Clock)
		if err != nil {
			failure = err
		} else {
			x.retime(in, ticks)
		}
	}
	return found, failure
}

// Unseat is the first half of a despawn. It takes the entity's effects off, and forgets it. The
// effects that end with it are left waiting, and the caller must pass the result to [Executor.EndBound] once it is gone.
func (x *Executor) Unseat(e Entity) (bound int) {
	bound = len(x.waiting.all)
	x.isDisturbed = true
	if x.HasActor(e.Slot()) {
		x.dismissActor(e)
	}
	x.seats[e.Slot()] = seat{}
	x.seatChanges.Note(e.Slot())
	return bound
}

// dismissActor frees all that an entity has for its effects and rolls, and puts the effects that end with it on the stack.
func (x *Executor) dismissActor(e Entity) {
	first := len(x.waiting.all)
	a := x.editActor(e)
	for a.first != 0 {
		x.drop(x.instances.Direct(a.first), TargetDied)
	}
	x.dismissWatchers(a)
	x.sortByAge(first)
	if owner, _ := x.values.Identity(e.Slot()); owner != "" && a.streams.used > 0 {
		x.lives.set(owner, x.LivesOf(owner)+1)
	}
	x.ForgetActor(e)
	a.lists.empty()
	a.entity = 0
	a.watchedPresence = 0
	a.watchedAmounts = 0
	x.actors.Free(x.seats[e.Slot()].index)
}

// EndBound is the second half of a despawn. With run it runs their lists, and otherwise it only takes them off.
func (x *Executor) EndBound(bound int, run bool) {
	if len(x.waiting.all) == bound {
		return
	}
	for in := range x.awaited(bound) {
		if run {
			x.startChain()
			x.end(in, RoleDied)
			continue
		}
		x.takeOff(in, RoleDied)
		if in.rule.Stacking == compile.Strongest {
			x.crown(in)
		}
		x.release(in)
	}
}

// EndOrphans ends those effects of some entities that end with a role which is dead already,
// as when it stayed behind in another zone. counts says which of the dead count, and may be nil for all. run is as for [Executor.EndBound].
func (x *Executor) EndOrphans(slots []uint32, counts func(dead Entity) bool, run bool) {
	first := len(x.waiting.all)
	for _, slot := range slots {
		for in := range x.instancesOn(slot) {
			role := in.rule.EndsWith
			isOrphan := role >= 0 && in.roles[role] != 0 && !x.Alive(in.roles[role])
			if isOrphan && (counts == nil || counts(in.roles[role])) {
				x.await(in)
			}
		}
	}
	x.sortByAge(first)
	x.EndBound(first, run)
}

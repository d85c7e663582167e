package act

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// A Ref names one running effect. It never comes to mean another.
type Ref struct{ Index, Serial uint32 }

// An instance is an effect on one entity.
type instance struct {
	rule *compile.EffectRule
	plain

	numbers []float64
	roles   []Entity
	links   []link // by the rule's Lists
	// Most have few of those, which then lie here and need no allocation.
	someNumbers [3]float64
	someRoles   [1]Entity
	someLinks   [2]link

	triggers []triggerState
	// otherRoles were given to it, though the effect does not name them. A remove, or a trigger on its end, may still ask for them.
	// If a name was given twice, the later counts.
	otherRoles []Arg
}

// plain is the part of an instance that holds no pointer.
type plain struct {
	order  uint64 // of application
	target Entity
	// index is its place in the pool.
	index, serial uint32
	// edited is the epoch in which it was last written. prev and next are its neighbours on its entity.
	// Those touch nothing else of it when they come or go, so the three lie together.
	edited     uint64
	prev, next uint32
	// step is the step of time in which its timers were last set.
	step uint32

	dormant bool // outranked
	// ended is set once it is off its entity. It is kept for as long as it is held by frames, whose lists go on.
	ended bool
	// untilSpent is set if its until was true at the limit of rounds, and has been ever since.
	untilSpent bool
	// unchecked has the kinds of condition that are to be looked at, and guarded those that the sentry looks after.
	unchecked, guarded compile.Conditions
	held               int32
	origin             Route

	// beat is the way to the next period, and every the time between two. again is when one of its triggers next repeats. Each may be Never.
	ends, beat   timer
	every, again int64

	query                 tags.Mask
	modifiers, firstWatch uint32
	rank, maxStacks       float64
}

func (in *instance) ref() Ref { return Ref{in.index, in.serial} }

func (in *instance) stacks() float64 { return in.numbers[compile.StacksNumber] }

// per returns the entity that the instance stacks for, or 0.
func (in *instance) per() Entity {
	if in.rule.Per < 0 {
		return 0
	}
	return in.roles[in.rule.Per]
}

// useOwnRoom has a record that was never used keep short lists inside itself.
func (in *instance) useOwnRoom() {
	if in.numbers == nil {
		in.numbers = in.someNumbers[:0]
		in.roles = in.someRoles[:0]
		in.links = in.someLinks[:0]
	}
}

func (in *instance) copyFrom(src *instance) {
	in.useOwnRoom()
	in.rule = src.rule
	in.plain = src.plain
	refill(&in.numbers, src.numbers)
	refill(&in.roles, src.roles)
	refill(&in.links, src.links)
	refill(&in.triggers, src.triggers)
	refill(&in.otherRoles, src.otherRoles)
}

// running returns an instance, or nil if it has ended.
func (x *Executor) running(ref Ref) *instance {
	if ref.Serial == 0 || !x.instances.Has(ref.Index) {
		return nil
	}
	in := x.instances.Direct(ref.Index)
	if !in.is(ref) {
		return nil
	}
	return in
}

// is reports whether the record still holds some instance, and that is running.
func (in *instance) is(ref Ref) bool { return in.serial == ref.Serial && !in.ended }

// edit is for an instance that is about to be written, or has just been.
func (x *Executor) edit(in *instance) {
	if in.edited != x.epoch {
		x.noteInstance(in)
	}
}

// editAt returns an instance, to be written.
func (x *Executor) editAt(i uint32) *instance {
	in := x.instances.Direct(i)
	x.edit(in)
	return in
}

func (x *Executor) noteInstance(in *instance) {
	in.edited = x.epoch
	x.instances.Note(in.index)
	if !in.ended {
		x.values.Touch(in.target.Slot())
	}
}

// show is for a change of an instance that a buff bar would show.
func (x *Executor) show(in *instance) {
	if x.Bars {
		x.values.EffectsChanged(in.target.Slot())
	}
}

// newInstance returns the newest instance of an entity. The caller must give it a scope and timers, have it join its lists, and switch it on.
func (x *Executor) newInstance(r *compile.EffectRule, a *actor) *instance {
	i := x.instances.New()
	in := x.instances.Direct(i)
	x.applied++
	x.serial = max(x.serial+1, 1)
	// The fields are set one by one, since a literal would be built and then copied. Freeing it has left its links to others at 0.
	in.useOwnRoom()
	in.rule = r
	in.order = x.applied
	in.target = a.entity
	in.index = i
	in.edited = x.epoch
	in.serial = x.serial
	in.ends = endless()
	in.beat = endless()
	in.again = schedule.Never
	in.dormant = r.Stacking == compile.Strongest
	in.ended = false
	in.untilSpent = false
	in.unchecked = 0
	in.guarded = 0
	in.origin = 0
	in.resetTriggers()

	in.prev = a.last
	in.next = 0
	if a.last == 0 {
		a.first = i
	} else {
		x.editAt(a.last).next = i
	}
	a.last = i
	a.effects++
	x.hasCrowded = x.hasCrowded || a.effects >= effectsPerRun
	return in
}

func (in *instance) resetTriggers() {
	in.triggers = in.triggers[:0]
	for range in.rule.Triggers {
		in.triggers = append(in.triggers, triggerState{})
	}
}

// takeScope gives an instance the roles, numbers and query of a frame.
func (in *instance) takeScope(f *Frame) {
	in.query = f.Query
	in.maxStacks = f.maxStacks
	refill(&in.roles, f.roles)
	refill(&in.numbers, f.numbers)
	in.takeOtherRoles(f)
}

func (in *instance) takeOtherRoles(f *Frame) {
	in.otherRoles = in.otherRoles[:0]
	if f.call == nil || f.call.givesOtherRoles {
		in.keepOtherRoles(f)
	}
}

func (in *instance) keepOtherRoles(f *Frame) {
	for i := range f.args {
		if arg := &f.args[i]; arg.IsRole && !slices.Contains(in.rule.Roles, arg.Name) {
			in.otherRoles = append(in.otherRoles, *arg)
		}
	}
}

// givenRole returns the entity that the instance was given in a role, or 0.
func (in *instance) givenRole(name ID) Entity {
	if at := slices.Index(in.rule.Roles, name); at >= 0 {
		return in.roles[at]
	}
	return roleAmong(in.otherRoles, name)
}

// refill makes a list equal to another, in the memory that it has. These lists are too short to be worth the call that copy makes.
func refill[T any](list *[]T, from []T) {
	*list = (*list)[:0]
	for i := range len(from) {
		*list = append(*list, from[i])
	}
}

// switchOn puts on an instance's modifiers, and starts its timers and conditions.
func (x *Executor) switchOn(in *instance, isNew bool) {
	if len(in.rule.Clauses) > 0 {
		in.modifiers = x.values.AddModifiers(in.target.Slot(), in.index, in.rule, !in.dormant, isNew)
	}
	if in.rule.Conditions != 0 || in.rule.EndsWith >= 0 {
		x.startWatching(in)
	}
	x.reschedule(in)
}

// switchOff undoes switchOn.
func (x *Executor) switchOff(in *instance) {
	if in.modifiers != 0 {
		x.values.RemoveModifiers(in.modifiers)
		in.modifiers = 0
	}
	if in.firstWatch != 0 {
		x.stopWatching(in)
	}
	if in.guarded != 0 {
		in.guarded = 0
		x.values.PostSentry(in.target.Slot())
	}
	x.timers.Cancel(in.index)
	x.show(in)
}

// detach takes an instance off its entity. The record stays until [Executor.release].
func (x *Executor) detach(in *instance) {
	x.edit(in)
	a := x.editActor(in.target)
	x.switchOff(in)
	x.leaveLists(in, a)
	if in.prev == 0 {
		a.first = in.next
	} else {
		x.editAt(in.prev).next = in.next
	}
	if in.next == 0 {
		a.last = in.prev
	} else {
		x.editAt(in.next).prev = in.prev
	}
	a.effects--
	in.ended = true
}

// release frees an instance that has ended, unless some frame still holds it.
func (x *Executor) release(in *instance) {
	if in.ended && in.held == 0 {
		in.rule = nil
		in.serial = 0
		x.instances.Free(in.index)
	}
}

// setNumbers gives an instance new numbers, and has all that reads them follow.
func (x *Executor) setNumbers(in *instance, numbers []float64) {
	if slices.Equal(in.numbers, numbers) {
		return
	}
	gain := numbers[compile.StacksNumber] - in.stacks()
	copy(in.numbers, numbers)
	x.scopeChanged(in, gain)
}

// setStacks is setNumbers for the stacks alone.
func (x *Executor) setStacks(in *instance, stacks float64) {
	gain := stacks - in.stacks()
	in.numbers[compile.StacksNumber] = stacks
	x.scopeChanged(in, gain)
}

// scopeChanged is for an instance whose roles or numbers are new. gain is how many stacks it has more.
func (x *Executor) scopeChanged(in *instance, gain float64) {
	x.edit(in)
	if in.ended {
		return
	}
	if gain != 0 {
		x.addStacks(in, gain)
	}
	if in.modifiers != 0 {
		x.values.ScopeChanged(in.modifiers)
	}
	x.uncheck(in, in.rule.Conditions)
	x.show(in)
}

// Scope returns the roles and numbers that an instance's modifiers read.
func (x *Executor) Scope(instance uint32) (roles []Entity, numbers []float64) {
	in := x.instances.Direct(instance)
	return in.roles, in.numbers
}

// An Info describes a running effect. Its slices are the executor's own.
type Info struct {
	Ref
	Rule    *compile.EffectRule
	Target  Entity
	Order   uint64
	Dormant bool
	// Left is in ticks, or Never. Rate is how fast that runs down.
	Left    int64
	Rate    float64
	Roles   []Entity
	Numbers []float64
}

// Info describes an instance, and reports whether it is running.
func (x *Executor) Info(ref Ref) (Info, bool) {
	in := x.running(ref)
	if in == nil {
		return Info{}, false
	}
	return Info{
		Ref: ref, Rule: in.rule, Target: in.target, Order: in.order, Dormant: in.dormant,
		Left: x.left(in), Rate: in.ends.rate, Roles: in.roles, Numbers: in.numbers,
	}, true
}

// EachEffect yields an entity's running effects, oldest first. It stops if the one that it has just yielded ends.
func (x *Executor) EachEffect(slot uint32, yield func(Info) bool) {
	for in := range x.instancesOn(slot) {
		info, _ := x.Info(in.ref())
		if !yield(info) || x.running(info.Ref) == nil {
			return
		}
	}
}

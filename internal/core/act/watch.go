package act

import (
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// The until, the becomes and the rates of an effect are its conditions. They are only looked at again once something that they read has moved.
//
// Take "becomes: Health@caster <= 0". When the instance starts, it leaves a watch in the caster's
// list for Health. Each check evaluates the formula and sets an alarm on that value. When the value
// goes stale the values call Moved, which finds the watch and lists the instance as unchecked.
// stacks() needs no alarm, since the executor changes those itself. A condition that only asks whether
// there are any, as "not stacks(stun)" does, hears only of the first that comes and the last that goes.
//
// So 2,000 such effects on a boss, each from another caster, cost nothing when one more comes.

// conditionKinds is how many kinds of condition there are. Each has one bit of [compile.Conditions].
const conditionKinds = 3

// endsWith is a further bit, for the watch by which an instance ends with an entity.
const endsWith compile.Conditions = 1 << conditionKinds

// A watch has an instance wait for news of one name on one entity, which may be its own.
type watch struct {
	instance uint32
	concerns compile.Conditions
	// on is 0 once that entity has died.
	on  Entity
	key compile.ListKey
	// prev and next are its neighbours on that entity, and sibling is the instance's next watch.
	prev, next, sibling uint32
}

// watched returns the entity on which a condition's reference is read, and whether it goes through an alias there.
func (in *instance) watched(ref *compile.Reference) (on Entity, throughAlias bool) {
	if ref.Index >= 0 && in.roles[ref.Index] != 0 {
		return in.roles[ref.Index], false
	}
	return in.target, ref.Alias != 0
}

// startWatching leaves an instance's watches, and has its conditions looked at by the next check.
func (x *Executor) startWatching(in *instance) {
	for _, w := range in.rule.Watches {
		on, _ := in.watched(w.Ref)
		x.addWatch(in, on, w.Ref.Attr, w.For)
		if w.Ref.Kind == compile.Stacks && x.Alive(on) {
			a, bit := x.editActor(on), uint64(1)<<(w.Ref.Attr&63)
			a.watchedPresence |= bit
			if w.NeedsAmount {
				a.watchedAmounts |= bit
			}
		}
	}
	if in.rule.EndsWith >= 0 {
		x.addWatch(in, in.roles[in.rule.EndsWith], 0, endsWith)
	}
	x.uncheck(in, in.rule.Conditions)
}

func (x *Executor) addWatch(in *instance, on Entity, name ID, concerns compile.Conditions) {
	if !x.Alive(on) {
		return
	}
	key := compile.Watching.Of(name)
	l := x.editActor(on).lists.ensure(uint32(key))
	w := x.watches.New()
	*x.watches.At(w) = watch{instance: in.index, concerns: concerns, on: on, key: key, next: l.first.index, sibling: in.firstWatch}
	if l.first.index != 0 {
		x.watches.Edit(l.first.index).prev = w
	}
	l.first.index = w
	in.firstWatch = w
}

// stopWatching takes all of an instance's watches back.
func (x *Executor) stopWatching(in *instance) {
	for in.firstWatch != 0 {
		w := x.watches.At(in.firstWatch)
		x.watches.Free(in.firstWatch)
		in.firstWatch = w.sibling
		if w.on == 0 {
			continue
		}
		if w.prev == 0 {
			x.editActor(w.on).lists.find(uint32(w.key)).first.index = w.next
		} else {
			x.watches.Edit(w.prev).next = w.next
		}
		if w.next != 0 {
			x.watches.Edit(w.next).prev = w.prev
		}
	}
}

// Moved tells that what is read under a name on an entity may have changed.
func (x *Executor) Moved(slot uint32, name ID) {
	if l := x.listAt(slot, compile.Watching.Of(name)); l != nil {
		x.uncheckWatchers(l)
	}
}

// Rebuilt tells that an entity has new nodes, which have no alarms.
func (x *Executor) Rebuilt(slot uint32) {
	a := x.actorAt(slot)
	if a == nil {
		return
	}
	for key, l := range a.lists.all {
		if compile.ListKey(key).Kind() == compile.Watching {
			x.uncheckWatchers(l)
		}
	}
}

func (x *Executor) uncheckWatchers(l *list) {
	for i := l.first.index; i != 0; {
		w := x.watches.At(i)
		x.uncheck(x.instances.Direct(w.instance), w.concerns&^endsWith)
		i = w.next
	}
}

// dismissWatchers is for an entity that is about to be gone. It leaves the instances that end with it on the stack.
func (x *Executor) dismissWatchers(a *actor) {
	for key, l := range a.lists.all {
		if compile.ListKey(key).Kind() != compile.Watching {
			continue
		}
		x.uncheckWatchers(l)
		for i := l.first.index; i != 0; i = x.watches.At(i).next {
			w := x.watches.Edit(i)
			w.on = 0
			if w.concerns == endsWith {
				x.await(x.instances.Direct(w.instance))
			}
		}
	}
}

// uncheck lists an instance for the next check of some kinds of condition.
func (x *Executor) uncheck(in *instance, kinds compile.Conditions) {
	if kinds&^in.unchecked != 0 {
		x.listUnchecked(in, kinds)
	}
}

func (x *Executor) listUnchecked(in *instance, kinds compile.Conditions) {
	kinds &^= in.unchecked
	x.edit(in)
	in.unchecked |= kinds
	for ; kinds != 0; kinds &= kinds - 1 {
		list := x.uncheckedOf(kinds)
		// A game that never lets time pass would otherwise keep a note of every effect that it has had.
		if len(*list) > 2*x.instances.Len()+64 {
			*list = x.tidyUnchecked(*list, kinds&-kinds)
		}
		*list = append(*list, in.index)
	}
}

// isUnchecked reports whether an entry of the list for a kind of condition still counts. Its instance may have ended since.
func (in *instance) isUnchecked(kind compile.Conditions) bool {
	return in.unchecked&kind != 0 && !in.ended
}

// tidyUnchecked leaves the entries that count, oldest first and each once.
func (x *Executor) tidyUnchecked(list []uint32, kind compile.Conditions) []uint32 {
	list = slices.DeleteFunc(list, func(i uint32) bool { return !x.instances.Direct(i).isUnchecked(kind) })
	x.sortInstances(list)
	return slices.Compact(list)
}

func (x *Executor) hasNothingUnchecked() bool {
	return len(*x.uncheckedOf(compile.UntilCondition))+len(*x.uncheckedOf(compile.BecomesCondition))+len(*x.uncheckedOf(compile.RateCondition)) == 0
}

// uncheckedOf returns the list for the first of some kinds of condition.
func (x *Executor) uncheckedOf(kinds compile.Conditions) *[]uint32 {
	return &x.unchecked[bits.TrailingZeros8(uint8(kinds))]
}

// checkEach empties the list for a kind of condition. It calls check for the instances that still run,
// oldest first, each in a frame, and then sets the alarms on what that kind of condition reads.
func (x *Executor) checkEach(kind compile.Conditions, check func(*Frame)) {
	list := x.uncheckedOf(kind)
	taken := *list
	*list = x.spareList[:0]
	if len(taken) > 1 {
		taken = x.tidyUnchecked(taken, kind)
	}
	for _, i := range taken {
		in := x.instances.Direct(i)
		if !in.isUnchecked(kind) {
			continue
		}
		x.edit(in)
		in.unchecked &^= kind
		f := x.push(in.target) // As in tick, this spells out openInstance and Close.
		f.hold(in)
		check(f)
		x.open--
		f.letGo()
		if in.rule.Alarmed&kind != 0 {
			x.awaitNews(in, kind)
		}
	}
	x.spareList = taken
}

func (x *Executor) setAlarms(in *instance, kind compile.Conditions) {
	for _, w := range in.rule.Watches {
		on, throughAlias := in.watched(w.Ref)
		isValue := w.Ref.Kind != compile.Stacks && w.Ref.Kind != compile.Count && w.Ref.From != compile.InConstants
		if w.For&kind != 0 && (isValue || throughAlias) && x.Reach(on) {
			x.values.Alarm(on.Slot(), w.Ref, w.Ref.Under(in.query), throughAlias)
		}
	}
}

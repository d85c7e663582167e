package act

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// The until, the becomes and the rates of an effect are its conditions. They are only looked at again once something that they read has moved.
//
// Take "becomes: Health@caster <= 0". When the instance starts, it leaves a watch in the caster's
// list for Health. Each check evaluates the formula and sets an alarm on that value. When the value
// goes stale the values call Moved, which finds the watch and lists the instance as unchecked.
// stacks() needs no alarm, since the executor changes those itself.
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
func (x *Executor) startWatching(i uint32, in *instance) {
	for _, w := range in.rule.Watches {
		on, _ := in.watched(w.Ref)
		x.addWatch(i, in, on, w.Ref.Attr, w.For)
		if w.Ref.Kind == compile.Stacks && x.Alive(on) {
			x.editActor(on).watchedStacks |= 1 << (w.Ref.Attr & 63)
		}
	}
	if in.rule.EndsWith >= 0 {
		x.addWatch(i, in, in.roles[in.rule.EndsWith], 0, endsWith)
	}
	x.uncheck(i, in, in.rule.Conditions)
}

func (x *Executor) addWatch(i uint32, in *instance, on Entity, name ID, concerns compile.Conditions) {
	if !x.Alive(on) {
		return
	}
	key := compile.Watching.Of(name)
	l := x.editActor(on).lists.ensure(uint32(key))
	w := x.watches.New()
	*x.watches.At(w) = watch{instance: i, concerns: concerns, on: on, key: key, next: l.first, sibling: in.firstWatch}
	if l.first != 0 {
		x.watches.Edit(l.first).prev = w
	}
	l.first = w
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
			x.editActor(w.on).lists.find(uint32(w.key)).first = w.next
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
	for i := l.first; i != 0; {
		w := x.watches.At(i)
		in, kinds := x.instances.At(w.instance), w.concerns&^endsWith
		if in.unchecked&kinds != kinds {
			x.uncheck(w.instance, in, kinds)
		}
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
		for i := l.first; i != 0; i = x.watches.At(i).next {
			w := x.watches.Edit(i)
			w.on = 0
			if w.concerns == endsWith {
				x.await(w.instance, x.instances.At(w.instance))
			}
		}
	}
}

// uncheck lists an instance for the next check of some kinds of condition.
func (x *Executor) uncheck(i uint32, in *instance, kinds compile.Conditions) {
	kinds &^= in.unchecked
	if kinds == 0 {
		return
	}
	x.edit(in)
	in.unchecked |= kinds
	for kind := range conditionKinds {
		if kinds>>kind&1 == 0 {
			continue
		}
		list := x.unchecked[kind]
		// A game that never lets time pass would otherwise keep a note of every effect that it has had.
		if len(list) > 2*x.instances.Len()+64 {
			list = slices.DeleteFunc(list, func(ref Ref) bool { return x.running(ref) == nil })
		}
		x.unchecked[kind] = append(list, Ref{i, in.serial})
	}
}

func (x *Executor) uncheckedOf(kind compile.Conditions) *[]Ref {
	return &x.unchecked[bits.TrailingZeros8(uint8(kind))]
}

// takeUnchecked empties the list for a kind of condition. It yields the instances that still run,
// oldest first, each in a frame, and then sets the alarms on what that kind of condition reads.
// The loop over it must not break.
func (x *Executor) takeUnchecked(kind compile.Conditions) iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		list := x.uncheckedOf(kind)
		taken := *list
		*list = x.spareRefs[:0]
		if len(taken) > 1 {
			taken = slices.DeleteFunc(taken, func(ref Ref) bool { return x.running(ref) == nil })
			x.sortRefs(taken)
		}
		for _, ref := range taken {
			in := x.running(ref)
			if in == nil {
				continue
			}
			x.edit(in)
			in.unchecked &^= kind
			yield(x.openInstance(ref.Index, in))
			x.Close()
			if in.rule.Alarmed&kind != 0 {
				x.awaitNews(in, kind)
			}
		}
		x.spareRefs = taken
	}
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

package act

import (
	"iter"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// Peers are the instances that stack with each other: those of one effect on one entity, for the same entity in its per role.

// peers yields them, oldest first.
func (x *Executor) peers(on Entity, r *compile.EffectRule, per Entity) iter.Seq2[uint32, *instance] {
	return func(yield func(uint32, *instance) bool) {
		for i, in := range x.inList(on.Slot(), compile.Called.Of(r.Names[0])) {
			if in.rule.Effect == r.Effect && in.per() == per && !yield(i, in) {
				return
			}
		}
	}
}

// firstPeer returns the oldest of them, or nil.
func (x *Executor) firstPeer(on Entity, r *compile.EffectRule, per Entity) (uint32, *instance) {
	key := compile.Called.Of(r.Names[0])
	a := x.actorAt(on.Slot())
	if a == nil {
		return 0, nil
	}
	for i := a.lists.probe(uint32(key)).value.first; i != 0; {
		in := x.instances.At(i)
		if in.rule.Effect == r.Effect && in.per() == per {
			return i, in
		}
		i = in.linkIn(key).next
	}
	return 0, nil
}

// nearestEnd counts them, and returns the one with the least time left: the oldest, on a tie.
func (x *Executor) nearestEnd(on Entity, r *compile.EffectRule, per Entity) (count int, nearest uint32) {
	var least int64
	for i, in := range x.peers(on, r, per) {
		if count == 0 || x.left(in) < least {
			nearest = i
			least = x.left(in)
		}
		count++
	}
	return count, nearest
}

// crown leaves only the highest rank among the peers of an instance acting: the oldest, on a tie.
func (x *Executor) crown(one *instance) {
	var best *instance
	for _, in := range x.peers(one.target, one.rule, one.per()) {
		if best == nil || in.rank > best.rank {
			best = in
		}
	}
	for i, in := range x.peers(one.target, one.rule, one.per()) {
		if in.dormant == (in != best) {
			continue
		}
		x.edit(in)
		in.dormant = in != best
		x.values.EnableModifiers(in.modifiers, in == best)
		x.show(in)
		x.uncheck(i, in, in.rule.Conditions)
	}
}

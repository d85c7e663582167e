package act

import (
	"iter"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// Peers are the instances that stack with each other: those of one effect on one entity, for the same entity in its per role.

// peersKey returns the key of a list that has them all. With per, that is one for each entity, so
// that an application passes nobody else's instances. Now and then two groups share one.
func peersKey(r *compile.EffectRule, per Entity) compile.ListKey {
	if r.Per < 0 {
		return compile.Called.Of(r.Names[0])
	}
	return compile.Peers.Of(ID(Scatter(uint64(r.Names[0])<<32 | uint64(per.Slot()))))
}

func (in *instance) peersKey() compile.ListKey { return peersKey(in.rule, in.per()) }

// peers yields them, oldest first.
func (x *Executor) peers(on Entity, r *compile.EffectRule, per Entity) iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		for in := range x.inList(on.Slot(), peersKey(r, per)) {
			if in.rule.Effect == r.Effect && in.per() == per && !yield(in) {
				return
			}
		}
	}
}

// firstPeer returns the oldest of them, or nil.
func (x *Executor) firstPeer(on Entity, r *compile.EffectRule, per Entity) *instance {
	key := peersKey(r, per)
	a := x.actorAt(on.Slot())
	if a == nil {
		return nil
	}
	for m := a.lists.probe(uint32(key)).value.first; m.index != 0; {
		in := x.instances.Direct(m.index)
		if in.rule.Effect == r.Effect && in.per() == per {
			return in
		}
		m = in.links[m.link].next
	}
	return nil
}

// nearestEnd counts them, and returns the one with the least time left: the oldest, on a tie.
func (x *Executor) nearestEnd(on Entity, r *compile.EffectRule, per Entity) (count int, nearest *instance) {
	var least int64
	for in := range x.peers(on, r, per) {
		if count == 0 || x.left(in) < least {
			nearest = in
			least = x.left(in)
		}
		count++
	}
	return count, nearest
}

// crown leaves only the highest rank among the peers of an instance acting: the oldest, on a tie.
func (x *Executor) crown(one *instance) {
	var best *instance
	for in := range x.peers(one.target, one.rule, one.per()) {
		if best == nil || in.rank > best.rank {
			best = in
		}
	}
	for in := range x.peers(one.target, one.rule, one.per()) {
		if in.dormant == (in != best) {
			continue
		}
		x.edit(in)
		in.dormant = in != best
		x.values.EnableModifiers(in.modifiers, in == best)
		x.show(in)
		x.uncheck(in, in.rule.Conditions)
	}
}

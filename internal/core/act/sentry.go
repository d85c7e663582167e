package act

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// This file is a shortcut for crowds. Say 10,000 orcs each have five effects with "until: Strength > 1000", and Strength
// is written at every tick. An alarm would have all 50,000 looked at, one by one. In its place each orc gets a
// sentry: one node of the graph that counts how many of those conditions are true, and is evaluated for a whole
// block at a time. Only where that is not 0 does the executor look.

// mostGuarded is how many effects a sentry looks after. Its node is linked anew whenever one of them changes.
const mostGuarded = 16

// awaitNews has the values tell when some conditions of an instance, which have just been checked, may have changed.
func (x *Executor) awaitNews(in *instance, kind compile.Conditions) {
	slot, wasGuarded := in.target.Slot(), in.guarded&kind != 0
	in.guarded &^= kind
	if in.rule.Guardable&kind != 0 && !x.General && in.waitsToRise(kind) && x.values.IsInCrowd(slot) && x.hasFewGuardable(slot) {
		in.guarded |= kind
	} else {
		x.setAlarms(in, kind)
	}
	if wasGuarded || in.guarded&kind != 0 {
		x.values.PostSentry(slot)
	}
}

// waitsToRise reports whether all of an instance's conditions of one kind were false at the last check.
func (in *instance) waitsToRise(kind compile.Conditions) bool {
	if kind == compile.UntilCondition {
		return !in.untilSpent
	}
	return !in.dormant && !slices.ContainsFunc(in.triggers, func(state triggerState) bool { return state.truth })
}

func (x *Executor) hasFewGuardable(slot uint32) bool {
	count := 0
	for range x.inList(slot, compile.Guardable.Of(0)) {
		count++
		if count > mostGuarded {
			return false
		}
	}
	return true
}

// EachGuarded calls visit with each condition that an entity's sentry looks after, and its instance and query.
func (x *Executor) EachGuarded(slot uint32, visit func(condition *compile.Formula, instance uint32, query tags.Mask)) {
	for in := range x.inList(slot, compile.Guardable.Of(0)) {
		if in.guarded&compile.UntilCondition != 0 {
			visit(in.rule.Until, in.index, in.query)
		}
		for _, t := range in.rule.Triggers {
			if t.Becomes != nil && in.guarded&compile.BecomesCondition != 0 {
				visit(t.Becomes, in.index, in.query)
			}
		}
	}
}

// Challenged tells that some condition that an entity's sentry looks after is true. That ends its duty, until one is found false again.
func (x *Executor) Challenged(slot uint32) {
	for in := range x.inList(slot, compile.Guardable.Of(0)) {
		if in.guarded != 0 {
			x.edit(in)
			x.uncheck(in, in.guarded)
			in.guarded = 0
		}
	}
}

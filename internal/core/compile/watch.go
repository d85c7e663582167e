package compile

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/tree"
)

// A Watch is something that the conditions of an effect read.
type Watch struct {
	Ref *Reference
	// For says which kinds of condition have to be looked at again when it changes.
	For Conditions
	// NeedsAmount is set unless they all ask only whether it is 0, as "not stacks(stun)" does.
	NeedsAmount bool
}

// findWatches lists what the live conditions read.
func (r *EffectRule) findWatches() {
	positions := map[Reference]int{}
	var unguardable Conditions
	watch := func(f *Formula, kind Conditions) {
		if f == nil {
			return
		}
		r.Conditions |= kind
		if r.Part != NoPart || !f.readsOnlyOwnValues() {
			unguardable |= kind
		}
		needsAmount := f.amountsRead(kind != RateCondition)
		for i := range f.Refs { // A condition has no rolls, whose arguments would have further ones.
			ref := &f.Refs[i]
			if ref.Kind == Literal {
				continue
			}
			if ref.From != StacksOnSelf && ref.From != InConstants {
				r.Alarmed |= kind
			}
			at, known := positions[*ref]
			if !known {
				at = len(r.Watches)
				positions[*ref] = at
				r.Watches = append(r.Watches, Watch{Ref: ref})
			}
			r.Watches[at].For |= kind
			r.Watches[at].NeedsAmount = r.Watches[at].NeedsAmount || needsAmount[i]
		}
	}
	watch(r.Until, UntilCondition)
	watch(r.DurationRate, RateCondition)
	watch(r.PeriodRate, RateCondition)
	for _, t := range r.Triggers {
		watch(t.Becomes, BecomesCondition)
	}
	r.Guardable = r.Alarmed &^ unguardable &^ RateCondition
	if r.Guardable != 0 {
		at, _ := slices.BinarySearch(r.Lists, Guardable.Of(0))
		r.Lists = slices.Insert(r.Lists, at, Guardable.Of(0))
	}
}

// amountsRead reports, for each reference of a formula, whether more of it may matter than whether it is 0.
func (f *Formula) amountsRead(isCondition bool) []bool {
	root := tree.Of(f.Program)
	matters := slices.Repeat([]bool{root == nil}, len(f.Refs))
	var visit func(n *tree.Node, isOnlyTested bool)
	visit = func(n *tree.Node, isOnlyTested bool) {
		if n == nil {
			return
		}
		if n.Op == tree.Load && !(isOnlyTested && n.K == 1 && n.C == 0) {
			matters[n.Input] = true
		}
		isLogic := n.Op == tree.Not || n.Op == tree.And || n.Op == tree.Or
		compares := n.Op == tree.Less || n.Op == tree.LessEqual || n.Op == tree.Equal
		visit(n.A, isLogic || n.Op == tree.Choose || compares && isZero(n.B))
		visit(n.B, isLogic || compares && isZero(n.A))
		visit(n.Else, false)
	}
	visit(root, isCondition)
	return matters
}

func isZero(n *tree.Node) bool { return n.Op == tree.Constant && n.C == 0 }

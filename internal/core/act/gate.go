package act

import "github.com/archegauge/arche-gauge/internal/core/compile"

// A Gate tells, for little, that a formula is still 0 on an entity. A simulated fight asks that at each of its thousands of moments.
type Gate struct {
	frame   Frame
	formula *compile.Formula
	// isUsable is set if the formula needs no arguments.
	isUsable bool
	// readsOnlyStacks is set if the formula cannot change unless some stacks of the entity do.
	readsOnlyStacks bool
	// zeroAt is what the executor's news was when such a formula was last 0. The news of a step of time is never 0.
	zeroAt uint64
}

// NewGate returns a gate for a formula on an entity.
func (x *Executor) NewGate(self Entity, formula *compile.Formula, sig *compile.Signature) *Gate {
	g := &Gate{formula: formula}
	x.Detach(&g.frame, self)
	g.isUsable = g.frame.match(sig, nil, nil) == nil
	if !x.codeOf(formula).mayFail {
		names := onlyStacksOf(formula)
		g.readsOnlyStacks = names != 0
		x.ToldStacks |= names
	}
	return g
}

// onlyStacksOf returns 0 unless all that a formula reads is stacks on its own entity. It then has a bit for each, by the low bits of its name.
func onlyStacksOf(formula *compile.Formula) (names uint64) {
	for r := range formula.References {
		if r.From != compile.StacksOnSelf {
			return 0
		}
		names |= 1 << (r.Attr & 63)
	}
	return names
}

// HasNoNews reports whether the formula is sure to be 0 without a look. It is only for use in a step of time.
func (g *Gate) HasNoNews() bool { return g.zeroAt == g.frame.x.news && !g.frame.x.isDisturbed }

// IsZero evaluates the formula, and reports whether it could and got 0.
func (g *Gate) IsZero() bool {
	f, x := &g.frame, g.frame.x
	if !g.isUsable || x.General || !x.Alive(f.Self) || f.evalOrNone(g.formula) != 0 {
		return false
	}
	if g.readsOnlyStacks {
		g.zeroAt = x.news
	}
	return true
}

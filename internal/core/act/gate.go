package act

import "github.com/archegauge/arche-gauge/internal/core/compile"

// A Gate tells, for little, that a formula is still 0 on an entity. A simulated fight asks that at each of its thousands of moments.
type Gate struct {
	frame   Frame
	formula *compile.Formula
	// isUsable is set if the formula needs no arguments. code is nil until it has been fetched for the present step of time.
	isUsable bool
	code     *formulaCode
	// awaitsNews is set if the formula reads nothing but stacks, and was 0 when the executor's count of their changes was news.
	awaitsNews bool
	news       uint64
}

// NewGate returns a gate for a formula on an entity.
func (x *Executor) NewGate(self Entity, formula *compile.Formula, sig *compile.Signature) *Gate {
	g := &Gate{formula: formula}
	x.Detach(&g.frame, self)
	g.isUsable = g.frame.match(sig, nil, nil) == nil
	return g
}

// Reset is for the start of a step of time, before which anything may have changed.
func (g *Gate) Reset() {
	g.code = nil
	g.awaitsNews = false
}

// HasNoNews reports whether the formula is sure to be 0 without a look.
func (g *Gate) HasNoNews() bool {
	return g.awaitsNews && g.news == g.frame.x.stacksNews && !g.frame.x.isDisturbed
}

// IsZero evaluates the formula, and reports whether it could and got 0.
func (g *Gate) IsZero() bool {
	f, x := &g.frame, g.frame.x
	if !g.isUsable || x.General || !x.Alive(f.Self) {
		return false
	}
	if g.code == nil {
		g.code = x.codeOf(g.formula)
		x.ToldStacks |= g.code.onlyStacks
	}
	isZero := g.code.number(f) == 0
	if !isZero {
		f.failure = nil
	}
	g.awaitsNews = isZero && g.code.onlyStacks != 0
	g.news = x.stacksNews
	return isZero
}

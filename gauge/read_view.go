package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/tags"
)

// A View reads attributes without changing the engine in any way, so any
// number of goroutines may use it at once, for as long as nothing else uses
// the engine. After an Update every cached value is one load away. Anything
// else is worked out in scratch space at each read; Go functions that this
// involves run on the reading goroutine.
type View struct{ engine *Engine }

// View returns the engine's read-only view.
func (e *Engine) View() View { return View{e} }

// Get is [Attributes.Get]. An entity of another engine reads 0.
func (v View) Get(a Attributes, attr ID) float64 { return v.read(a, key{attr: attr}) }

// Query is [Attributes.Query].
func (v View) Query(a Attributes, attr ID, query tags.Mask) float64 {
	return v.read(a, key{attr: attr, query: query})
}

// Base is [Attributes.Base].
func (v View) Base(a Attributes, attr ID) float64 { return v.read(a, key{attr: attr, kind: baseNode}) }

// Lookup is [Attributes.Lookup].
func (v View) Lookup(a Attributes, name string, query tags.Mask) (float64, bool) {
	if a.engine != v.engine || !a.Alive() {
		return 0, false
	}
	attr, _ := v.engine.FindID(name)
	return v.Query(a, attr, query), a.Has(attr)
}

func (v View) read(a Attributes, k key) float64 {
	e := v.engine
	if a.engine != e || !a.Alive() {
		return 0
	}
	if n := e.locate(a.slot, k); e.isFresh(n) {
		return *e.graph.Cell(n)
	}
	if !e.exists(a.slot, k.attr) {
		return 0
	}
	s, ok := e.evaluator.views.Get().(*solver)
	if !ok {
		s = &solver{engine: e, calc: &calc.Calculator{}, mode: readOnly}
	}
	defer e.evaluator.views.Put(s)
	return s.solve(k.on(a.slot))
}

package gauge

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// maxCallDepth is how deep Go-function modifiers may read each other. They
// nest on the goroutine's stack, so a deeper read is treated like a loop.
const maxCallDepth = 100_000

// A Reader lets a Go-function modifier read attributes. Every read is a
// dependency: the function runs again when that value changes. A read that
// leads back to the function gives that attribute's clamped base.
//
// A Reader is valid until the function returns; after that it reads 0.
type Reader struct {
	solver *solver
	node   int32
	at     address
}

// Get returns an attribute of the modifier's entity under the empty query.
func (r *Reader) Get(attr ID) float64 { return r.read(key{attr: attr}) }

// Query returns an attribute of the modifier's entity under a query.
func (r *Reader) Query(attr ID, query tags.Mask) float64 {
	return r.read(key{attr: attr, query: query})
}

// Base returns what base(attr) reads in a formula.
func (r *Reader) Base(attr ID) float64 { return r.read(key{attr: attr, kind: baseNode}) }

// Via returns the sum of an attribute over the sources of an alias.
func (r *Reader) Via(alias, attr ID, query tags.Mask) float64 {
	if r.solver == nil || r.solver.engine.rules.CheckID(alias) != nil {
		return 0
	}
	return r.read(key{attr: attr, alias: alias, query: query})
}

// CurrentQuery returns the query being evaluated.
func (r *Reader) CurrentQuery() tags.Mask { return r.at.query }

// Entity returns the modifier's entity, as a key to the game's own data.
// In a [Sandbox] it is the real entity. Reads through it are not tracked, and
// writes are refused. Under a [View] it must be used as a key and no more.
func (r *Reader) Entity() Attributes {
	if r.solver == nil {
		return Attributes{}
	}
	return r.solver.engine.attributes(r.at.slot).original()
}

func (r *Reader) read(k key) float64 {
	if r.solver == nil || r.solver.engine.rules.CheckID(k.attr) != nil {
		return 0
	}
	return r.readAt(k.on(r.at.slot))
}

func (r *Reader) readAt(at address) float64 {
	x, ok := r.reach(at)
	if ok {
		return x
	}
	s := r.solver
	s.calc.Fault(calc.Fault{Kind: functionLoops})
	s.report(r.at)
	if at.alias == 0 {
		return r.clampedBase(at)
	}
	var sources recipe
	sources.gatherSources(s.engine, at)
	values := make([]float64, len(sources.inputs))
	for i, source := range sources.inputs {
		values[i] = r.readAt(source.address)
	}
	return at.kind.aggregate().Of(values)
}

// reach evaluates a node and records the dependency. It fails if the node leads back to the reader's.
func (r *Reader) reach(at address) (float64, bool) {
	s := r.solver
	i := s.node(at)
	if !s.nodes[i].known && s.depth > maxCallDepth {
		return 0, false
	}
	self := s.nodes[r.node]
	self.reads = append(self.reads, at)
	if !s.nodes[i].known && s.walker.Reach(s, r.node, i) {
		return 0, false
	}
	return s.nodes[i].value, true
}

// clampedBase is where a loop bottoms out. The bounds are those of a write, under
// the empty query, and one that is itself in the loop is left out.
func (r *Reader) clampedBase(at address) float64 {
	d := r.solver.engine.definitionOf(at.slot, at.attr)
	of := func(k kind) (float64, bool) { return r.reach(address{attr: at.attr, kind: k, slot: at.slot}) }
	base, _ := of(storedNode)
	limits := d.Limits
	if x, ok := of(minNode); ok {
		limits.Min = x
	}
	if x, ok := of(maxNode); ok {
		limits.Max = x
	}
	if d.Pool != calc.NoPool {
		lastMax, _ := of(lastMaxNode)
		limits = limits.OfPool()
		base = d.Pool.Apply(base, lastMax, limits)
	}
	return positiveZero(limits.Clamp(calc.OrZero(base)))
}

// A modifierFunc is the game's code for a modifier, as rules hold it.
type modifierFunc struct{ call func(*Reader) float64 }

func (f *modifierFunc) IsNil() bool { return f.call == nil }

// call runs a modifier's Go function for a node. The result is NaN if it does not count.
func (s *solver) call(node int32, f *compile.Function) (x float64) {
	n := s.nodes[node]
	n.reader = Reader{s, node, n.at}
	s.depth++
	s.calc.Enter(1)
	if s.engine.isSandbox() && s.calc.Calling != nil {
		s.engine.lockOriginal(1)
		defer s.engine.lockOriginal(-1)
	}
	defer func() {
		s.calc.Enter(-1)
		s.depth--
		n.reader = Reader{}
		if p := recover(); p != nil {
			x = none()
			s.calc.Fault(calc.Fault{Kind: calc.TermPanicked, Text: NamedFunc(f.Name).String(), Cause: fmt.Errorf("%v", p)})
		} else if !num.Finite(x) {
			s.calc.Fault(calc.Fault{Kind: calc.TermNotFinite, Text: NamedFunc(f.Name).String()})
		}
		s.report(n.at)
	}()
	return f.Code.(*modifierFunc).call(&n.reader)
}

package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/graph"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A solver evaluates nodes from their recipes, in its own scratch space, to
// any depth and through cycles and Go functions. It is the general path:
// slower than refresh, and right for everything.
type solver struct {
	engine *Engine
	calc   *calc.Calculator
	mode   solverMode

	index  arena.Index[address]
	nodes  []*solved // by their numbers in the index; the others wait to be used again
	walker graph.Walker
	cutter graph.Cutter
	attrs  []ID
	depth  int // of Go functions inside Go functions
}

type solverMode uint8

const (
	caching    solverMode = iota // uses fresh nodes, and stores what it computes
	readOnly                     // uses fresh nodes, and changes nothing
	explaining                   // like readOnly, but goes through cycles again to see their short values
)

// A solved is a node in the solver's scratch space.
type solved struct {
	at     address
	recipe recipe
	from   []int32   // the node of each input; -1 for a literal
	in     []float64 // the value of each input, as last evaluated
	reads  []address // what its Go functions read
	reader Reader

	value, short float64
	known        bool  // has its value without a visit
	looped       bool  // is on a cycle, so it has a short value
	member       int32 // position in the group being evaluated, or -1
}

// solve returns the value of a node.
func (s *solver) solve(at address) float64 {
	s.reset()
	root := s.node(at)
	if !s.nodes[root].known {
		s.walker.Walk(s, root)
	}
	return s.nodes[root].value
}

func (s *solver) reset() {
	s.index.Empty()
	s.walker.Reset()
}

// node returns the number of the scratch node for an address, making it if need be.
func (s *solver) node(at address) int32 {
	i, isNew := s.index.Number(at)
	if !isNew {
		return int32(i)
	}
	if i == len(s.nodes) {
		s.nodes = append(s.nodes, &solved{})
	}
	n := s.nodes[i]
	e := s.engine
	n.at = at
	n.looped = false
	n.member = -1
	n.from = n.from[:0]
	n.reads = n.reads[:0]
	switch ref := e.locate(at.slot, at.key()); {
	case e.isFresh(ref) && (s.mode != explaining || e.blockOf(ref).Peek(ref.Row).Looped&ref.Mask() == 0):
		n.value = *e.graph.Cell(ref)
		n.known = true
	case at.key().stored():
		n.value = e.unstored(at)
		n.known = true
	default:
		n.known = false
		e.gather(&n.recipe, at)
	}
	return int32(i)
}

// Input implements graph.Visitor.
func (s *solver) Input(node int32, i int) (int32, bool) {
	n := s.nodes[node]
	if i == len(n.recipe.inputs) {
		return 0, false
	}
	from := int32(-1)
	if input := n.recipe.inputs[i]; input.kind != literal {
		from = s.node(input.address)
	}
	n.from = append(n.from, from)
	if from >= 0 && s.nodes[from].known {
		return -1, true
	}
	return from, true
}

// Leave implements graph.Visitor. Go functions run now, because what they
// read is only known by running them.
func (s *solver) Leave(node int32) {
	if n := s.nodes[node]; n.recipe.calls {
		for i := range n.recipe.terms {
			if t := &n.recipe.terms[i]; t.Calls {
				t.Number = s.call(node, n.recipe.clauses[i].Rarely().Call)
			}
		}
		s.keepCachedCalls(n)
	}
}

// keepCachedCalls has an explanation use the results that reads are using,
// even if the game changed a function's outside state and did not say so.
func (s *solver) keepCachedCalls(n *solved) {
	e := s.engine
	if ref := e.locate(n.at.slot, n.at.key()); s.mode == explaining && e.isFresh(ref) {
		for i, t := range e.plans.At(e.blockOf(ref).PeekSide(ref.Row, ref.Lane()).Plan).recipe.terms {
			n.recipe.terms[i].Number = t.Number
		}
	}
}

// Group implements graph.Visitor.
func (s *solver) Group(members []int32) {
	loops := len(members) > 1 || slices.Contains(s.nodes[members[0]].from, members[0])
	if loops {
		s.evaluateCycle(members)
	} else {
		s.evaluate(s.nodes[members[0]], false, nil)
	}
	if s.mode != caching {
		return
	}
	e := s.engine
	for _, i := range members {
		n := s.nodes[i]
		ref := e.materialise(n.at.slot, n.at.key())
		b := e.blockOf(ref)
		if n.recipe.calls || b.Rows[ref.Row].Unlinked&ref.Mask() != 0 {
			e.link(ref, &n.recipe, n.reads)
		}
		e.store(b, ref.Row, ref.Lane(), n.value)
		if loops {
			b.Detail(ref.Row).Looped |= ref.Mask()
		}
	}
}

// evaluate computes n's value, or its short value. peer tells the nodes that
// share a cycle with it, and is nil if it is on none.
func (s *solver) evaluate(n *solved, short bool, peer func(*solved) bool) {
	r := &n.recipe
	n.in = n.in[:0]
	for i, from := range n.from {
		switch {
		case from < 0:
			n.in = append(n.in, r.inputs[i].number)
		case short && peer(s.nodes[from]):
			n.in = append(n.in, s.nodes[from].short)
		default:
			n.in = append(n.in, s.nodes[from].value)
		}
	}
	for _, t := range r.terms {
		for i := int(t.First); t.Held && i < int(t.First)+t.Inputs(); i++ {
			if from := n.from[i]; from >= 0 && peer(s.nodes[from]) {
				n.in[i] = s.nodes[from].short
			}
		}
	}
	x := s.calc.Evaluate(&r.Head, r.terms, n.in, short)
	if short {
		n.short = x
		n.looped = true
		s.calc.Faults = s.calc.Faults[:0]
	} else {
		n.value = x
		s.report(n.at)
	}
}

// report passes on the calculator's faults, if this solver may.
func (s *solver) report(at address) {
	if s.mode == caching && len(s.calc.Faults) > 0 {
		s.engine.reportFaults(at)
	}
	s.calc.Faults = s.calc.Faults[:0]
}

package gauge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// The rounds in which terms on a cycle are held.
const (
	holdConditional uint8 = iota // modifiers with a when
	holdBased                    // modifiers of attributes that have a base
	holdModifier                 // other modifiers
	holdDefinition               // formulas and bounds
	holdRelay                    // what only passes a number on: base(Pool) and sums over an alias
)

// evaluateCycle applies feedback once: it cuts the cycles, evaluates the
// members without the held terms, and then again with held terms reading
// those short values.
func (s *solver) evaluateCycle(members []int32) {
	for i, m := range members {
		s.nodes[m].member = int32(i)
	}
	s.cut(members)
	c := &s.cutter
	// Members that only a Go function's reads tie together fall into several groups.
	for order := c.Order; len(order) > 0; {
		group := c.Groups[order[0]]
		size := 1
		for size < len(order) && c.Groups[order[size]] == group {
			size++
		}
		peer := func(n *solved) bool { return n.member >= 0 && c.Groups[n.member] == group }
		if c.Loops(order[0]) {
			for _, i := range order[:size] {
				s.evaluate(s.nodes[members[i]], true, peer)
			}
			s.reportCycle(members, order[:size])
		}
		for _, i := range order[:size] {
			s.evaluate(s.nodes[members[i]], false, peer)
		}
		order = order[size:]
	}
	for _, m := range members {
		s.nodes[m].member = -1
	}
}

// cut decides which terms are held.
func (s *solver) cut(members []int32) {
	c := &s.cutter
	c.Reset()
	for _, m := range members {
		n := s.nodes[m]
		c.Node()
		if n.recipe.def == nil {
			// A sum over an alias leads to a value or to base(Pool), so a later round is never reached.
			c.Term(holdRelay + 1)
			s.addArcs(n.from)
		}
		for i := range n.recipe.terms {
			t := &n.recipe.terms[i]
			c.Term(s.round(n, t))
			s.addArcs(n.from[t.First:][:t.Inputs()])
		}
	}
	c.Cut()
	held := c.Held
	for _, m := range members {
		r := &s.nodes[m].recipe
		if r.def == nil {
			held = held[1:]
		}
		for i := range r.terms {
			r.terms[i].Held = held[0]
			held = held[1:]
		}
	}
}

func (s *solver) addArcs(from []int32) {
	for _, i := range from {
		if i >= 0 && s.nodes[i].member >= 0 {
			s.cutter.Arc(s.nodes[i].member)
		}
	}
}

func (s *solver) round(n *solved, t *calc.Term) uint8 {
	switch r := &n.recipe; {
	case n.at.kind != valueNode:
		return holdRelay
	case t.Origin == fromDefinition:
		return holdDefinition
	case t.When != nil:
		return holdConditional
	case r.def.Pool != calc.NoPool || r.Based && !isNone(s.nodes[n.from[0]].value):
		return holdBased
	}
	return holdModifier
}

// maxPath is how many names of a cycle a report spells out.
const maxPath = 24

// reportCycle reports a group once, whichever member was read first and under whichever
// query. Cycles through the same attributes count as one for their first entity, since an aura's shift all the time.
func (s *solver) reportCycle(members, group []int32) {
	if s.mode != caching {
		return
	}
	e := s.engine
	first := int32(-1)
	attrs := s.attrs[:0]
	for _, i := range group {
		at := s.nodes[members[i]].at
		if at.alias != 0 {
			continue
		}
		if len(attrs) == 0 || attrs[len(attrs)-1] != at.attr {
			attrs = append(attrs, at.attr)
		}
		if first < 0 || e.compareAddresses(at, s.nodes[members[first]].at) < 0 {
			first = i
		}
	}
	slices.Sort(attrs)
	start := s.nodes[members[first]].at
	identity := uint64(0)
	for _, attr := range slices.Compact(attrs) {
		identity = act.Scatter(identity + uint64(attr))
	}
	s.attrs = attrs
	if !e.firstTime(start, faultKey{kind: cycle, identity: identity}) {
		return
	}
	var names []string
	for _, i := range s.cutter.Path(first) {
		if at := s.nodes[members[i]].at; at.alias == 0 && at.slot == start.slot {
			names = append(names, e.keyName(at.key()))
		} else if at.alias == 0 {
			names = append(names, e.keyName(at.key())+" of "+e.attributes(at.slot).String())
		}
	}
	if len(names) > maxPath {
		names = append(names[:maxPath-2], "…", names[0])
	}
	e.report(start.slot, start.attr, fault.New(ErrCycle, "cycle "+strings.Join(names, " -> ")+"; its feedback is applied once"))
}

func (e *Engine) compareAddresses(a, b address) int {
	return cmp.Or(cmp.Compare(e.entityAt(a.slot).born, e.entityAt(b.slot).born),
		e.rules.CompareNames(a.attr, b.attr), cmp.Compare(a.kind, b.kind), cmp.Compare(a.query, b.query))
}

// keyName returns a key as a formula would write it.
func (e *Engine) keyName(k key) string {
	name := expr.QuoteName(e.rules.Name(k.attr))
	if k.query != 0 {
		name += "{" + e.rules.Tags.Format(k.query) + "}"
	}
	if k.alias != 0 {
		name += "@" + expr.QuoteName(e.rules.Name(k.alias))
	}
	if k.kind == baseNode {
		return "base(" + name + ")"
	}
	return name
}

package model

import (
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

// A node is a place with its terms, for the length of one reading.
type node struct {
	place
	def    gauge.Attribute
	stored stored
	terms  []*term

	index, low int
	group      *node // the first node visited of its strongly connected group
	circle     *node // the same, once the reads of Go functions are left out
	results    [2]*result
}

// A term is a modifier, a formula, a bound, or one source of an alias sum.
type term struct {
	use      use
	round    round
	op       gauge.Op
	priority int
	group    string
	value    *expr.Program
	when     *expr.Program
	fn       func(Reader) float64
	scope    scope
	reads    []place // by its formulas
	calls    []place // by its Go function
	held     bool
}

// A use is what a node does with a term.
type use int

const (
	asModifier use = iota
	asMin
	asMax
	asBaseMin // a pool's bounds under the empty query, whatever the node's
	asBaseMax
	asSource
)

// A round is the turn at which a term that is still on a cycle is held.
type round int

const (
	conditionalRound round = iota
	basedRound
	modifierRound
	definitionRound
	poolBaseRound // base(Pool), when a cycle is left that has nothing else to hold
	rounds        // so never held
)

func (r *Reading) newNode(p place) *node {
	w := r.w
	n := &node{place: p, def: w.definition(p.entity, p.name), stored: w.sheet(p.entity).stored[p.name]}
	switch {
	case p.alias != "":
		for _, source := range w.Sources(p.entity, p.alias) {
			read := place{entity: source, name: p.name, query: p.query, base: p.base}
			n.terms = append(n.terms, &term{use: asSource, round: rounds, reads: []place{read}})
		}
	case p.base:
		r.addPoolBounds(n, poolBaseRound)
	default:
		r.addValueTerms(n)
	}
	return n
}

func (r *Reading) addValueTerms(n *node) {
	own := scope{self: n.entity, query: n.query}
	for _, m := range r.w.Modifiers(n.entity) {
		if !m.Disabled {
			r.addModifier(n, m.Modifier, own)
		}
	}
	for _, in := range r.w.effects {
		if in.target == n.entity && r.w.active(in) {
			sc := in.scope
			sc.query = n.query
			for _, m := range r.w.spec(in).Modifiers {
				r.addModifier(n, m, sc)
			}
		}
	}
	withParts := own
	withParts.composite = n.def
	r.addDefinition(n, n.def.Formula, term{round: definitionRound, scope: withParts})
	r.addDefinition(n, n.def.Min.String(), term{use: asMin, round: definitionRound, scope: own})
	r.addDefinition(n, n.def.Max.String(), term{use: asMax, round: definitionRound, scope: own})
	r.addPoolBounds(n, definitionRound)
}

func (r *Reading) addPoolBounds(n *node, at round) {
	if n.def.Pool != "" {
		sc := scope{self: n.entity}
		r.addDefinition(n, n.def.Min.String(), term{use: asBaseMin, round: at, scope: sc})
		r.addDefinition(n, n.def.Max.String(), term{use: asBaseMax, round: at, scope: sc})
	}
}

func (r *Reading) addDefinition(n *node, text string, t term) {
	if t.value = r.w.program(text); t.value != nil {
		r.addTerm(n, t)
	}
}

func (r *Reading) addModifier(n *node, m gauge.Modifier, sc scope) {
	if m.Attribute != n.name || !r.w.Has(n.entity, n.name) || !r.w.Mask(m.Tags).Within(n.query) {
		return
	}
	t := term{round: modifierRound, op: m.Op, priority: m.Priority, group: m.Group, when: r.w.program(m.When), scope: sc}
	if t.when != nil {
		t.round = conditionalRound
	} else if n.stored.hasBase || n.def.Pool != "" {
		t.round = basedRound
	}
	if isFunc(m.Value) {
		t.fn = r.w.funcs[m.Value.String()]
	} else {
		t.value = r.w.program(m.Value.String())
	}
	r.addTerm(n, t)
}

// addTerm finds what a term reads, and gives it to the node.
func (r *Reading) addTerm(n *node, t term) {
	for _, p := range []*expr.Program{t.value, t.when} {
		if p == nil {
			continue
		}
		for _, ref := range p.Refs() {
			if slices.Contains([]expr.RefKind{expr.Attribute, expr.Base, expr.Highest, expr.Lowest}, ref.Kind) && !r.w.isConstant(ref) {
				t.reads = append(t.reads, t.scope.locate(ref))
			}
		}
	}
	if t.fn != nil {
		r.call(&t, func(p place) float64 {
			t.calls = append(t.calls, p)
			return r.w.sheet(p.entity).stored[p.name].base
		})
	}
	n.terms = append(n.terms, &t)
}

// constant reports whether a modifier is folded ahead of the others.
func (t *term) constant() bool {
	if t.value == nil || t.when != nil || t.group != "" {
		return false
	}
	_, ok := t.value.Constant()
	return ok
}

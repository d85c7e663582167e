package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/tags"
)

// A recipe says how one node is computed: which terms count, and which nodes
// they read. Shared rules, per-entity plans, uncached reads and explanations
// all start from one, so they cannot disagree.
type recipe struct {
	head
	terms []term
	// inputs has the stored base first if head.based, then a pool's last max,
	// then the inputs of each term.
	inputs []input

	// What the entity adds to its template's recipe.
	tuned   bool // constant modifiers
	departs bool // anything else

	loose []constant // not yet folded
}

// head is the part of a recipe that has a fixed size.
type head struct {
	def   *definition // nil for the sum over an alias
	fixed constants
	kind  kind
	based bool
	calls bool // a term is a Go function
	// ownBounds is set if a pool's policy has bound terms of its own, because
	// the value's follow a tagged query.
	ownBounds bool
}

// A term is a modifier, formula or bound that has to be evaluated.
type term struct {
	call        *function
	value, when *formula
	number      float64 // if there is no formula; for call, its latest result
	first       int32   // the value's inputs start here, and the condition's follow
	priority    int32
	origin      int32 // which modifier, counting as eachModifier does; -1 for the definition
	step        step
	held        bool // on a cycle
}

// A step is an [Op] or one of these.
type step uint8

const (
	stepMin step = step(Override) + 1 + iota
	stepMax
	stepPoolMin
	stepPoolMax
	stepUntil
)

func (t *term) inputs() int { return t.value.inputs() + t.when.inputs() }

// An input is a node, or a number if its kind is literal.
type input struct {
	address
	number float64
	byRole bool
}

// A world is what recipes are gathered from: one entity, or with no engine, a bare template.
type world struct {
	*catalog
	engine *Engine
	layout *layout
}

func (e *Engine) gather(r *recipe, at address) {
	r.gather(&world{e.catalog, e, e.layoutOf(at.slot)}, at)
}

func (r *recipe) gather(w *world, at address) {
	r.head, r.tuned, r.departs = head{kind: at.kind}, false, false
	r.terms, r.inputs, r.loose = r.terms[:0], r.inputs[:0], r.loose[:0]
	switch {
	case at.kind.stored():
	case at.alias != 0:
		if w.engine != nil {
			r.gatherSources(w.engine, at)
		}
	case at.kind == untilNode:
		r.def = w.plain
		if w.engine != nil {
			r.gatherUntils(w.engine, at.slot)
		}
	default:
		r.gatherAttribute(w, at)
	}
}

func (r *recipe) gatherSources(e *Engine, at address) {
	for _, source := range e.sourcesOf(at.slot, at.alias) {
		if e.isAlive(source) {
			r.inputs = append(r.inputs, input{address: address{at.query, at.attr, 0, at.kind, source.slot}})
			r.departs = true
		}
	}
}

func (r *recipe) gatherUntils(e *Engine, slot uint32) {
	for i := e.entities[slot].firstEffect; i != 0; i = e.instances.Items[i].next {
		if until := e.instances.Items[i].rule.until; until != nil {
			r.addTerm(e, term{value: until, step: stepUntil}, slot, e.instances.Items[i].query, i)
			r.departs = true
		}
	}
}

func (r *recipe) gatherAttribute(w *world, at address) {
	en := w.layout.entry(at.attr)
	r.def, r.based = w.plain, true
	if en != nil && en.def != nil {
		r.def, r.based = en.def, en.based
	}
	var own *private
	if w.engine != nil {
		own = w.engine.privateOf(at.slot, key{attr: at.attr})
	}
	if own != nil && own.def != nil {
		r.def, r.based, r.departs = own.def, true, true
	} else if own != nil && own.based && !r.based {
		r.based, r.departs = true, true
	}
	d := r.def
	switch at.kind {
	case minNode:
		r.based = false
		r.addBound(d.min, stepMin, at.slot, 0)
		return
	case maxNode:
		r.based = false
		r.addBound(d.max, stepMax, at.slot, 0)
		return
	}

	if r.based {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: storedNode, slot: at.slot}})
	}
	if d.pool != noPool {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: lastMaxNode, slot: at.slot}})
		if r.ownBounds = at.query != 0 && (d.min.followsQuery() || d.max.followsQuery()); r.ownBounds {
			r.addBound(d.min, stepPoolMin, at.slot, 0)
			r.addBound(d.max, stepPoolMax, at.slot, 0)
		}
	}
	if at.kind == valueNode || d.pool != noPool {
		r.addBound(d.min, stepMin, at.slot, at.query)
		r.addBound(d.max, stepMax, at.slot, at.query)
	}
	if at.kind == valueNode {
		r.gatherModifiers(w.engine, en, own, at)
	}
}

func (r *recipe) gatherModifiers(e *Engine, en *entry, own *private, at address) {
	if r.def.formula != nil {
		r.addClause(e, r.def.formula, -1, at, 0)
	}
	r.departs = r.departs || own != nil && own.hidden.Len > 0
	origin := int32(-1)
	e.eachModifier(en, own, func(c *clause, m *modifier) {
		if origin++; !c.tags.Within(at.query) {
			return
		}
		if m == nil {
			r.addClause(e, c, origin, at, 0)
		} else if !m.disabled {
			folded := r.addClause(e, c, origin, at, m.instance)
			r.tuned, r.departs = r.tuned || folded, r.departs || !folded
		}
	})
	r.fixed.fold(r.loose, r.def.reducer)
}

// addClause reports whether the clause was a constant that needs no term.
func (r *recipe) addClause(e *Engine, c *clause, origin int32, at address, instance uint32) bool {
	if c.constant() && (r.def.reducer != reduceFunc || c.op > Subtract) {
		r.loose = append(r.loose, constantOf(c.op, c.number, c.priority))
		return true
	}
	r.calls = r.calls || c.call != nil
	t := term{call: c.call, value: c.value, when: c.when, number: c.number, priority: c.priority, origin: origin, step: step(c.op)}
	r.addTerm(e, t, at.slot, at.query, instance)
	return false
}

func (r *recipe) addBound(f *formula, s step, slot uint32, query tags.Mask) {
	if f != nil {
		r.addTerm(nil, term{value: f, step: s, origin: -1}, slot, query, 0)
	}
}

// addTerm adds a term and its inputs. Roles and parameters are those of the given effect instance.
func (r *recipe) addTerm(e *Engine, t term, slot uint32, query tags.Mask, instance uint32) {
	t.first = int32(len(r.inputs))
	r.terms = append(r.terms, t)
	s := scope{target: slot, query: query}
	if instance != 0 {
		s = e.scopeOf(&e.instances.Items[instance])
		s.query = query
	}
	for _, f := range [...]*formula{t.value, t.when} {
		for i := range f.inputs() {
			r.inputs = append(r.inputs, e.resolve(&f.refs[i], &s))
		}
	}
}

// pure reports whether evaluating the recipe runs no game code.
func (r *recipe) pure() bool {
	return !r.calls && (r.def == nil || r.def.reducer != reduceFunc) && !slices.ContainsFunc(r.terms, func(t term) bool {
		return t.value != nil && !t.value.pure || t.when != nil && !t.when.pure
	})
}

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
	def       *definition // nil for the sum over an alias
	fixed     constants
	kind      kind
	aggregate aggregate
	based     bool
	calls     bool // a term is a Go function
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
	group       ID
	weights     *[]float64 // of the group, or nil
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
	// The steps of an alarm count their terms: if true, if false, and always.
	stepIfTrue
	stepIfFalse
	stepAlways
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
	*compiler
	engine *Engine
	layout *layout
}

func (e *Engine) gather(r *recipe, at address) {
	r.gather(&world{&e.rules, e, e.layoutOf(at.slot)}, at)
}

func (r *recipe) gather(w *world, at address) {
	r.head, r.tuned, r.departs = head{kind: at.kind, aggregate: at.aggregate}, false, false
	r.terms, r.inputs, r.loose = r.terms[:0], r.inputs[:0], r.loose[:0]
	switch {
	case at.kind.stored():
	case at.alias != 0:
		if w.engine != nil {
			r.gatherSources(w.engine, at)
		}
	case at.kind.isAlarm():
		r.def = w.plain
		if w.engine != nil {
			r.gatherAlarm(w, at)
		}
	case at.kind == stacksNode || at.kind == aliveNode:
		r.def = w.plain
		r.fixed.fold(nil, reduceSum)
		if at.kind == aliveNode {
			r.fixed.reduced = 1
		} else if w.engine != nil {
			r.fixed.reduced, r.tuned = w.engine.stacksOf(at.slot, at.attr), true
		}
	default:
		r.gatherAttribute(w, at)
	}
}

func (r *recipe) gatherSources(e *Engine, at address) {
	for _, source := range e.sourcesOf(at.slot, at.alias) {
		if e.isAlive(source) {
			r.inputs = append(r.inputs, input{address: at.key().atSource().on(source.slot)})
			r.departs = true
		}
	}
}

// gatherAlarm gives an alarm a term for each condition, which counts if that is no longer as it was last seen.
func (r *recipe) gatherAlarm(w *world, at address) {
	e := w.engine
	watch := func(f *formula, s step, in *instance) {
		if f != nil {
			query := tags.Mask(0)
			if in != nil {
				query = in.query
			}
			r.addTerm(w, term{value: f, step: s}, at.slot, query, in)
			r.departs = true
		}
	}
	unlike := func(truth bool) step {
		if truth {
			return stepIfFalse
		}
		return stepIfTrue
	}
	if at.kind == becomesNode {
		for h := range e.triggersOf(e.handleOf(at.slot)) {
			if h.in == nil || !h.in.dormant {
				watch(h.becomes, unlike(e.stateOf(&h).truth), h.in)
			}
		}
		return
	}
	for _, in := range e.effectsOf(at.slot) {
		if at.kind == untilNode {
			watch(in.rule.until, unlike(in.untilSpent), in)
		} else {
			watch(in.rule.durationRate, stepAlways, in)
			watch(in.rule.periodRate, stepAlways, in)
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
		r.addBound(w, d.min, stepMin, at.slot, 0)
		return
	case maxNode:
		r.based = false
		r.addBound(w, d.max, stepMax, at.slot, 0)
		return
	}

	if r.based {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: storedNode, slot: at.slot}})
	}
	if d.pool != noPool {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: lastMaxNode, slot: at.slot}})
		if r.ownBounds = at.query != 0 && (d.min.followsQuery() || d.max.followsQuery()); r.ownBounds {
			r.addBound(w, d.min, stepPoolMin, at.slot, 0)
			r.addBound(w, d.max, stepPoolMax, at.slot, 0)
		}
	}
	if at.kind == valueNode || d.pool != noPool {
		r.addBound(w, d.min, stepMin, at.slot, at.query)
		r.addBound(w, d.max, stepMax, at.slot, at.query)
	}
	if at.kind == valueNode {
		r.gatherModifiers(w, en, own, at)
	}
}

func (r *recipe) gatherModifiers(w *world, en *entry, own *private, at address) {
	e := w.engine
	if r.def.formula != nil {
		r.addClause(w, r.def.formula, -1, at, 0)
	}
	r.departs = r.departs || own != nil && own.hidden.Len > 0
	origin := int32(-1)
	e.eachModifier(en, own, func(c *clause, m *modifier) {
		if origin++; !c.tags.Within(at.query) {
			return
		}
		if m == nil {
			r.addClause(w, c, origin, at, 0)
		} else if !m.disabled {
			folded := r.addClause(w, c, origin, at, m.instance)
			r.tuned, r.departs = r.tuned || folded, r.departs || !folded
		}
	})
	r.fixed.fold(r.loose, r.def.reducer)
}

// addClause reports whether the clause was a constant that needs no term.
func (r *recipe) addClause(w *world, c *clause, origin int32, at address, owner uint32) bool {
	if c.constant() && (r.def.reducer != reduceFunc || c.op > Subtract) {
		r.loose = append(r.loose, constantOf(c.op, c.number, c.priority))
		return true
	}
	r.calls = r.calls || c.call != nil
	t := term{call: c.call, value: c.value, when: c.when, number: c.number, priority: c.priority, origin: origin, step: step(c.op), group: c.group}
	if c.group != 0 {
		t.weights = w.groups[c.group]
	}
	var in *instance
	if owner != 0 {
		in = w.engine.instances.At(owner)
	}
	r.addTerm(w, t, at.slot, at.query, in)
	return false
}

func (r *recipe) addBound(w *world, f *formula, s step, slot uint32, query tags.Mask) {
	if f != nil {
		r.addTerm(w, term{value: f, step: s, origin: -1}, slot, query, nil)
	}
}

// addTerm adds a term and its inputs. Roles and parameters are those of the given effect instance.
func (r *recipe) addTerm(w *world, t term, slot uint32, query tags.Mask, in *instance) {
	t.first = int32(len(r.inputs))
	r.terms = append(r.terms, t)
	s := scope{target: slot, query: query}
	if in != nil {
		s.roles, s.numbers = in.roles, in.numbers
	}
	for _, f := range [...]*formula{t.value, t.when} {
		for i := range f.inputs() {
			r.inputs = append(r.inputs, w.resolve(w.engine, &f.refs[i], &s))
		}
	}
}

// pure reports whether evaluating the recipe runs no game code.
func (r *recipe) pure() bool {
	return !r.calls && (r.def == nil || r.def.reducer != reduceFunc) && !slices.ContainsFunc(r.terms, func(t term) bool {
		return t.value != nil && !t.value.pure || t.when != nil && !t.when.pure
	})
}

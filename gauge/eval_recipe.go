package gauge

import (
	"cmp"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/tags"
)

// A recipe says how one node is computed: which terms count, and which nodes
// they read. Kernels, plans, uncached reads and explanations all start from one, so they cannot disagree.
type recipe struct {
	calc.Head
	def   *definition
	terms []calc.Term
	// clauses has what each term was made from.
	clauses []clause
	// inputs has the stored base first if Based, then a pool's last max, then the inputs of each term.
	inputs []input
	loose  []calc.Value // what Fixed was folded from

	// The template's terms and inputs come first, and these count them.
	sharedTerms, sharedInputs int
	// tuned is set if the entity adds constants, and departs if it takes away or replaces anything.
	tuned, departs bool
	calls          bool // a term is a Go function
}

// An input is a node, or a number if its kind is literal.
type input struct {
	address
	number float64
}

// A world is what a recipe is gathered from: one entity, or with no engine, just what its template says.
type world struct {
	*catalog
	engine     *Engine
	entry      *entry     // of the node's name; may be nil
	conditions []*formula // the template's
}

func (e *Engine) gather(r *recipe, at address) {
	r.gather(&world{e.rules.catalog, e, e.layoutOf(at.slot).entry(at.attr), e.blueprintOf(at.slot).conditions}, at)
}

func (r *recipe) gather(w *world, at address) {
	*r = recipe{terms: r.terms[:0], clauses: r.clauses[:0], inputs: r.inputs[:0], loose: r.loose[:0], def: w.plain}
	switch {
	case at.key().stored():
	case at.alias != 0:
		if r.Aggregate, r.def = at.kind.aggregate(), nil; w.engine != nil {
			r.gatherSources(w.engine, at)
		}
		return
	case at.kind.isAlarm():
		if r.Result = calc.TheCount; w.engine != nil {
			r.gatherAlarm(w, at)
		}
	case at.kind == aliveNode:
		r.loose = append(r.loose, calc.Value{X: 1})
	case at.kind == conditionNode:
		r.addTerm(w, &clause{value: w.conditions[at.query-1]}, calc.IfTrue, 0, scopeFor(at.slot, 0, nil))
		r.Result, r.sharedTerms, r.sharedInputs = calc.TheCount, len(r.terms), len(r.inputs)
	default:
		r.gatherAttribute(w, at)
	}
	r.Def = &r.def.Definition
	r.Fixed.Fold(r.loose, r.Def.Reducer)
}

func (r *recipe) gatherSources(e *Engine, at address) {
	for _, source := range e.sourcesOf(at.slot, at.alias) {
		if e.reach(source) {
			r.inputs, r.departs = append(r.inputs, input{address: at.key().atSource().on(source.slot)}), true
		}
	}
}

// unlike returns the step that counts a condition once it no longer has some truth.
func unlike(truth bool) calc.Step {
	if truth {
		return calc.IfFalse
	}
	return calc.IfTrue
}

// gatherAlarm gives an alarm a term for each condition, which counts if that is no longer as it was last seen.
func (r *recipe) gatherAlarm(w *world, at address) {
	for _, in := range w.engine.effectsOf(at.slot) {
		watch := func(f *formula, s calc.Step) {
			if f != nil {
				r.addTerm(w, &clause{value: f}, s, 0, scopeFor(at.slot, in.query, in))
			}
		}
		switch at.kind {
		case untilNode:
			watch(in.rule.until, unlike(in.untilSpent))
		case rateNode:
			watch(in.rule.durationRate, calc.Always)
			watch(in.rule.periodRate, calc.Always)
		default:
			for i := 0; i < len(in.triggers) && !in.dormant; i++ {
				watch(in.rule.triggers[i].becomes, unlike(in.triggers[i].truth))
			}
		}
	}
}

func (r *recipe) gatherAttribute(w *world, at address) {
	if r.Based = true; w.entry != nil && w.entry.def != nil {
		r.def, r.Based = w.entry.def, w.entry.based
	}
	var own *private
	if w.engine != nil {
		own = w.engine.privateOf(at.slot, key{attr: at.attr})
	}
	if own != nil {
		r.def, r.Based, r.departs = cmp.Or(own.def, r.def), r.Based || own.def != nil || own.based, own.departs()
	}
	d := r.def
	switch at.kind {
	case minNode:
		r.Based, r.Result = false, calc.TheMin
		r.addBound(w, d.min, calc.Min, at.slot, 0)
	case maxNode:
		r.Based, r.Result = false, calc.TheMax
		r.addBound(w, d.max, calc.Max, at.slot, 0)
	case baseNode:
		r.Result = calc.TheBase
		r.gatherBase(w, at)
	default:
		r.gatherBase(w, at)
		r.gatherModifiers(w, own, at)
		return
	}
	r.sharedTerms, r.sharedInputs = len(r.terms), len(r.inputs)
}

// gatherBase adds the base, and the bounds that apply to the node.
func (r *recipe) gatherBase(w *world, at address) {
	d := r.def
	if r.Based {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: storedNode, slot: at.slot}})
	}
	if d.Pool != calc.NoPool {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: lastMaxNode, slot: at.slot}})
		if r.OwnBounds = at.query != 0 && (d.min.followsQuery() || d.max.followsQuery()); r.OwnBounds {
			r.addBound(w, d.min, calc.PoolMin, at.slot, 0)
			r.addBound(w, d.max, calc.PoolMax, at.slot, 0)
		}
	}
	if at.kind == valueNode || d.Pool != calc.NoPool {
		r.addBound(w, d.min, calc.Min, at.slot, at.query)
		r.addBound(w, d.max, calc.Max, at.slot, at.query)
	}
}

// fromDefinition is the Origin of a formula or a bound. A modifier's counts as eachModifier does.
const fromDefinition = -1

func (r *recipe) gatherModifiers(w *world, own *private, at address) {
	if r.def.formula != nil {
		r.addClause(w, r.def.formula, fromDefinition, scopeFor(at.slot, at.query, nil))
	}
	r.sharedTerms, r.sharedInputs = len(r.terms), len(r.inputs)
	origin := int32(-1)
	w.engine.eachModifier(w.entry, own, func(c *clause, m *modifier) {
		switch origin++; {
		case !c.tags.Within(at.query):
		case m == nil:
			r.addClause(w, c, origin, scopeFor(at.slot, at.query, nil))
			r.sharedTerms, r.sharedInputs = len(r.terms), len(r.inputs)
		case !m.disabled:
			var in *instance
			if m.instance != 0 {
				in = w.engine.instances.At(m.instance)
			}
			r.tuned = r.addClause(w, c, origin, scopeFor(at.slot, at.query, in)) || r.tuned
		}
	})
}

// addClause reports whether the clause was a constant that needs no term.
func (r *recipe) addClause(w *world, c *clause, origin int32, s names) bool {
	if c.constant() && (r.def.Reducer != calc.ByFunc || c.op > Subtract) {
		r.loose = append(r.loose, c.fixedValue())
		return true
	}
	r.addTerm(w, c, calc.Step(c.op), origin, s)
	return false
}

func (r *recipe) addBound(w *world, f *formula, step calc.Step, slot uint32, query tags.Mask) {
	if f != nil {
		r.addTerm(w, &clause{value: f}, step, fromDefinition, scopeFor(slot, query, nil))
	}
}

// scopeFor returns what names mean in a live formula. Roles and parameters are those of an instance, which may be nil.
func scopeFor(slot uint32, query tags.Mask, in *instance) names {
	if in == nil {
		return names{target: slot, query: query}
	}
	return names{slot, query, in.roles, in.numbers}
}

// addTerm adds a term and its inputs.
func (r *recipe) addTerm(w *world, c *clause, step calc.Step, origin int32, s names) {
	rare := c.rarely()
	t := calc.Term{
		Value: c.value.core(), When: rare.when.core(), Number: c.number, Group: uint32(rare.group), First: int32(len(r.inputs)),
		Priority: rare.priority, Origin: origin, Step: step, Calls: rare.call != nil,
	}
	if rare.group != 0 {
		t.Weights = w.groups[rare.group]
	}
	r.terms, r.clauses, r.calls = append(r.terms, t), append(r.clauses, *c), r.calls || t.Calls
	for _, f := range [...]*formula{c.value, rare.when} {
		for i := range f.inputs() {
			switch ref := &f.refs[i]; {
			case ref.kind != literal:
				r.inputs = append(r.inputs, w.resolve(w.engine, ref, &s))
			case ref.from == inBlank:
				r.inputs = append(r.inputs, literalInput(c.number))
			default:
				r.inputs = append(r.inputs, literalInput(s.numbers[ref.index]))
			}
		}
	}
}

func literalInput(x float64) input { return input{address: address{kind: literal}, number: x} }

// kernel returns the recipe of a template as a kernel that reads the given rows. The recipe must not be used again.
func (r *recipe) kernel(inputs []uint32, self uint32) *calc.Kernel {
	k := &calc.Kernel{Head: r.Head, Terms: r.terms, Loose: r.loose}
	for i, in := range r.inputs {
		if in.kind == literal {
			k.Literals = append(k.Literals, calc.Literal{At: i, X: in.number})
		}
	}
	k.Wire(inputs, self)
	return k
}

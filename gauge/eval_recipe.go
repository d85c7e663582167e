package gauge

import (
	"cmp"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// A recipe says how one node is computed: which terms count, and which nodes
// they read. Kernels, plans, uncached reads and explanations all start from one, so they cannot disagree.
type recipe struct {
	calc.Head
	def   *compile.Definition
	terms []calc.Term
	// clauses has what each term was made from.
	clauses []compile.Clause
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
	*compile.Catalog
	engine     *Engine
	entry      *entry             // of the node's name; may be nil
	conditions []*compile.Formula // the template's
}

func (e *Engine) gather(r *recipe, at address) {
	r.gather(&world{e.rules.Catalog, e, e.layoutOf(at.slot).entry(at.attr), e.blueprintOf(at.slot).Conditions}, at)
}

func (r *recipe) gather(w *world, at address) {
	*r = recipe{terms: r.terms[:0], clauses: r.clauses[:0], inputs: r.inputs[:0], loose: r.loose[:0], def: w.Plain}
	switch {
	case at.key().stored():
	case at.alias != 0:
		r.Aggregate = at.kind.aggregate()
		r.def = nil
		if w.engine != nil {
			r.gatherSources(w.engine, at)
		}
		return
	case at.kind == sentryNode:
		r.Result = calc.TheCount
		if w.engine != nil {
			w.engine.eachGuarded(at.slot, func(condition *compile.Formula, s scope) {
				r.addTerm(w, &compile.Clause{Value: condition}, calc.IfTrue, 0, s)
			})
		}
	case at.kind == aliveNode:
		r.loose = append(r.loose, calc.Value{X: 1})
	case at.kind == conditionNode:
		r.addTerm(w, &compile.Clause{Value: w.conditions[at.query-1]}, calc.IfTrue, 0, scope{target: at.slot})
		r.Result = calc.TheCount
		r.sharedTerms = len(r.terms)
		r.sharedInputs = len(r.inputs)
	default:
		r.gatherAttribute(w, at)
	}
	r.Def = &r.def.Definition
	r.Fixed.Fold(r.loose, r.Def.Reducer)
}

func (r *recipe) gatherSources(e *Engine, at address) {
	for _, source := range e.sourcesOf(at.slot, at.alias) {
		if e.reach(source) {
			r.inputs = append(r.inputs, input{address: at.key().atSource().on(source.Slot())})
			r.departs = true
		}
	}
}

func (r *recipe) gatherAttribute(w *world, at address) {
	r.Based = true
	if w.entry != nil && w.entry.def != nil {
		r.def = w.entry.def
		r.Based = w.entry.based
	}
	var own *private
	if w.engine != nil {
		own = w.engine.privateOf(at.slot, key{attr: at.attr})
	}
	if own != nil {
		r.def = cmp.Or(own.def, r.def)
		r.Based = r.Based || own.def != nil || own.based
		r.departs = own.departs()
	}
	d := r.def
	switch at.kind {
	case minNode:
		r.Based = false
		r.Result = calc.TheMin
		r.addBound(w, d.Min, calc.Min, at.slot, 0)
	case maxNode:
		r.Based = false
		r.Result = calc.TheMax
		r.addBound(w, d.Max, calc.Max, at.slot, 0)
	case baseNode:
		r.Result = calc.TheBase
		r.gatherBase(w, at)
	default:
		r.gatherBase(w, at)
		r.gatherModifiers(w, own, at)
		return
	}
	r.sharedTerms = len(r.terms)
	r.sharedInputs = len(r.inputs)
}

// gatherBase adds the base, and the bounds that apply to the node.
func (r *recipe) gatherBase(w *world, at address) {
	d := r.def
	if r.Based {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: storedNode, slot: at.slot}})
	}
	if d.Pool != calc.NoPool {
		r.inputs = append(r.inputs, input{address: address{attr: at.attr, kind: lastMaxNode, slot: at.slot}})
		r.OwnBounds = at.query != 0 && (d.Min.FollowsQuery() || d.Max.FollowsQuery())
		if r.OwnBounds {
			r.addBound(w, d.Min, calc.PoolMin, at.slot, 0)
			r.addBound(w, d.Max, calc.PoolMax, at.slot, 0)
		}
	}
	if at.kind == valueNode || d.Pool != calc.NoPool {
		r.addBound(w, d.Min, calc.Min, at.slot, at.query)
		r.addBound(w, d.Max, calc.Max, at.slot, at.query)
	}
}

// fromDefinition is the Origin of a formula or a bound. A modifier's counts as eachModifier does.
const fromDefinition = -1

func (r *recipe) gatherModifiers(w *world, own *private, at address) {
	if r.def.Formula != nil {
		r.addClause(w, r.def.Formula, fromDefinition, scope{target: at.slot, query: at.query})
	}
	r.sharedTerms = len(r.terms)
	r.sharedInputs = len(r.inputs)
	origin := int32(-1)
	w.engine.eachModifier(w.entry, own, func(c *compile.Clause, m *modifier) {
		origin++
		switch {
		case !c.Tags.Within(at.query):
		case m == nil:
			r.addClause(w, c, origin, scope{target: at.slot, query: at.query})
			r.sharedTerms = len(r.terms)
			r.sharedInputs = len(r.inputs)
		case !m.disabled:
			r.tuned = r.addClause(w, c, origin, w.engine.scopeOf(at.slot, at.query, m.instance)) || r.tuned
		}
	})
}

// addClause reports whether the clause was a constant that needs no term.
func (r *recipe) addClause(w *world, c *compile.Clause, origin int32, s scope) bool {
	if c.Constant() && (r.def.Reducer != calc.ByFunc || c.Op > Subtract) {
		r.loose = append(r.loose, c.FixedValue())
		return true
	}
	r.addTerm(w, c, calc.Step(c.Op), origin, s)
	return false
}

func (r *recipe) addBound(w *world, f *compile.Formula, step calc.Step, slot uint32, query tags.Mask) {
	if f != nil {
		r.addTerm(w, &compile.Clause{Value: f}, step, fromDefinition, scope{target: slot, query: query})
	}
}

// addTerm adds a term and its inputs.
func (r *recipe) addTerm(w *world, c *compile.Clause, step calc.Step, origin int32, s scope) {
	rare := c.Rarely()
	t := calc.Term{
		Value: c.Value.Core(), When: rare.When.Core(), Number: c.Number, Group: uint32(rare.Group), First: int32(len(r.inputs)),
		Priority: rare.Priority, Origin: origin, Step: step, Calls: rare.Call != nil,
	}
	if rare.Group != 0 {
		t.Weights = w.Groups[rare.Group]
	}
	r.terms = append(r.terms, t)
	r.clauses = append(r.clauses, *c)
	r.calls = r.calls || t.Calls
	for _, f := range [...]*compile.Formula{c.Value, rare.When} {
		for i := range f.Inputs() {
			switch ref := &f.Refs[i]; {
			case ref.Kind != compile.Literal:
				r.inputs = append(r.inputs, w.resolve(ref, &s))
			case ref.From == compile.InBlank:
				r.inputs = append(r.inputs, literalInput(c.Number))
			default:
				r.inputs = append(r.inputs, literalInput(s.numbers[ref.Index]))
			}
		}
	}
}

// A scope is what the names in a live formula mean.
type scope struct {
	target uint32
	query  tags.Mask
	// roles and numbers are an effect's. A role that is 0 was not given, and follows the target's alias.
	roles   []act.Entity
	numbers []float64
}

// resolve returns the node that a reference reads, or the number if it is a constant or its role is dead.
func (w *world) resolve(ref *compile.Reference, s *scope) input {
	if x, isConstant := w.Constant(ref.Attr); isConstant && ref.Kind == compile.Value && ref.Alias == 0 {
		return literalInput(x)
	}
	k := keyOf(ref, ref.Under(s.query))
	if ref.Index < 0 || ref.Index >= len(s.roles) || s.roles[ref.Index] == 0 {
		return input{address: k.on(s.target)}
	}
	if role := s.roles[ref.Index]; w.engine.reach(role) {
		return input{address: k.atSource().on(role.Slot())}
	}
	return literalInput(0)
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

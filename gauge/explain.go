package gauge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// maxExplainDepth keeps the indentation of a breakdown in proportion.
const maxExplainDepth = 100

// Explain returns the breakdown of an attribute under a query. With depth 0 it
// gives the inputs' values; each further level, up to 100, explains those in
// turn, across entities. A negative depth is the deepest. It caches nothing.
func (a Attributes) Explain(attr ID, query tags.Mask, depth int) Explanation {
	root := Explanation{Entity: a, Query: query}
	if a.engine != nil {
		root.Attribute = a.engine.Name(attr)
	}
	if !a.Has(attr) || a.engine.inGameCode() {
		return root
	}
	if depth < 0 || depth > maxExplainDepth {
		depth = maxExplainDepth
	}
	at := key{attr: attr, query: query}.on(a.slot)
	x := &explainer{solver: solver{engine: a.engine, calc: &calc.Calculator{Calling: &a.engine.calling}, mode: explaining}, seen: map[address]bool{at: true}}
	x.reset()
	// Breadth first, so that a value with several readers is explained under the nearest.
	x.queue = []pendingExplanation{{&root, x.open(x.node(at)), depth}}
	for ; len(x.queue) > 0; x.queue = x.queue[1:] {
		x.explain(x.queue[0])
	}
	return root
}

// An explainer reads a breakdown off a solver's scratch nodes.
type explainer struct {
	solver
	seen  map[address]bool
	queue []pendingExplanation
}

type pendingExplanation struct {
	out   *Explanation
	node  *solved
	depth int
}

// open evaluates a node from its recipe even if it is cached, and returns it.
func (x *explainer) open(i int32) *solved {
	n := x.nodes[i]
	if n.known {
		n.known = false
		x.engine.gather(&n.recipe, n.at)
	}
	x.walker.Walk(&x.solver, i)
	return n
}

// A counted is a step with what is needed to replay it.
type counted struct {
	Step
	Value calc.Value
}

func (x *explainer) explain(p pendingExplanation) {
	e := x.engine
	n := p.node
	out := p.out
	*out = Explanation{Entity: e.attributes(n.at.slot), Attribute: e.Name(n.at.attr), Query: n.at.query, Value: n.value}
	out.Exists = e.exists(n.at.slot, n.at.attr)
	if !out.Exists {
		return
	}
	var t calc.Trace
	x.calc.Trace = &t
	x.calc.Evaluate(&n.recipe.Head, n.recipe.terms, n.in, false)
	x.calc.Trace = nil

	d := n.recipe.def
	acc := calc.Totals{}
	acc.Fold(nil, d.Reducer)
	add := func(step Step, total float64) {
		step.Total = finiteOrZero(total)
		out.Steps = append(out.Steps, step)
	}
	if !isNone(t.Base) {
		acc.Take(calc.Value{X: t.Base}, d.Reducer)
		add(Step{Text: "base", Amount: t.Base}, acc.Reduced)
	}
	for _, m := range x.modifiers(p) {
		if m.Value.Step == calc.Override && acc.Overridden {
			m.Reason = ReasonOverridden
			out.LeftOut = append(out.LeftOut, m.Step)
			continue
		}
		acc.Take(m.Value, d.Reducer)
		if d.Reducer == calc.ByFunc {
			acc.Reduced = t.Totals.Reduced
		}
		add(m.Step, acc.Scale(acc.Reduced))
	}
	switch last := len(out.Steps) - 1; {
	case t.Overflowed:
		add(Step{Text: "the result overflows, so it stops at its bound"}, t.Scaled)
	case t.FellBack:
		add(Step{Text: "the result is not finite, so the base is served"}, t.Scaled)
	case last < 0:
		add(Step{Text: "no base and no modifiers"}, t.Scaled)
	default:
		out.Steps[last].Total = positiveZero(t.Scaled) // The display order may differ from the fold order by rounding.
	}
	for _, step := range x.bounds(p, t.Limits) {
		add(step, t.Limits.Clamp(t.Scaled))
	}
	if d.Round != calc.Exact {
		add(Step{Text: "round " + string(d.Spec.Round)}, n.value)
	}
	// A reducer may give something else when it is asked again.
	out.Steps[len(out.Steps)-1].Total = n.value
}

// modifiers returns the modifiers that count, by step, and notes the others.
func (x *explainer) modifiers(p pendingExplanation) (all []counted) {
	e := x.engine
	n := p.node
	l := e.layoutOf(n.at.slot)
	origin := int32(-1)
	terms := map[int32]*calc.Term{}
	contenders := slices.Clone(x.calc.Grouped)
	for i := range n.recipe.terms {
		if t := &n.recipe.terms[i]; t.Step <= calc.Override {
			terms[t.Origin] = t
		}
	}
	visit := func(c *compile.Clause, m *modifier) {
		info := e.modifierInfo(n.at.slot, c, m)
		text := strings.TrimSpace(strings.TrimPrefix(info.String(), expr.QuoteName(info.Attribute)))
		step := Step{Text: text, Source: info.Source, Amount: c.Number}
		switch {
		case origin < 0:
			step.Source = "formula"
		case info.Disabled && m.instance != 0:
			step.Reason = ReasonOutranked
		case info.Disabled:
			step.Reason = ReasonDisabled
		case !c.Tags.Within(n.at.query):
			step.Reason = ReasonTags
		}
		if t := terms[origin]; t != nil {
			x.fill(&step, p, t)
		}
		if t := terms[origin]; step.Reason == "" && c.Rarely().Group != 0 {
			weighStep(&step, c.Op, &contenders[slices.IndexFunc(contenders, func(c calc.Contender) bool { return c.Term == t })])
		}
		if step.Reason != "" {
			p.out.LeftOut = append(p.out.LeftOut, step)
		} else {
			all = append(all, counted{step, calc.ValueOf(calc.Step(c.Op), step.Amount, c.Rarely().Priority)})
		}
		origin++
	}
	if formula := n.recipe.def.Formula; formula != nil {
		visit(formula, nil)
	}
	origin = 0
	e.eachModifier(l.entry(n.at.attr), e.privateOf(n.at.slot, key{attr: n.at.attr}), visit)

	byText := func(a, b Step) int { return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Source, b.Source)) }
	slices.SortFunc(p.out.LeftOut, byText)
	slices.SortFunc(all, func(a, b counted) int {
		if a.Value.Step == calc.Override && b.Value.Step == calc.Override {
			return cmp.Or(cmp.Compare(b.Value.Priority, a.Value.Priority), cmp.Compare(a.Value.X, b.Value.X), byText(a.Step, b.Step))
		}
		return cmp.Or(cmp.Compare(a.Value.Step, b.Value.Step), byText(a.Step, b.Step))
	})
	return all
}

// bounds returns the bounds that count, and notes the others.
func (x *explainer) bounds(p pendingExplanation, limits calc.Bounds) (steps []Step) {
	r := &p.node.recipe
	for _, bound := range [...]struct {
		word  string
		step  calc.Step
		spec  Value
		value float64
	}{{"min ", calc.Min, r.def.Spec.Min, limits.Min}, {"max ", calc.Max, r.def.Spec.Max, limits.Max}} {
		if !bound.spec.Given() {
			continue
		}
		step := Step{Text: bound.word + bound.spec.String()}
		if i := slices.IndexFunc(r.terms, func(t calc.Term) bool { return t.Step == bound.step }); i >= 0 {
			x.fill(&step, p, &r.terms[i])
		}
		step.Amount = finiteOrZero(bound.value)
		if !num.Finite(bound.value) {
			step.Reason = ReasonNotFinite
		} else if limits.Min > limits.Max {
			step.Reason = ReasonCrossed
		}
		if step.Reason != "" {
			p.out.LeftOut = append(p.out.LeftOut, step)
		} else {
			steps = append(steps, step)
		}
	}
	return steps
}

// fill gives a step the amount and inputs of its term.
func (x *explainer) fill(step *Step, p pendingExplanation, t *calc.Term) {
	n := p.node
	amount, counts := x.calc.Term(t, n.in)
	step.Amount = finiteOrZero(amount)
	step.Held = t.Held
	if !counts {
		step.Reason = ReasonNotFinite
		if t.When != nil {
			if holds, err := x.calc.Formula(t.When, n.in[int(t.First)+t.Value.Inputs():]); err == nil && !calc.Truthy(holds) {
				step.Reason = ReasonCondition
			}
		}
	}
	i := int(t.First)
	listed := map[string]bool{}
	for _, f := range [...]*calc.Formula{t.Value, t.When} {
		for r := range f.Inputs() {
			ref := f.Program.Refs()[r]
			in := Input{Reference: ref.Text, Alias: ref.Alias, Value: finiteOrZero(n.in[i])}
			if !listed[ref.Text] && (f.Blank == nil || ref.Kind != expr.Param) {
				listed[ref.Text] = true
				step.Inputs = append(step.Inputs, x.inputs(in, n.from[i], p.depth)...)
			}
			i++
		}
	}
	for _, at := range n.reads {
		if from := x.node(at); t.Calls && at.kind <= baseNode {
			in := Input{Reference: x.engine.keyName(at.key()), Alias: x.engine.Name(at.alias), Value: x.nodes[from].value}
			step.Inputs = append(step.Inputs, x.inputs(in, from, p.depth)...)
		}
	}
}

// inputs completes an Input from the node it read, once for each source if that is an alias.
func (x *explainer) inputs(in Input, from int32, depth int) (inputs []Input) {
	if from < 0 {
		return []Input{in}
	}
	n := x.nodes[from]
	if n.at.kind == stacksNode || n.at.kind == aliveNode {
		return []Input{in}
	}
	in.Attribute = x.engine.Name(n.at.attr)
	in.Query = n.at.query
	in.Base = n.at.kind == baseNode
	if n.at.alias != 0 {
		return x.sources(in, n, depth)
	}
	in.Entity = x.engine.attributes(n.at.slot)
	if depth > 0 && !in.Base && !x.seen[n.at] {
		in.Explanation = &Explanation{}
		x.seen[n.at] = true
		x.queue = append(x.queue, pendingExplanation{in.Explanation, x.open(from), depth - 1})
	}
	return []Input{in}
}

// maxExplainSources is how many sources of one alias a breakdown lists.
const maxExplainSources = 1000

func (x *explainer) sources(in Input, sum *solved, depth int) (inputs []Input) {
	var r recipe
	r.gatherSources(x.engine, sum.at)
	if len(r.inputs) == 0 {
		return []Input{in}
	}
	short := in.Value != sum.value
	for _, source := range r.inputs[:min(len(r.inputs), maxExplainSources)] {
		i := x.node(source.address)
		if !x.nodes[i].known {
			x.open(i)
		}
		in.Value = x.nodes[i].value
		if short && x.nodes[i].looped {
			in.Value = x.nodes[i].short
		}
		inputs = append(inputs, x.inputs(in, i, depth)...)
	}
	inputs[len(inputs)-1].Unlisted = len(r.inputs) - len(inputs)
	return inputs
}

// weighStep tells a step what its group made of it.
func weighStep(step *Step, op Op, c *calc.Contender) {
	if !c.Placed {
		step.Reason = ReasonGroup
	} else if c.Weight != 1 {
		step.Amount = c.Weighted().X
		step.Weight = c.Weight
		if op == Subtract {
			step.Amount = -step.Amount
		}
		step.Amount = finiteOrZero(step.Amount)
	}
}

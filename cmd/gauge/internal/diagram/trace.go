package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/tags"
)

// A Value is an attribute of an entity under a query.
type Value struct {
	Entity    gauge.Attributes
	Attribute gauge.ID
	Query     tags.Mask
}

// Trace returns the diagram of some values and of all that feeds them. An arrow
// is dashed if its modifier is left out just now, as for its condition.
func Trace(e *gauge.Engine, roots []Value) *Diagram {
	t := tracer{engine: e, ids: map[Value]int{}, leaves: map[leaf]int{}, parsed: map[string]expr.Ref{}, groupOf: map[owner]int{}, drawn: map[edge]bool{}}
	for _, root := range roots {
		t.id(root)
	}
	for id := 0; id < len(t.values); id++ { // a visit may add values
		t.visit(id)
	}
	return &t.Diagram
}

type tracer struct {
	Diagram
	engine  *gauge.Engine
	values  []Value
	ids     map[Value]int
	leaves  map[leaf]int
	parsed  map[string]expr.Ref
	groupOf map[owner]int
	drawn   map[edge]bool
}

// An owner is what a group of nodes belongs to.
type owner struct {
	entity    gauge.Attributes
	constants bool
}

// A leaf has its value in it, since the same text can mean another entity in each effect.
type leaf struct {
	owner
	reference string
	value     float64
}

func (t *tracer) id(v Value) int {
	id, ok := t.ids[v]
	if !ok {
		id = len(t.values)
		t.ids[v], t.values = id, append(t.values, v)
	}
	return id
}

func (t *tracer) visit(id int) {
	v := t.values[id]
	if v == (Value{}) {
		return // a leaf
	}
	v.Entity.Query(v.Attribute, v.Query) // Explain caches nothing, so it would work out all that feeds each value anew
	x := v.Entity.Explain(v.Attribute, v.Query, 0)
	name := t.engine.Name(v.Attribute)
	if v.Query != 0 {
		name += "{" + t.engine.Tags().Format(v.Query) + "}"
	}
	t.add(owner{entity: v.Entity}, node{id, name, num.Format(x.Value)})
	for i, step := range slices.Concat(x.Steps, x.LeftOut) {
		for _, in := range step.Inputs {
			arrow, ok := t.arrow(v.Entity, in)
			if arrow.to, arrow.dashed = id, i >= len(x.Steps); step.Weight != 0 {
				arrow.label = strings.TrimSpace(arrow.label + " ×" + num.Format(step.Weight))
			}
			solid := edge{arrow.from, arrow.to, arrow.label, false}
			if ok && !t.drawn[arrow] && !t.drawn[solid] {
				t.drawn[arrow], t.edges = true, append(t.edges, arrow)
			}
		}
	}
}

// arrow returns the start of an input's arrow. A parameter, a snapshot and a dead role have none.
func (t *tracer) arrow(reader gauge.Attributes, in gauge.Input) (arrow edge, ok bool) {
	ref := t.parse(in.Reference)
	switch {
	case in.Attribute != "":
		arrow.from = t.id(Value{in.Entity, t.engine.ID(in.Attribute), in.Query})
		if arrow.label = map[expr.RefKind]string{expr.Highest: "max", expr.Lowest: "min"}[ref.Kind]; in.Base {
			arrow.label = "base"
		}
		if in.Alias != "" {
			arrow.label += "@" + expr.QuoteName(in.Alias)
		}
	case ref.Kind == expr.Stacks || ref.Kind == expr.Count:
		arrow.from = t.leaf(owner{entity: reader}, in)
	case ref.Kind == expr.Attribute && ref.Alias == "" && ref.Name != "":
		arrow.from = t.leaf(owner{constants: true}, in)
	default:
		return arrow, false
	}
	return arrow, true
}

// parse tells what kind of thing an input is, which a breakdown gives only as it was written.
func (t *tracer) parse(reference string) expr.Ref {
	ref, ok := t.parsed[reference]
	if !ok {
		if program, err := expr.Compile(reference, expr.NewEnv(t.engine.Tags())); err == nil && len(program.Refs()) > 0 {
			ref = program.Refs()[0]
		}
		t.parsed[reference] = ref
	}
	return ref
}

// leaf returns the node of an input that nothing feeds.
func (t *tracer) leaf(of owner, in gauge.Input) int {
	key := leaf{of, in.Reference, in.Value}
	id, ok := t.leaves[key]
	if !ok {
		id = len(t.values)
		t.leaves[key], t.values = id, append(t.values, Value{})
		t.add(of, node{id, in.Reference, num.Format(in.Value)})
	}
	return id
}

func (t *tracer) add(of owner, n node) {
	i, ok := t.groupOf[of]
	if !ok {
		name := cmp.Or(of.entity.Owner(), "(not linked)")
		if of.constants {
			name = "(constants)"
		}
		i = len(t.groups)
		t.groupOf[of], t.groups = i, append(t.groups, group{name: name})
	}
	t.groups[i].nodes = append(t.groups[i].nodes, n)
}

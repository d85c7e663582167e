package diagram

import (
	"cmp"
	"slices"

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
	t := tracer{engine: e, ids: map[Value]int{}, groupOf: map[gauge.Attributes]int{}, drawn: map[edge]bool{}}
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
	groupOf map[gauge.Attributes]int
	drawn   map[edge]bool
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
	v.Entity.Query(v.Attribute, v.Query) // Explain caches nothing, so it would work out all that feeds each value anew
	x := v.Entity.Explain(v.Attribute, v.Query, 0)
	name := t.engine.Name(v.Attribute)
	if v.Query != 0 {
		name += "{" + t.engine.Tags().Format(v.Query) + "}"
	}
	t.add(v.Entity, node{id, name, num.Format(x.Value)})
	for i, step := range slices.Concat(x.Steps, x.LeftOut) {
		for _, in := range step.Inputs {
			if in.Attribute == "" {
				continue // a parameter or a snapshot
			}
			arrow := edge{to: id, dashed: i >= len(x.Steps)}
			if in.Base {
				arrow.label = "base"
			}
			if in.Alias != "" {
				arrow.label += "@" + expr.QuoteName(in.Alias)
			}
			arrow.from = t.id(Value{in.Entity, t.engine.ID(in.Attribute), in.Query})
			solid := edge{arrow.from, arrow.to, arrow.label, false}
			if !t.drawn[arrow] && !t.drawn[solid] {
				t.drawn[arrow], t.edges = true, append(t.edges, arrow)
			}
		}
	}
}

func (t *tracer) add(entity gauge.Attributes, n node) {
	i, ok := t.groupOf[entity]
	if !ok {
		i = len(t.groups)
		t.groupOf[entity], t.groups = i, append(t.groups, group{name: cmp.Or(entity.Owner(), "(not linked)")})
	}
	t.groups[i].nodes = append(t.groups[i].nodes, n)
}

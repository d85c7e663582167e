package gauge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A constantTable holds the constants. Formulas name them as they do
// attributes, so that whatever was compiled earlier follows a hot reload.
type constantTable struct {
	specs  map[string]Constant
	values []float64 // by ID; NaN for a name that is no constant
}

func (t *constantTable) value(id ID) (float64, bool) {
	if uint(id) < uint(len(t.values)) && !isNone(t.values[id]) {
		return t.values[id], true
	}
	return 0, false
}

// isConstant reports whether a name is a constant, or is about to be.
func (c *compiler) isConstant(id ID) bool {
	table := &c.constants
	if c.staged != nil {
		table = &c.staged.newConstants
	}
	_, ok := table.value(id)
	return ok
}

// defineConstants works out the new constants and all the old ones, which may read them.
func (s *staging) defineConstants(list []Constant, root place) {
	if s.newConstants = s.constants; len(list) == 0 && !s.curvesChanged {
		return
	}
	table, places := constantTable{specs: map[string]Constant{}}, map[string]place{}
	maps.Copy(table.specs, s.constants.specs)
	eachNamed(list, "constant", "constants", root, func(c Constant) string { return c.Name }, func(name string, c Constant, at place) {
		table.specs[name], places[name] = Constant{name, c.Value}, at
	})
	names := sortedKeys(table.specs)
	for _, name := range names {
		for int(s.intern(name)) >= len(table.values) {
			table.values = append(table.values, none())
		}
	}
	const begun, done = 1, 2
	states := map[string]int{}
	var visit func(name string, depth int)
	visit = func(name string, depth int) {
		states[name] = begun
		x, f, err := s.compileValue(table.specs[name].Value, nil, live)
		in := make([]float64, f.inputs())
		for i := 0; i < len(in) && err == nil; i++ {
			other := s.name(f.refs[i].attr)
			switch _, known := table.specs[other]; {
			case !known || f.refs[i].key != key{attr: f.refs[i].attr}:
				err = fmt.Errorf("%w; a constant can only read other constants", unknown("constant", f.Program.Refs()[i].Text, names))
			case states[other] == begun:
				err = invalid("it depends on itself, through " + other)
			case depth > maxConstantDepth:
				err = &kindError{ErrLimit, fmt.Sprintf("more than %d constants read each other in a line", maxConstantDepth)}
			case states[other] != done:
				visit(other, depth+1)
			}
			in[i], _ = table.value(f.refs[i].attr)
		}
		if err == nil && f != nil {
			x, err = new(calc.Calculator).Formula(f.core(), in)
			err = cmp.Or(err, checkFinite(x))
		}
		at, isNew := places[name]
		if !isNew {
			at = root.named(name)
		}
		if states[name] = done; !at.ok(err) {
			x = 0
		}
		table.values[s.intern(name)] = positiveZero(x)
	}
	for _, name := range names {
		if states[name] != done && !root.full() {
			visit(name, 0)
		}
	}
	s.newConstants = table
	s.numbersChanged = s.numbersChanged || !slices.EqualFunc(table.values, s.constants.values, func(a, b float64) bool { return cmp.Compare(a, b) == 0 })
}

const maxConstantDepth = 1000

func (s *staging) checkGroups(list []Group, root place) {
	eachNamed(list, "group", "groups", root, func(g Group) string { return g.Name }, func(name string, g Group, at place) {
		if len(g.Weights) == 0 {
			at.ok(invalid("a group needs at least one weight"))
		}
		for i, weight := range g.Weights {
			if at := at.at(strconv.Itoa(i)); at.ok(checkFinite(weight)) && weight < 0 {
				at.ok(invalid("a weight cannot be negative"))
			}
		}
		old := s.groups[s.intern(name)]
		s.numbersChanged = s.numbersChanged || old == nil || !slices.Equal(g.Weights, *old)
	})
}

package compile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A constantTable holds the constants. Formulas name them as they do
// attributes, so that whatever was compiled earlier follows a hot reload.
type constantTable struct {
	specs map[string]spec.Constant
	enums map[string]spec.Enum
	// members has the name of each enum's member, such as "Type.fire", by its number.
	members map[float64]string
	// values is by ID. It has NaN for a name that is no constant.
	values []float64
}

func (t *constantTable) value(id ID) (float64, bool) {
	if uint(id) < uint(len(t.values)) && !math.IsNaN(t.values[id]) {
		return t.values[id], true
	}
	return 0, false
}

func (t *constantTable) set(id ID, x float64) {
	for int(id) >= len(t.values) {
		t.values = append(t.values, calc.None())
	}
	t.values[id] = x
}

// Constant returns the value of a name, if it is a constant.
func (c *Catalog) Constant(id ID) (float64, bool) { return c.constants.value(id) }

// EnumName returns the name of the enum's member that a number stands for, if there is one.
func (c *Catalog) EnumName(x float64) (string, bool) {
	name, found := c.constants.members[x]
	return name, found
}

// isConstant reports whether a name is a constant, or is about to be.
func (c *Compiler) isConstant(id ID) bool {
	table := &c.constants
	if c.staged != nil {
		table = &c.staged.newConstants
	}
	_, found := table.value(id)
	return found
}

// maxConstantDepth is how many constants may read each other in a line.
const maxConstantDepth = 1000

// A constantSolver works out each constant after those that it reads.
type constantSolver struct {
	*Staging
	table  constantTable
	places map[string]place
	states map[string]visitState
	root   place
}

// defineConstants works out the new constants and all the old ones, which may read them.
// The curves whose points read constants are defined on the way, before the constants that may call them.
func (s *Staging) defineConstants(rules *spec.Rules, root place) {
	s.newConstants = s.constants
	curves := s.curvesWithFormulas(rules.Curves, root)
	hasNewCurves := slices.ContainsFunc(rules.Curves, hasFormulas)
	if len(rules.Constants)+len(rules.Enums) == 0 && !s.numbersChanged && !hasNewCurves {
		return
	}
	solver := constantSolver{Staging: s, root: root, places: map[string]place{}, states: map[string]visitState{}}
	solver.table.specs = maps.Collect(maps.All(s.constants.specs))
	nameOf := func(c spec.Constant) string { return c.Name }
	eachNamed(rules.Constants, "constant", "constants", root, nameOf, func(name string, c spec.Constant, at place) {
		solver.table.specs[name] = spec.Constant{Name: name, Value: c.Value}
		solver.places[name] = at
	})
	solver.addEnums(rules.Enums)
	for _, curve := range curves {
		solver.defineCurveOfFormulas(curve)
	}
	for _, name := range sortedKeys(solver.table.specs) {
		if !root.full() {
			solver.solve(name, 0)
		}
	}
	s.newConstants = solver.table
	same := slices.EqualFunc(solver.table.values, s.constants.values, func(a, b float64) bool { return cmp.Compare(a, b) == 0 })
	s.numbersChanged = s.numbersChanged || !same
}

// addEnums defines the members of the loaded enums and of some more.
func (s *constantSolver) addEnums(added []spec.Enum) {
	s.table.enums = map[string]spec.Enum{}
	s.table.members = map[float64]string{}
	for _, name := range sortedKeys(s.constants.enums) {
		s.addEnum(s.constants.enums[name], s.root.named(name))
	}
	for i, enum := range added {
		enum.Name = strings.TrimSpace(enum.Name)
		s.addEnum(enum, s.root.item("enums", i).named(enum.Name))
	}
}

func (s *constantSolver) addEnum(added spec.Enum, at place) {
	enum := s.table.enums[added.Name]
	enum.Name = added.Name
	for _, member := range added.Members {
		member = strings.TrimSpace(member)
		name, x := enum.Name+"."+member, expr.EnumNumber(enum.Name, member)
		other, isTaken := s.table.members[x]
		_, isConstant := s.table.specs[name]
		switch {
		case at.full() || other == name:
		case enum.Name == "" || member == "":
			at.note(fault.Invalid("an enum and each of its members need a name"))
		case isTaken:
			at.note(fault.Invalidf("%s and %s come out as the same number; spell one of them differently", other, name))
		case isConstant:
			at.note(fault.Invalidf("%s is also a constant", name))
		default:
			enum.Members = append(enum.Members, member)
			s.table.members[x] = name
			s.table.set(s.Intern(name), x)
		}
	}
	s.table.enums[enum.Name] = enum
}

func (s *constantSolver) solve(name string, depth int) {
	if s.states[name] != unvisited {
		return
	}
	s.states[name] = begun
	x, err := s.evaluate(s.table.specs[name].Value, depth)
	s.states[name] = done
	if err != nil {
		at, isNew := s.places[name]
		if !isNew {
			at = s.root.named(name)
		}
		at.note(err)
	}
	s.table.set(s.Intern(name), x)
}

// evaluate works out a number, or a formula of constants. It gives 0 with an error.
func (s *constantSolver) evaluate(v spec.Value, depth int) (float64, error) {
	x, f, err := s.compileValue(v, nil, live)
	if err != nil {
		return 0, err
	}
	if f == nil {
		return x, nil
	}
	in := make([]float64, len(f.Refs))
	for i, r := range f.Refs {
		name := s.Name(r.Attr)
		_, isSpec := s.table.specs[name]
		_, isSolved := s.table.value(r.Attr)
		switch {
		case !isSpec && !isSolved || r.Kind != Value || r.Alias != 0 || r.Query != 0:
			unknown := fault.Unknown("constant", f.Program.Refs()[i].Text, sortedKeys(s.table.specs))
			return 0, fmt.Errorf("%w; a constant can only read other constants", unknown)
		case s.states[name] == begun:
			return 0, fault.Invalid("it depends on itself, through " + name)
		case depth > maxConstantDepth:
			return 0, fault.Limitf("more than %d constants read each other in a line", maxConstantDepth)
		case isSpec:
			s.solve(name, depth+1)
		}
		in[i], _ = s.table.value(r.Attr)
	}
	x, err = new(calc.Calculator).Formula(f.Core(), in)
	if err = cmp.Or(err, fault.CheckFinite(x)); err != nil {
		return 0, err
	}
	return x + 0, nil
}

func (s *Staging) checkGroups(list []spec.Group, root place) {
	eachNamed(list, "group", "groups", root, func(g spec.Group) string { return g.Name }, func(name string, g spec.Group, at place) {
		if len(g.Weights) == 0 {
			at.note(fault.Invalid("a group needs at least one weight"))
		}
		for i, weight := range g.Weights {
			err := fault.CheckFinite(weight)
			if err == nil && weight < 0 {
				err = fault.Invalid("a weight cannot be negative")
			}
			at.at(strconv.Itoa(i)).note(err)
		}
		old := s.Groups[s.Intern(name)]
		s.numbersChanged = s.numbersChanged || old == nil || !slices.Equal(g.Weights, *old)
	})
}

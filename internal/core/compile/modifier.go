package compile

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// A Clause is a compiled [spec.Modifier], on no entity yet. Its value is the first of Call, Value and Number that it has.
type Clause struct {
	Value  *Formula
	Rare   *RareParts // nil if it has none
	Number float64
	Tags   tags.Mask
	Attr   ID
	Op     spec.Op
}

// RareParts are those that most clauses do without. Each modifier holds a clause, so they are kept apart.
type RareParts struct {
	Call     *Function
	When     *Formula
	Priority int32
	Group    ID
}

// Rarely returns the clause's rare parts, which are zero if it has none.
func (c *Clause) Rarely() RareParts {
	if c.Rare == nil {
		return RareParts{}
	}
	return *c.Rare
}

// SetRare replaces the clause's rare parts.
func (c *Clause) SetRare(parts RareParts) {
	c.Rare = nil
	if parts != (RareParts{}) {
		c.Rare = new(RareParts)
		*c.Rare = parts
	}
}

// Constant reports whether the clause always gives the same usable number.
func (c *Clause) Constant() bool {
	isPlain := c.Rare == nil || c.Rare.Call == nil && c.Rare.When == nil && c.Rare.Group == 0
	return c.Value == nil && isPlain && (c.Op != spec.Divide || c.Number != 0)
}

// FixedValue returns the value of a constant clause.
func (c *Clause) FixedValue() calc.Value {
	return calc.ValueOf(calc.Step(c.Op), c.Number, c.Rarely().Priority)
}

// Step returns the step in which a clause is folded.
func (c *Clause) Step() calc.Step { return calc.ValueOf(calc.Step(c.Op), 0, 0).Step }

// ReadsScope reports whether the clause reads a parameter, a snapshot or a role of its effect.
func (c *Clause) ReadsScope() bool { return c.Value.readsScope() || c.Rarely().When.readsScope() }

func (f *Formula) readsScope() bool {
	for i := range f.Inputs() {
		if f.Refs[i].Index >= 0 {
			return true
		}
	}
	return false
}

// Equals compares by content. A Go function is only equal to itself by name.
func (c *Clause) Equals(other *Clause) bool {
	a, b := c.Rarely(), other.Rarely()
	return c.Attr == other.Attr && c.Op == other.Op && c.Tags == other.Tags && c.Number == other.Number && c.Value.sameAs(other.Value) &&
		a.Priority == b.Priority && a.Group == b.Group && a.Call == b.Call && a.When.Text() == b.When.Text()
}

// CompileModifier compiles a modifier that the game, or a save, puts on an entity.
func (c *Compiler) CompileModifier(m spec.Modifier) (Clause, error) {
	clause, err := c.compileModifier(m, nil)
	if err != nil {
		return clause, err
	}
	if err = c.NoteClause(&clause); err != nil {
		return clause, fmt.Errorf("%s: %w", c.Name(clause.Attr), err)
	}
	c.Know(clause.Attr)
	return clause, nil
}

func (c *Compiler) compileModifier(m spec.Modifier, sig *Signature) (Clause, error) {
	clause := Clause{Attr: c.Intern(m.Attribute), Op: m.Op}
	if clause.Attr == 0 {
		return clause, fault.Invalid("a modifier needs the name of an attribute")
	}
	if err := c.fillClause(&clause, m, sig); err != nil {
		return clause, fmt.Errorf("%s: %w", c.Name(clause.Attr), err)
	}
	return clause, nil
}

func (c *Compiler) fillClause(clause *Clause, m spec.Modifier, sig *Signature) (err error) {
	rare := RareParts{Priority: int32(m.Priority), Group: c.Intern(m.Group)}
	switch {
	case m.Op > spec.Override:
		return fault.Invalid("unknown operation " + m.Op.String())
	case int(rare.Priority) != m.Priority:
		return fault.Limitf("priority %d is outside ±%d", m.Priority, math.MaxInt32)
	case rare.Group != 0 && (m.Op == spec.Override || m.Op == spec.Divide):
		return fault.Invalid("a group does not go with " + m.Op.String())
	}
	if m.Tags != "" {
		clause.Tags, err = c.Tags.Parse(m.Tags)
		if err != nil {
			return fault.Invalid(err.Error())
		}
	}
	switch m.Value.Kind() {
	case spec.NoValue:
		err = fault.Invalid("the modifier has no value")
	case spec.FuncValue, spec.NamedFuncValue:
		rare.Call, err = c.findFunction(m.Value)
	default:
		err = c.fillValue(clause, m.Value, sig)
	}
	if err != nil {
		return err
	}
	rare.When, err = c.compileOptional(m.When, sig, live)
	clause.SetRare(rare)
	return err
}

func (c *Compiler) findFunction(v spec.Value) (*Function, error) {
	if v.Kind() == spec.NamedFuncValue {
		return findRule("modifier function", strings.TrimSpace(v.Text()), c.functions, nil)
	}
	if v.Function() == nil || v.Function().IsNil() {
		return nil, fault.Invalid("the modifier's function is nil")
	}
	return &Function{Code: v.Function()}, nil
}

func (c *Compiler) fillValue(clause *Clause, v spec.Value, sig *Signature) (err error) {
	if sig == nil && v.Kind() == spec.FormulaValue {
		clause.Value, clause.Number = c.compileRolled(v.Text())
	}
	if clause.Value == nil {
		clause.Number, clause.Value, err = c.compileValue(v, sig, live)
	}
	return err
}

// Describe turns a clause back into the modifier it was compiled from.
func (c *Compiler) Describe(clause *Clause) spec.Modifier {
	rare := clause.Rarely()
	m := spec.Modifier{
		Attribute: c.Name(clause.Attr), Tags: c.FormatTags(clause.Tags), Op: clause.Op,
		When: rare.When.Text(), Priority: int(rare.Priority), Group: c.Name(rare.Group),
	}
	switch {
	case clause.Value != nil:
		m.Value = spec.Formula(c.textOf(clause))
	case rare.Call == nil:
		m.Value = spec.Number(clause.Number)
	case rare.Call.Name == "":
		m.Value = spec.Func(rare.Call.Code)
	default:
		m.Value = spec.NamedFunc(rare.Call.Name)
	}
	return m
}

// CompareModifiers is the canonical order: by attribute, then by step, then by content.
func CompareModifiers(a, b spec.Modifier) int {
	return cmp.Or(
		cmp.Compare(a.Attribute, b.Attribute),
		cmp.Compare(a.Op, b.Op),
		cmp.Compare(b.Priority, a.Priority),
		cmp.Compare(a.Value.Kind(), b.Value.Kind()),
		cmp.Compare(a.Value.Number(), b.Value.Number()),
		cmp.Compare(a.Value.Text(), b.Value.Text()),
		cmp.Compare(a.Tags, b.Tags),
		cmp.Compare(a.When, b.When),
		cmp.Compare(a.Group, b.Group),
	)
}

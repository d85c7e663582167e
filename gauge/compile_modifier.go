package gauge

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/tags"
)

// A clause is a compiled [Modifier]. Its value is the first of call, value and number that it has.
type clause struct {
	value  *formula
	rare   *rareParts // nil if it has none
	number float64
	tags   tags.Mask
	attr   ID
	op     Op
}

// rareParts are those that most clauses do without. Each modifier holds a clause, so they are kept apart.
type rareParts struct {
	call     *function
	when     *formula
	priority int32
	group    ID
}

func (c *clause) rarely() (parts rareParts) {
	if c.rare != nil {
		return *c.rare
	}
	return parts
}

func (c *clause) setRare(parts rareParts) {
	if c.rare = nil; parts != (rareParts{}) {
		c.rare = new(rareParts)
		*c.rare = parts
	}
}

// constant reports whether the clause always gives the same usable number.
func (c *clause) constant() bool {
	return c.value == nil && (c.rare == nil || c.rare.call == nil && c.rare.when == nil && c.rare.group == 0) && (c.op != Divide || c.number != 0)
}

// equals compares by content. A Go function is only equal to itself by name.
func (c *clause) equals(o *clause) bool {
	a, b := c.rarely(), o.rarely()
	return c.attr == o.attr && c.op == o.op && c.tags == o.tags && c.number == o.number && c.value.sameAs(o.value) &&
		a.priority == b.priority && a.group == b.group && a.call == b.call && a.when.text() == b.when.text()
}

func (c *compiler) compileModifier(m Modifier, sig *signature) (clause, error) {
	out := clause{attr: c.intern(m.Attribute), op: m.Op}
	if out.attr == 0 {
		return out, invalid("a modifier needs the name of an attribute")
	}
	if err := c.fillClause(&out, m, sig); err != nil {
		return out, fmt.Errorf("%s: %w", c.name(out.attr), err)
	}
	return out, nil
}

func (c *compiler) fillClause(out *clause, m Modifier, sig *signature) (err error) {
	rare := rareParts{priority: int32(m.Priority), group: c.intern(m.Group)}
	if m.Op > Override {
		return invalid("unknown operation " + m.Op.String())
	}
	if int(rare.priority) != m.Priority {
		return &kindError{ErrLimit, fmt.Sprintf("priority %d is outside ±%d", m.Priority, math.MaxInt32)}
	}
	if rare.group != 0 && (m.Op == Override || m.Op == Divide) {
		return invalid("a group does not go with " + m.Op.String())
	}
	if m.Tags != "" {
		if out.tags, err = c.tags.Parse(m.Tags); err != nil {
			return &kindError{ErrInvalid, err.Error()}
		}
	}
	switch v := m.Value; v.kind {
	case noValue:
		return invalid("the modifier has no value")
	case funcValue:
		if v.fn == nil {
			return invalid("the modifier's function is nil")
		}
		rare.call = &function{call: v.fn}
	case namedFuncValue:
		if rare.call = c.functions[strings.TrimSpace(v.text)]; rare.call == nil {
			return unknown("modifier function", v.text, sortedKeys(c.functions))
		}
	default:
		if sig == nil && v.kind == formulaValue {
			if out.value, out.number = c.compileRolled(v.text); out.value != nil {
				break
			}
		}
		if out.number, out.value, err = c.compileValue(v, sig, live); err != nil {
			return err
		}
	}
	if rare.when, err = c.compileOptional(m.When, sig, live); err != nil {
		return err
	}
	out.setRare(rare)
	return c.noteFollows(out.attr, out.value, rare.when)
}

// compileValue returns either a finite number or a formula.
func (c *compiler) compileValue(v Value, sig *signature, allowed setting) (float64, *formula, error) {
	switch v.kind {
	case numberValue:
		return positiveZero(v.number), nil, checkFinite(v.number)
	case formulaValue:
		f, err := c.compile(v.text, sig, allowed)
		if err != nil {
			return 0, nil, err
		}
		if x, ok := f.Program.Constant(); ok && num.Finite(x) {
			return positiveZero(x), nil, nil
		}
		return 0, f, nil
	}
	return 0, nil, invalid("it must be a number or a formula")
}

// describe turns a clause back into the modifier it was compiled from.
func (c *compiler) describe(cl *clause) Modifier {
	rare := cl.rarely()
	m := Modifier{Attribute: c.name(cl.attr), Op: cl.op, When: rare.when.text(), Priority: int(rare.priority), Group: c.name(rare.group)}
	m.Tags = c.formatTags(cl.tags)
	switch {
	case cl.value != nil:
		m.Value = Formula(c.textOf(cl))
	case rare.call == nil:
		m.Value = Number(cl.number)
	case rare.call.name == "":
		m.Value = Func(rare.call.call)
	default:
		m.Value = NamedFunc(rare.call.name)
	}
	return m
}

// compareModifiers is the canonical order: by attribute, then by step, then by content.
func compareModifiers(a, b Modifier) int {
	return cmp.Or(
		cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Op, b.Op), cmp.Compare(b.Priority, a.Priority),
		cmp.Compare(a.Value.kind, b.Value.kind), cmp.Compare(a.Value.number, b.Value.number),
		cmp.Compare(a.Value.text, b.Value.text), cmp.Compare(a.Tags, b.Tags), cmp.Compare(a.When, b.When), cmp.Compare(a.Group, b.Group))
}

func checkFinite(x float64) error {
	if num.Finite(x) {
		return nil
	}
	return fmt.Errorf("%v is %w", x, ErrNotFinite)
}

// positiveZero turns −0 into 0.
func positiveZero(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}

// none stands for "no number" in a cell.
func none() float64 { return calc.None() }

func isNone(x float64) bool { return math.IsNaN(x) }

// fixedValue returns the value of a constant clause.
func (c *clause) fixedValue() calc.Value {
	return calc.ValueOf(calc.Step(c.op), c.number, c.rarely().priority)
}

func (f *formula) sameAs(o *formula) bool {
	return f == o || f != nil && o != nil && f.text() == o.text() && (f.Blank == nil || f.Blank.Decimals == o.Blank.Decimals)
}

package spec

import (
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
)

// An Op is what a modifier, or a line of an instant, does with its value.
type Op uint8

// The operations, in the order of the steps that apply them.
const (
	Add       Op = iota // +=
	Subtract            // -=
	Increased           // × (1 + Σx)
	More                // × Π(1 + x)
	Multiply            // *=
	Divide              // /=
	Override            // =
)

// String returns the operation as a modifier line writes it.
func (op Op) String() string {
	if op > Override {
		return "Op(" + strconv.Itoa(int(op)) + ")"
	}
	return [...]string{"+=", "-=", "increased", "more", "*=", "/=", "="}[op]
}

// A Modifier changes the value of an attribute for as long as it is there.
type Modifier struct {
	Attribute string
	// Tags, such as "FIRE|MELEE", must all be in a query for the modifier to count.
	Tags  string
	Op    Op
	Value Value
	// When is a formula; the modifier counts only while it is true.
	When string
	// Priority decides between overrides: the highest wins.
	Priority int
	// Group names modifiers that do not simply add up. See [Group].
	Group string
}

// Flat returns the modifier "attribute += x".
func Flat(attribute string, x float64) Modifier {
	return Modifier{Attribute: attribute, Value: Number(x)}
}

// String returns the modifier as a line that gauge.ParseModifier reads.
func (m Modifier) String() string {
	var b strings.Builder
	b.WriteString(expr.QuoteName(m.Attribute))
	if m.Tags != "" {
		b.WriteString("{" + m.Tags + "}")
	}
	b.WriteString(" " + m.Op.String() + " " + m.Value.String())
	if m.When != "" {
		b.WriteString(" when " + m.When)
	}
	if m.Priority != 0 {
		b.WriteString(" priority " + strconv.Itoa(m.Priority))
	}
	if m.Group != "" {
		b.WriteString(" group " + expr.QuoteName(m.Group))
	}
	return b.String()
}

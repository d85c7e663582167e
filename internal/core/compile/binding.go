package compile

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A Binding says where the arguments of one line go in the rule that it sets off, so that a run looks up no name.
type Binding struct {
	// loads is the count of loads when it was made.
	loads uint64
	// Signature is the rule's. It is nil if the arguments are an error, which matching them by name then tells.
	Signature *Signature
	// Start is what the numbers are before the arguments are put in.
	Start []float64
	// Args has the roles and then the parameters.
	Args []BoundArgument
	// Aliases are the roles that the rule needs and the line does not give.
	Aliases []int
}

// A BoundArgument is a role, or with a Value, a parameter.
type BoundArgument struct {
	Name ID
	// Position is its place in the signature, or -1.
	Position int
	Who      Party
	Value    *Formula
}

// Binding returns the binding of a line that sets something off, or nil if that is yet to be made for the present rules.
func (l *Line) Binding(c *Catalog) *Binding {
	if b := l.binding.Load(); b != nil && b.loads == c.loads {
		return b
	}
	return nil
}

// Bind makes the binding that [Line.Binding] returns. Sandboxes may do this side by side.
func (l *Line) Bind(c *Catalog) *Binding {
	sig, defaults := l.callee()
	b := &Binding{loads: c.loads, Signature: sig, Start: make([]float64, len(sig.Numbers.All))}
	copy(b.Start, defaults)
	for _, role := range l.Roles {
		b.Args = append(b.Args, BoundArgument{Name: role.Name, Position: slices.Index(sig.Roles, role.Name), Who: role.Who})
	}
	for _, role := range sig.Required {
		if !slices.ContainsFunc(b.Args, func(arg BoundArgument) bool { return arg.Position == role }) {
			b.Aliases = append(b.Aliases, role)
		}
	}
	isGiven := make([]bool, len(b.Start))
	for _, param := range l.Params {
		at := sig.Numbers.Find(param.Name)
		b.Args = append(b.Args, BoundArgument{Name: param.Name, Position: at, Value: param.Value})
		if at >= 0 {
			isGiven[at] = true
		}
		if sig.Closed && at <= StacksNumber {
			b.Signature = nil
		}
	}
	for at, number := range sig.Numbers.All {
		if !sig.Closed && !isGiven[at] && !number.Optional {
			b.Signature = nil
		}
	}
	l.binding.Store(b)
	return b
}

// callee returns the signature of the rule that a line sets off, and the defaults of its parameters.
func (l *Line) callee() (sig *Signature, defaults []float64) {
	switch l.Verb {
	case line.Do:
		return &l.Instant.rule.Signature, nil
	case line.Apply:
		return l.Effect.rule.Signature, l.Effect.rule.Defaults
	}
	return l.Ability.rule.Signature, l.Ability.rule.Defaults
}

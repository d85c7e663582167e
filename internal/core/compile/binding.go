package compile

import "slices"

// A Binding says where the arguments of one line go in the rule that it sets off, so that a run looks up no name.
type Binding struct {
	// callee tells the versions of that rule apart.
	callee *Routine
	// Fits is false if the arguments are an error, which matching them by name then tells.
	Fits bool
	// Positions has, for each role and then each parameter that the line gives, its place in the signature, or -1.
	Positions []int
	// Start is what the numbers are before the arguments are put in.
	Start []float64
	// Aliases are the roles that the rule needs and the line does not give.
	Aliases []int
}

// Binding returns the line's binding to one version of its rule, or nil if that is yet to be made.
func (l *Line) Binding(callee *Routine) *Binding {
	if b := l.binding.Load(); b != nil && b.callee == callee {
		return b
	}
	return nil
}

// Bind makes the binding that [Line.Binding] returns. defaults are for the first numbers of the signature, and may be nil.
// Sandboxes may do this side by side.
func (l *Line) Bind(callee *Routine, sig *Signature, defaults []float64) *Binding {
	b := &Binding{callee: callee, Fits: true, Start: make([]float64, len(sig.Numbers.All))}
	copy(b.Start, defaults)
	for _, role := range l.Roles {
		b.Positions = append(b.Positions, slices.Index(sig.Roles, role.Name))
	}
	for _, role := range sig.Required {
		if !slices.Contains(b.Positions, role) {
			b.Aliases = append(b.Aliases, role)
		}
	}
	isGiven := make([]bool, len(b.Start))
	for _, param := range l.Params {
		at := sig.Numbers.Find(param.Name)
		b.Positions = append(b.Positions, at)
		b.Fits = b.Fits && (!sig.Closed || at > StacksNumber)
		if at >= 0 {
			isGiven[at] = true
		}
	}
	for at, number := range sig.Numbers.All {
		b.Fits = b.Fits && (sig.Closed || isGiven[at] || number.Optional)
	}
	l.binding.Store(b)
	return b
}

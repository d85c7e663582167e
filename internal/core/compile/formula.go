package compile

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// A Formula is a compiled program, with the meaning of each of its references.
type Formula struct {
	calc.Formula
	// Refs has one for each input of the program.
	Refs []Reference
	// Rolls are made, in order, before anything else is evaluated. So the draws do not depend on which branches are taken.
	Rolls []*Roll
	Code  Code
	// needs is the least setting in which the formula works.
	needs setting
}

// A setting is a kind of place for a formula. Each allows all that the ones before it do.
type setting uint8

const (
	live    setting = iota // The graph keeps the formula current.
	watched                // The executor does, as a condition of an effect.
	asked                  // It is evaluated on demand, so it may read a time left.
	running                // It is evaluated once, so it may roll.
	counted                // It is the amount or an argument of a line, so it may read $index.
)

// A Reference is one input of a formula.
type Reference struct {
	From Holder
	Kind RefKind
	// Current is set if the query being evaluated is added to Query.
	Current     bool
	Attr, Alias ID
	Query       tags.Mask
	// Index is a position: of the variable or the roll for a Literal, and otherwise
	// of the role that Alias may be. It is -1 if there is no such role.
	Index int
	// Other is, for Same, the role that Attr names. There, -1 stands for self.
	Other int
}

// A RefKind says what about a name a reference reads.
type RefKind uint8

// The kinds of reference.
const (
	Literal   RefKind = iota // a number that is no entity's, such as a parameter
	Value                    // A, A{FIRE}
	Base                     // base(A)
	Stacks                   // stacks(burn)
	Remaining                // remaining(burn)
	Same                     // same(a, b)
	// The rest go over all the sources of an alias.

	Count   // count(@Party)
	Highest // max(A@Party)
	Lowest  // min(A@Party)
)

// IsOverAll reports whether the kind goes over all the sources of an alias, even while a line has chosen one.
func (k RefKind) IsOverAll() bool { return k >= Count }

// A Holder says where the value of a reference is found.
type Holder uint8

// The holders. Those up to InBlank are for a Literal.
const (
	InNumbers    Holder = iota // a parameter or a snapshot; in an instant, any variable
	InLocals                   // a variable of one list of lines
	InRemaining                // $remaining
	InDice                     // a roll
	InIndex                    // $index
	InBlank                    // the number of the clause
	InConstants                // a name that was a constant when the formula was compiled
	OnSelf                     // the entity's own value under the empty query
	StacksOnSelf               // the entity's own stacks
	Elsewhere
)

// Under returns the query that the reference reads, while another is being evaluated.
func (r *Reference) Under(query tags.Mask) tags.Mask {
	if r.Current {
		return r.Query | query
	}
	return r.Query
}

// readsSingly reports whether the reference reads single entities in a role, and does not go over them all.
func (r *Reference) readsSingly(role int) bool {
	if r.Kind == Literal || r.Kind.IsOverAll() {
		return false
	}
	return r.Index == role || r.Kind == Same && r.Other == role
}

// Text returns the formula, which may be nil, as it was written.
func (f *Formula) Text() string {
	if f == nil {
		return ""
	}
	return f.Program.Source()
}

// Core returns what package calc needs of the formula, which may be nil.
func (f *Formula) Core() *calc.Formula {
	if f == nil {
		return nil
	}
	return &f.Formula
}

// Inputs returns how many references the formula has, which may be nil.
func (f *Formula) Inputs() int {
	if f == nil {
		return 0
	}
	return len(f.Refs)
}

// FollowsQuery reports whether the formula depends on the query being evaluated.
func (f *Formula) FollowsQuery() bool {
	return f != nil && slices.ContainsFunc(f.Refs, func(r Reference) bool { return r.Current })
}

// References yields the references of a formula, which may be nil, and of its rolls' arguments.
func (f *Formula) References(yield func(*Reference) bool) { f.visit(yield) }

func (f *Formula) visit(yield func(*Reference) bool) (more bool) {
	if f == nil {
		return true
	}
	for i := range f.Refs {
		if !yield(&f.Refs[i]) {
			return false
		}
	}
	for _, roll := range f.Rolls {
		for _, argument := range roll.Arguments {
			if !argument.visit(yield) {
				return false
			}
		}
	}
	return true
}

// has reports whether any of the formula's references passes a test.
func (f *Formula) has(test func(*Reference) bool) bool {
	return !f.visit(func(r *Reference) bool { return !test(r) })
}

func (f *Formula) sameAs(other *Formula) bool {
	if f == other || f == nil || other == nil {
		return f == other
	}
	return f.Text() == other.Text() && (f.Blank == nil || f.Blank.Decimals == other.Blank.Decimals)
}

// Question compiles a formula that is evaluated on demand. sig may be nil, for one that takes no roles or parameters.
func (c *Compiler) Question(text string, sig *Signature) (*Formula, error) {
	return c.compile(text, sig, asked)
}

// compile turns text into a formula for some setting. sig is nil for one that takes no roles or parameters.
func (c *Compiler) compile(text string, sig *Signature, allowed setting) (*Formula, error) {
	if f := c.formulas[text]; f != nil && sig == nil && f.needs <= allowed {
		return f, nil
	}
	parsed, err := c.parse(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	b := binder{Compiler: c, source: parsed.Program.Source(), sig: sig}
	f, err := b.bind(parsed, allowed)
	if err == nil && sig == nil {
		c.formulas.put(text, f)
	}
	return f, err
}

// compileOptional is compile for text that may be left blank.
func (c *Compiler) compileOptional(text string, sig *Signature, allowed setting) (*Formula, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return c.compile(text, sig, allowed)
}

// lookOver returns all of a formula that does not depend on where it stands.
func lookOver(program *expr.Program) *calc.Formula {
	formula := calc.NewFormula(program)
	return &formula
}

// parse compiles a text once for all the rules of a load, since heirs repeat what their parents say.
func (c *Compiler) parse(text string) (*calc.Formula, error) {
	var shared map[string]*calc.Formula
	if c.staged != nil {
		shared = c.staged.parsed
	}
	if p := shared[text]; p != nil {
		return p, nil
	}
	program, err := expr.Compile(text, c.Env)
	if err != nil {
		return nil, err
	}
	p := lookOver(program)
	if shared != nil {
		shared[text] = p
	}
	return p, nil
}

// overParts returns f with the short names of a composite's parts spelt out.
func (c *Compiler) overParts(f *Formula, composite string, parts []spec.Part) *Formula {
	short := make(map[string]bool, len(parts))
	for _, part := range parts {
		short[strings.TrimSpace(part.Name)] = true
	}
	out := &Formula{Formula: f.Formula, Refs: slices.Clone(f.Refs), needs: f.needs}
	for i, ref := range f.Program.Refs() {
		r := &out.Refs[i]
		if short[ref.Name] && r.Alias == 0 && (r.Kind == Value || r.Kind == Base) {
			r.Attr = c.Intern(composite + "." + ref.Name)
			r.Current = r.Current || r.From != Elsewhere
			r.From = Elsewhere
		}
	}
	return out
}

// compileValue returns either a finite number or a formula.
func (c *Compiler) compileValue(v spec.Value, sig *Signature, allowed setting) (float64, *Formula, error) {
	switch v.Kind() {
	case spec.NumberValue:
		return v.Number() + 0, nil, fault.CheckFinite(v.Number()) // Adding 0 turns −0 into 0.
	case spec.FormulaValue:
		f, err := c.compile(v.Text(), sig, allowed)
		if err != nil {
			return 0, nil, err
		}
		if x, isConstant := f.Program.Constant(); isConstant && num.Finite(x) {
			return x + 0, nil, nil
		}
		return 0, f, nil
	}
	return 0, nil, fault.Invalid("it must be a number or a formula")
}

// readsOnlyOwnValues reports whether the formula reads no other entity and no stacks, and calls nothing that could tell how often it is evaluated.
func (f *Formula) readsOnlyOwnValues() bool {
	return f.Pure && !f.Program.CallsLookup() && !f.has(func(r *Reference) bool { return r.Alias != 0 || r.Kind == Stacks })
}

package act

import (
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// This file has what the game can ask in a frame, without changing anything.

// Ask evaluates a formula with the frame's arguments. A role that is not given is an alias.
func (f *Frame) Ask(formula *compile.Formula, sig *compile.Signature) (float64, error) {
	if err := f.match(sig, nil, nil); err != nil {
		return 0, err
	}
	return f.evalFinite(formula)
}

// Bind gives a frame the scope of a requirement. numbers fill its blanks.
func (f *Frame) Bind(r *compile.Requirement, numbers []float64) error {
	return f.bind(&r.Signature, numbers)
}

// require returns the refusal for the first clause that is not true, if any. For the game it leaves [Frame.Notes] on all of those.
func (f *Frame) require(r *compile.Requires) error {
	if f.byGame {
		return f.Explain(r)
	}
	return f.Test(r)
}

// Test returns the refusal for the first clause that is not true, or the error of one that cannot be evaluated.
func (f *Frame) Test(r *compile.Requires) error {
	for i, clause := range r.Clauses {
		switch holds, err := f.holds(clause); {
		case err != nil:
			return inFormula(clause, err)
		case !holds:
			return r.Refusals[i]
		}
	}
	return nil
}

// Explain is Test, but goes through all the clauses and leaves [Frame.Notes]. It needs all that they read, so it runs them on the VM.
func (f *Frame) Explain(r *compile.Requires) error {
	var refusal error
	f.notes = f.notes[:0]
	for i, clause := range r.Clauses {
		holds, err := f.noteIfFalse(i, clause)
		if err != nil {
			return inFormula(clause, panicked(err))
		}
		if !holds && refusal == nil {
			refusal = r.Refusals[i]
		}
	}
	return refusal
}

func (f *Frame) noteIfFalse(position int, clause *compile.Formula) (holds bool, err error) {
	start := len(f.notes)
	f.notes = append(f.notes, float64(position))
	for i := range clause.Refs {
		value := f.read(&clause.Refs[i])
		f.notes = append(f.notes, value)
	}
	result, err := f.x.calculator.Formula(clause.Core(), f.notes[start+1:])
	if calc.Truthy(result) {
		f.notes = f.notes[:start]
	}
	return calc.Truthy(result), err
}

// Notes returns, for each clause that was just found false, its position and then the value of each of its
// references. They are valid until the frame is next used.
func (f *Frame) Notes() []float64 { return f.notes }

// Prepare gives a frame the scope that an application or a use with its arguments would have. Roles may be missing.
func (f *Frame) Prepare(sig *compile.Signature, p *compile.Parameters, stream *compile.Stream) error {
	if err := f.match(sig, p.Defaults, nil); err != nil {
		return err
	}
	f.dice.stream = stream
	f.remaining = 0
	if err := f.takeDefaults(p); err != nil {
		return err
	}
	f.takeSnapshots(p)
	return nil
}

// PrepareOpen is Prepare for a template or an instant, which declare nothing. A text finds what it needs among the arguments.
func (f *Frame) PrepareOpen(none *compile.Signature) {
	f.sig = none
	f.roles = f.roles[:0]
	f.numbers = nil
}

// Hold gives a frame the scope of a running effect, and reports whether there is one.
func (f *Frame) Hold(ref Ref) bool {
	in := f.x.running(ref)
	if in == nil {
		return false
	}
	f.hold(in)
	f.dice.stream = in.rule.OnApply.Stream
	return true
}

// FillIn writes a text with its numbers, as they are in a frame that has the scope of its rule.
func (x *Executor) FillIn(text *compile.Text, rule *Frame) (string, error) {
	f := x.Open(rule.Self)
	defer x.Close()
	f.Query = rule.Query
	for _, name := range text.Roles {
		f.addArg(Arg{Name: name, IsRole: true, Entity: rule.eventRole(name)})
	}
	rule.showsNumbers = true
	for i, number := range text.Numbers.All {
		value, given, err := rule.numberForText(number.Name, text.Words[i])
		if err != nil {
			return "", err
		}
		if given {
			f.addArg(Arg{Name: number.Name, Number: value})
		}
	}
	if err := f.match(&text.Signature, nil, nil); err != nil {
		return "", err
	}
	var filled []byte
	for i := range text.Pieces {
		piece := &text.Pieces[i]
		filled = append(filled, piece.Plain...)
		if piece.Formula == nil {
			continue
		}
		value, err := f.evalFinite(piece.Formula)
		if err != nil {
			return "", err
		}
		if name, isEnum := x.rules.EnumName(value); isEnum {
			_, member, _ := strings.Cut(name, ".")
			filled = append(filled, member...)
		} else {
			filled = piece.Append(filled, value)
		}
	}
	return string(filled), nil
}

// numberForText returns a parameter of the frame's rule or, if word is not nil, the value of that key.
func (f *Frame) numberForText(name ID, word *compile.Amount) (value float64, given bool, err error) {
	switch param := f.eventParam(name); {
	case word != nil && f.in != nil && word == &f.in.rule.Every:
		return compile.FromTicks(f.in.every, f.in.rule.Clock), true, nil
	case word != nil && f.in != nil && word == &f.in.rule.MaxStacks && f.in.rule.Stacking == compile.Stack:
		return f.in.maxStacks, true, nil
	case word != nil:
		value, err = f.take(word)
		return max(value, 0), true, err
	case param != nil:
		return *param, true, nil
	case f.sig.Closed:
		return f.timeLeft(), true, nil // The compiler has let no other name pass.
	}
	return 0, false, nil
}

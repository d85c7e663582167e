package act

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// writes makes the code of a part of writes and variable lines. It returns its start, and that for when its first line is passed over.
func (k coder) writes(p *compile.Part, next fork) (start, afterFirstLine hop) {
	to := next // Only the last line decides an else.
	needsEnd := slices.ContainsFunc(p.Lines, leavesWork)
	if needsEnd {
		to = fork{ifTrue: endPart(p, next.ifTrue), ifFalse: endPart(p, next.ifFalse)}
	}
	for i := len(p.Lines) - 1; i >= 0; i-- {
		l := &p.Lines[i]
		w := &writing{line: l, amount: k.number(l.Value).asConstantOrCall(), next: to}
		if i == len(p.Lines)-1 && !p.WritesState {
			w.endsPart = needsEnd
			w.afterPart = next.ifTrue
		}
		afterFirstLine = start
		start = forOne(l, k.when(l, w.code(), to.ifFalse), generalWrite(l, to))
		to = fork{ifTrue: start, ifFalse: start}
	}
	if p.WritesState {
		return withStateCopy(start), withStateCopy(afterFirstLine)
	}
	return start, afterFirstLine
}

// leavesWork reports whether a line leaves anything for the end of its part: a roll to spend, or anything to store but an instant's variable.
func leavesWork(l compile.Line) bool {
	for formula := range l.Formulas {
		if len(formula.Rolls) > 0 {
			return true
		}
	}
	return !setsPlainVariable(&l)
}

// setsPlainVariable reports whether a line sets a variable that only its own frame has, as those of an instant are.
func setsPlainVariable(l *compile.Line) bool {
	return l.Verb == line.Set && l.From == compile.InNumbers && !l.SetsState
}

// code returns the hop of a line that writes a base or sets a variable, for when its when is true.
func (w *writing) code() hop {
	switch l := w.line; {
	case l.Verb == line.Set && (l.From == compile.InLocals || l.From == compile.InNumbers && !l.SetsStacks()):
		return w.assign()
	case l.Verb == line.Write && l.Who.Role < 0:
		return w.writeOwnBase()
	}
	return func(f *Frame) hop { return w.note(f, w.amount.of(f)) }
}

// A writing is what the hop of such a line needs.
type writing struct {
	line   *compile.Line
	amount constantOrCall
	next   fork
	// The last line of a part may end that itself, which spares a hop. It then goes on with afterPart.
	endsPart  bool
	afterPart hop
}

func (w *writing) goOn(f *Frame) hop {
	if w.endsPart {
		return f.finishWrites(w.afterPart)
	}
	return w.next.ifTrue
}

// note is the general way to deal with the amount. The two commonest kinds of line only need it for one that is unusable.
func (w *writing) note(f *Frame, amount float64) hop {
	happened, err := f.noteWrite(w.line, amount)
	if err != nil {
		return f.stop(f.failLine(w.line, err))
	}
	return w.next.take(happened)
}

//go:noinline
func (w *writing) assign() hop {
	return func(f *Frame) hop {
		amount := w.amount.of(f)
		variable := f.variable(w.line)
		result := amount
		if w.line.Op != spec.Override {
			result = Operate(w.line.Op, *variable, amount)
		}
		if !num.Finite(result) || !num.Finite(amount) {
			return w.note(f, amount)
		}
		*variable = result + 0
		return w.goOn(f)
	}
}

//go:noinline
func (w *writing) writeOwnBase() hop {
	return func(f *Frame) hop {
		amount := w.amount.of(f)
		if !isUsual(w.line, amount) {
			return w.note(f, amount)
		}
		f.addWrite(f.Self, w.line.Name, w.line.Op, amount+0) // A list only runs while its entity is alive.
		return w.goOn(f)
	}
}

// generalWrite works out a line that writes for each source of an alias.
func generalWrite(l *compile.Line, next fork) hop {
	return func(f *Frame) hop {
		f.happened = false
		if err := f.writeToEach(l); err != nil {
			return f.stop(f.failLine(l, err))
		}
		return next.take(f.happened)
	}
}

// withStateCopy starts a part that sets variables of its effect or ability.
//
//go:noinline
func withStateCopy(next hop) hop {
	return func(f *Frame) hop {
		f.copyState()
		return next
	}
}

// endPart makes the writes of a part, all or none.
//
//go:noinline
func endPart(p *compile.Part, next hop) hop {
	return func(f *Frame) hop {
		if !p.WritesState {
			return f.finishWrites(next) // Such writes set nothing off.
		}
		f.finishWrites(nil)
		if f.failure != nil {
			return nil
		}
		f.storeState()
		return f.goOn(next)
	}
}

package act

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// This file turns a list of lines into hops, each of which returns the next. Take
//
//	use self blast when Mana > 50
//	else use self rest
//	do self log
//
// The comparison leads to the use of blast, or else to that of rest. A blast that happens leads
// straight to the do, and one that is refused to rest. So an else costs nothing when it runs.
//
// Hops are only for lines that are done once, to one entity, as most are. For any other line there is one that takes the general way, in lines.go.

// Small functions that return a hot hop are marked noinline. Go would otherwise copy the hop into their callers, and inline nothing in the copy.

// A hop does one thing in a frame, and returns the hop to go on with, or nil. One that fails leaves the cause in the frame.
type hop func(f *Frame) hop

// follow goes from hop to hop until there is none.
func (f *Frame) follow(next hop) {
	for next != nil {
		next = next(f)
	}
}

// stop is for a hop that has failed.
func (f *Frame) stop(err error) hop {
	f.failure = err
	return nil
}

// goOn returns the hop after one that may have set anything off.
func (f *Frame) goOn(next hop) hop {
	if (f.x.isDisturbed || f.amends) && !f.resume() {
		return nil
	}
	return next
}

// A coder makes the hops and the functions for the present rules. It settles all that only a load can change.
type coder struct{ rules *compile.Catalog }

// list returns the first hop of a list. It starts at the bottom, since each hop has to know those that follow it.
// Sandboxes may do this side by side.
func (k coder) list(r *compile.Routine) hop {
	var next fork
	for _, p := range slices.Backward(r.Parts) {
		next = k.part(p, next)
	}
	first := next.ifFalse
	if r.Lines >= stepsPerRun {
		first = func(f *Frame) hop {
			f.x.paySteps(r.Lines)
			return next.ifFalse
		}
	}
	r.Code.Keep(k.rules, first)
	return first
}

// part makes the code of one part. The question that both next and the result answer is whether the line above has happened.
func (k coder) part(p *compile.Part, next fork) fork {
	var start, afterFirstLine hop
	switch {
	case p.Repeats:
		start = generalPart(p, next)
	case p.Acts:
		start = k.action(p, next)
	default:
		start, afterFirstLine = k.writes(p, next)
	}
	switch {
	case !p.Lines[0].Else:
		return fork{ifTrue: start, ifFalse: start}
	case len(p.Lines) == 1:
		return fork{ifTrue: next.ifTrue, ifFalse: start}
	}
	return fork{ifTrue: afterFirstLine, ifFalse: start}
}

// generalPart runs a part of one line the general way.
func generalPart(p *compile.Part, next fork) hop {
	return func(f *Frame) hop {
		f.happened = false
		if err := f.runPart(p); err != nil {
			return f.stop(err)
		}
		return f.goOn(next.take(f.happened))
	}
}

// when puts the when of a line before what it does.
func (k coder) when(l *compile.Line, done, skipped hop) hop {
	switch {
	case l.When == nil:
		return done
	case !mayFail(l.When):
		return k.test(l.When, fork{ifTrue: done, ifFalse: skipped})
	}
	return k.test(l.When, fork{ifTrue: done, ifFalse: func(f *Frame) hop {
		if f.failure != nil {
			return f.stop(f.failLine(l, f.takeFailure()))
		}
		if !l.Writes() { // Writes spend their rolls at the end of their part.
			f.spend()
		}
		return skipped
	}})
}

// forOne leads to the hops of a line if that turns out to have nothing to choose, and otherwise to the general way.
//
//go:noinline
func forOne(l *compile.Line, direct, general hop) hop {
	decide := func(f *Frame) hop {
		if subject := f.subjectOf(l); subject < 0 || f.onlyOne(subject, f.sig.Roles[subject]) != 0 {
			return direct
		}
		return general
	}
	// Most lines have just one role that could be their subject.
	var subject compile.Party
	switch {
	case l.By != nil || l.Limit != nil:
		return general
	case l.Who.Role < 0 && !l.MayChoose:
		return direct
	case !l.MayChoose:
		subject = l.Who
	case l.Who.Role < 0 && len(l.Roles) == 1:
		subject = l.Roles[0].Who
	default:
		return decide
	}
	return func(f *Frame) hop {
		if f.roles[subject.Role] != 0 || f.markedSource(subject.Name) != 0 {
			return direct
		}
		return decide
	}
}

// action makes the code of a part whose line acts.
func (k coder) action(p *compile.Part, next fork) hop {
	l := &p.Lines[0]
	done := actByName(l, next)
	if l.SetsOff() {
		done = k.call(l, next, done)
	}
	return forOne(l, k.when(l, done, next.ifFalse), generalPart(p, next))
}

// actByName does a line that acts, with its arguments by name.
//
//go:noinline
func actByName(l *compile.Line, next fork) hop {
	return func(f *Frame) hop {
		d := deed{on: f.whom(l.Who)}
		f.deedArgs = f.deedArgs[:0]
		if err := f.workOutDeed(l, &d); err != nil {
			return f.stop(f.failLine(l, err))
		}
		f.spend()
		happened := f.x.Alive(d.on) && f.carryOut(l, &d)
		return f.goOn(next.take(happened))
	}
}

package act

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A deed is a line that acts, as it was worked out for one entity.
type deed struct {
	on Entity
	// chosen is the source that the line was worked out for, if any.
	chosen Entity
	amount float64
	// first and end are where its arguments are in the frame's deedArgs.
	first, end int
}

// A source is one that a line may be worked out for, with the value of its by.
type source struct {
	entity Entity
	rank   float64
}

// workOut evaluates a line into writes or deeds, or sets its variable. It changes nothing outside the frame.
func (f *Frame) workOut(l *compile.Line) (err error) {
	if l.MayChoose || l.Who.Role >= 0 && f.roles[l.Who.Role] == 0 {
		err = f.workOutForEach(l, f.subjectOf(l))
	} else {
		if f.x.Lines {
			f.x.Recorder.Looked(f, l)
		}
		var holds bool
		holds, err = f.holds(l.When)
		if holds {
			err = f.note(l, 0)
		}
	}
	if err != nil {
		return f.failLine(l, err)
	}
	return nil
}

// subjectOf returns the role whose alias a line goes through, one source at a time, or -1.
func (f *Frame) subjectOf(l *compile.Line) int {
	if l.Who.Role >= 0 && f.roles[l.Who.Role] == 0 {
		return l.Who.Role
	}
	for _, arg := range l.Roles {
		if arg.Who.Role < 0 || f.roles[arg.Who.Role] != 0 {
			continue
		}
		if arg.Chosen {
			return arg.Who.Role
		}
		break
	}
	return -1
}

// workOutForEach is workOut for a line that may choose: when picks the sources, by sorts them, and limit keeps the first.
func (f *Frame) workOutForEach(l *compile.Line, subject int) error {
	err := f.pickSources(l, subject)
	f.choose(subject, 0)
	if err != nil {
		return err
	}
	if l.By != nil {
		slices.SortStableFunc(f.sources, func(a, b source) int { return cmp.Compare(a.rank, b.rank) })
	}
	limit := float64(len(f.sources))
	if l.Limit != nil {
		limit, err = f.evalFinite(l.Limit)
		limit = num.Floor(limit)
	} else if subject != l.Who.Role {
		limit = 1
	}
	for i := 0; err == nil && i < len(f.sources) && float64(i) < limit; i++ {
		f.choose(subject, f.sources[i].entity)
		err = f.note(l, f.sources[i].entity)
	}
	f.choose(subject, 0)
	return err
}

// pickSources lists the live sources of the subject for which the line's when is true. A line with no subject has the one source 0.
func (f *Frame) pickSources(l *compile.Line, subject int) error {
	f.sources = f.sources[:0]
	if subject < 0 {
		return f.pickSource(l, 0)
	}
	sources, _ := f.x.values.Sources(f.Self.Slot(), f.sig.Roles[subject])
	f.x.paySteps(len(sources))
	for _, entity := range sources {
		if !f.x.Reach(entity) {
			continue
		}
		f.choose(subject, entity)
		if err := f.pickSource(l, entity); err != nil {
			return err
		}
	}
	return nil
}

func (f *Frame) pickSource(l *compile.Line, entity Entity) error {
	if f.x.Lines {
		f.x.Recorder.Looked(f, l)
	}
	holds, err := f.holds(l.When)
	if !holds {
		return err
	}
	rank := 0.0
	if l.By != nil {
		rank, err = f.evalFinite(l.By)
	}
	f.sources = append(f.sources, source{entity, rank})
	return err
}

// choose has the subject of a line stand for one of its sources or, with 0, for all of them again.
func (f *Frame) choose(subject int, entity Entity) {
	if subject < 0 {
		return
	}
	f.roles[subject] = entity
	f.chosen = subject
	if entity == 0 {
		f.chosen = -1
	}
}

// note evaluates the amount and the arguments of a line whose when is true, and notes what it is to do.
func (f *Frame) note(l *compile.Line, chosen Entity) (err error) {
	amount := 0.0
	if l.Value != nil {
		amount, err = f.eval(l.Value)
		if !num.Finite(amount) || amount == 0 && l.Op == spec.Divide {
			err = unusable(l, amount, err)
		}
		if err != nil {
			return err
		}
	}
	switch l.Verb {
	case line.Set:
		f.happened = true
		err = f.set(l, amount)
	case line.Write:
		f.noteWrite(l, amount+0)
	default:
		err = f.noteDeed(l, chosen, amount)
	}
	f.position++
	return err
}

// unusable returns the error for an amount that is not finite, or divides by 0. A write may overflow: its bound decides.
func unusable(l *compile.Line, amount float64, err error) error {
	switch {
	case amount == 0:
		return fault.New(fault.ErrNotFinite, "/= "+l.Value.Text()+" divides by 0")
	case math.IsInf(amount, 1) && l.Verb == line.Write:
		return nil
	}
	return failed(l.Value, amount, err)
}

func (f *Frame) noteWrite(l *compile.Line, amount float64) {
	on := f.whom(l.Who)
	if !f.x.Alive(on) {
		return
	}
	f.happened = true
	w := arena.Extend(&f.writes) // It is filled in place, which spares a copy.
	w.Entity = on
	w.Attr = l.Name
	w.Op = l.Op
	w.Amount = amount
}

func (f *Frame) noteDeed(l *compile.Line, chosen Entity, amount float64) error {
	first := len(f.deedArgs)
	for i := range l.Roles {
		role := &l.Roles[i]
		f.deedArgs = append(f.deedArgs, Arg{Name: role.Name, IsRole: true, Entity: f.whom(role.Who)})
	}
	for i := range l.Params {
		x, err := f.evalFinite(l.Params[i].Value)
		if err != nil {
			return err
		}
		f.deedArgs = append(f.deedArgs, Arg{Name: l.Params[i].Name, Number: x})
	}
	f.x.paySteps(len(f.deedArgs) - first)
	f.deeds = append(f.deeds, deed{on: f.whom(l.Who), chosen: chosen, amount: amount, first: first, end: len(f.deedArgs)})
	return nil
}

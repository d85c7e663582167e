package act

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// This file is the general way to work out a line: for each source of an alias, one at a time. Take
//
//	do Foes zap when Health@Foes > 0 by Health@Foes limit 2
//
// Foes is the line's subject. For each live foe in turn, the name stands for that one alone while the when
// and the by are evaluated. Those that pass are sorted, and the line is worked out for the first two.
// Only then does anything happen, so no zap changes whom the next one hits.

// actOnEach works out a line that acts, and carries out its deeds.
func (f *Frame) actOnEach(l *compile.Line) error {
	x := f.x
	f.deeds = f.deeds[:0]
	f.deedArgs = f.deedArgs[:0]
	if err := f.workOutForEach(l); err != nil {
		return f.failLine(l, err)
	}
	f.spend()
	happened := false
	for i := range f.deeds {
		d := &f.deeds[i]
		if f.mayGoOn() && x.Alive(d.on) && (d.chosen == 0 || x.Alive(d.chosen)) {
			happened = f.carryOut(l, d) || happened
		}
	}
	f.happened = happened
	if x.Lines {
		x.Log.Happened(f, happened)
	}
	return nil
}

// writeToEach works out a line that writes a base or sets a variable.
func (f *Frame) writeToEach(l *compile.Line) error {
	err := f.workOutForEach(l)
	if l.Times == nil {
		f.position = 0
	}
	if err == nil && f.x.Lines {
		f.x.Log.Happened(f, f.happened)
	}
	return err
}

// workOutFor works a line out for the source that its subject stands for, if it has one.
func (f *Frame) workOutFor(l *compile.Line, chosen Entity) error {
	if l.Writes() {
		happened, err := f.noteWrite(l, f.x.codeOf(l.Value).number(f))
		f.happened = f.happened || happened
		return err
	}
	f.deeds = append(f.deeds, deed{on: f.whom(l.Who), chosen: chosen})
	return f.workOutDeed(l, &f.deeds[len(f.deeds)-1])
}

// A source is one that a line may be worked out for, with the value of its by.
type source struct {
	entity Entity
	rank   float64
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

// workOutForEach has when pick the sources, by sort them, and limit keep the first. It changes nothing outside the frame.
func (f *Frame) workOutForEach(l *compile.Line) error {
	subject := f.subjectOf(l)
	f.aggregates = f.aggregates[:0]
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
		err = f.workOutFor(l, f.sources[i].entity)
		f.position++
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
		f.x.Log.Looked(f, l)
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

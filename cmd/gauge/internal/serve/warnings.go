package serve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/lint"
	"github.com/archegauge/arche-gauge/tags"
)

const (
	// maxSuspects is how many values are watched for faults.
	maxSuspects = 1000
	// eventLife is how long, in the game's time, something that went wrong once stays on show.
	eventLife = 15 * time.Second
)

// faults are what goes wrong while a world runs. The engine reports a fault once
// and never that it is over, so each value that had one is looked at again.
type faults struct {
	suspects []gauge.Report
	events   []event
	// stuck is why the last Update let no time pass.
	stuck error
}

// An event is a report about a moment, such as a run that failed.
type event struct {
	gauge.Report
	time time.Duration
}

// suspect takes a report if it is about the fault of a value.
func (f *faults) suspect(r gauge.Report) bool {
	ofValue := errors.Is(r.Err, gauge.ErrNotFinite) || errors.Is(r.Err, gauge.ErrBounds) || errors.Is(r.Err, gauge.ErrCycle)
	if !ofValue || r.Attribute == "" || !r.Entity.Alive() {
		return false
	}
	// A hot reload reports again what it finds again.
	known := slices.ContainsFunc(f.suspects, func(s gauge.Report) bool { return s.Entity == r.Entity && s.String() == r.String() })
	if !known && len(f.suspects) < maxSuspects {
		f.suspects = append(f.suspects, r)
	}
	return true
}

// report files a report under the value that it is about, the script's line that raised it, or its moment.
func (w *world) report(r gauge.Report) {
	f := &w.faults
	if f.suspect(r) {
		return
	}
	if placed := (document.Problem{}); errors.As(r.Err, &placed) { // a warning of the rule files
		w.remark(placed)
	} else if line, running := w.playback.Running(); running {
		w.remark(line.Problem(errors.New(r.String())))
	} else {
		f.events = append(f.events[max(len(f.events)+1-maxProblems, 0):], event{r, w.engine().Now()})
	}
}

func (w *world) remark(p document.Problem) { w.remarks = append(w.remarks, p) }

// lint adds the warnings of gauge check. Those about the faults of values are left to warnings, which knows when they end.
func (w *world) lint() {
	var static []document.Problem
	for _, p := range lint.CheckWith(w.set, lint.Options{Chosen: w.runner.Chosen}).Warnings {
		if !slices.ContainsFunc(w.faults.suspects, func(r gauge.Report) bool { return !errors.Is(r.Err, gauge.ErrCycle) && r.String() == p.Err.Error() }) {
			static = append(static, p)
		}
	}
	w.remarks = append(static, w.remarks...)
}

// warnings returns those that hold now.
func (w *world) warnings() []document.Problem {
	list, f := warningList{seen: map[warningKey]bool{}}, &w.faults
	if f.stuck != nil {
		list.add(w.set.Place("").Problem(f.stuck), f.stuck.Error())
	}
	for _, p := range w.remarks {
		list.add(p, p.Err.Error())
	}
	f.suspects = slices.DeleteFunc(f.suspects, func(r gauge.Report) bool { return !r.Entity.Alive() })
	for _, r := range f.suspects {
		for _, err := range diagnose(r) {
			list.add(w.place(r).Problem(fmt.Errorf("%s: %s: %w", r.Subject, r.Attribute, err)), err.Error())
		}
	}
	f.events = slices.DeleteFunc(f.events, func(e event) bool { return w.engine().Now()-e.time > eventLife })
	for _, e := range f.events {
		list.add(w.place(e.Report).Problem(fmt.Errorf("at %.2f s: %s", e.time.Seconds(), e.Report)), e.Err.Error())
	}
	return list.problems
}

// place returns the attribute that a report is about, or else its template.
func (w *world) place(r gauge.Report) document.Text {
	return w.set.PlaceAttribute(cmp.Or(r.Entity.Template().Name(), r.Subject), r.Attribute)
}

// diagnose returns what is wrong with a reported value now.
func diagnose(r gauge.Report) (wrong []error) {
	id, _ := r.Entity.Engine().FindID(r.Attribute)
	if errors.Is(r.Err, gauge.ErrCycle) {
		if x := r.Entity.Explain(id, tags.All, -1); onCycle(&x) {
			return []error{r.Err}
		}
		return nil
	}
	for _, query := range [...]tags.Mask{0, tags.All} {
		x := r.Entity.Explain(id, query, 0)
		for _, s := range slices.Concat(x.Steps, x.LeftOut) {
			if s.Reason == gauge.ReasonNotFinite || s.Reason == gauge.ReasonCrossed {
				wrong = append(wrong, fmt.Errorf("%s is left out: %s", s.Text, s.Reason))
			} else if strings.HasPrefix(s.Text, "the result is not finite") {
				wrong = append(wrong, errors.New(s.Text))
			}
		}
	}
	return wrong
}

func onCycle(x *gauge.Explanation) bool {
	return x != nil && slices.ContainsFunc(slices.Concat(x.Steps, x.LeftOut), func(s gauge.Step) bool {
		return s.Held || slices.ContainsFunc(s.Inputs, func(in gauge.Input) bool { return onCycle(in.Explanation) })
	})
}

// A warningList holds each cause once for each place, however many entities have it.
type warningList struct {
	problems []document.Problem
	seen     map[warningKey]bool
}

type warningKey struct {
	document.Position
	cause string
}

func (l *warningList) add(p document.Problem, cause string) {
	key := warningKey{p.Position, cause}
	if errors.Is(p.Err, gauge.ErrCycle) { // a cycle has no one place
		key = warningKey{cause: cmp.Or(errors.Unwrap(p.Err), p.Err).Error()}
	}
	if !l.seen[key] && len(l.problems) < maxProblems {
		l.seen[key], l.problems = true, append(l.problems, p)
	}
}

// Package lint finds what is legal in a rule set but probably not meant: names
// that nothing defines, triggers that wait for what no run gives, cycles, and
// keys that change nothing. The slips that a game should hear of too, at every
// load, are found by package rulefile, and only passed on here.
package lint

import (
	"errors"
	"io"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A Result holds what a check found, each list in file order.
type Result struct {
	// Unusable keeps the rule set from loading. If there is any, nothing else is looked for.
	Unusable []document.Problem
	// Refused holds the first command of the script that is refused, if any.
	Refused  []document.Problem
	Warnings []document.Problem
}

type linter struct {
	Result
	set    *rulefile.Set
	cycles map[string]bool // those already warned of
}

// Check checks a rule set and its script. It runs the script, since links make
// cycles that the rules alone do not show, but passes over what it expects.
func Check(set *rulefile.Set) Result {
	l := linter{set: set, cycles: map[string]bool{}}
	runner := script.New(gauge.New(), io.Discard, l.warnOnce)
	if l.Unusable = runner.Load(set); len(l.Unusable) > 0 {
		return Result{Unusable: l.Unusable}
	}
	s := newSurvey(set, runner.Engine())
	l.Warnings = append(l.Warnings, s.warnings()...)
	l.findCycles(s)
	l.rehearse(runner)
	l.Warnings = set.Sort(l.Warnings)
	return l.Result
}

// warnOnce keeps a warning, unless it is of a cycle that has had one.
func (l *linter) warnOnce(p document.Problem) {
	if errors.Is(p.Err, gauge.ErrCycle) {
		path := errors.Unwrap(p.Err).Error()
		if l.cycles[path] {
			return
		}
		l.cycles[path] = true
	}
	l.Warnings = append(l.Warnings, p)
}

// rehearse runs the script up to its first refusal, from which more would only follow.
func (l *linter) rehearse(runner *script.Runner) {
	for line := range slices.Chunk(l.set.Script, 1) {
		if c, _ := script.Parse(line[0]); c.MustFail && c.Verb.Name == "expect" {
			continue
		}
		var problem document.Problem
		if err := runner.Run(line); errors.As(err, &problem) && !errors.Is(err, script.ErrExpect) {
			l.Refused = []document.Problem{problem}
			return
		}
	}
}

// Package lint finds what is legal in a rule set but probably not meant: names
// that lead nowhere, triggers that wait for what no run gives, cycles, and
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
	"github.com/archegauge/arche-gauge/internal/authoring/standin"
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
	set       *rulefile.Set
	newEngine func() *gauge.Engine
	cycles    map[string]bool // those already warned of
}

// Check checks a rule set and its script. It runs the script, since links make
// cycles that the rules alone do not show, but passes over what it expects.
func Check(set *rulefile.Set) Result { return CheckWith(set, Options{}) }

// Options vary a check. The zero value is that of [Check].
type Options struct {
	// NewEngine makes the engines, of which a check needs several. They may come with a game's own Go code.
	NewEngine func() *gauge.Engine
	// Chosen is as in [script.Runner].
	Chosen []string
}

// CheckWith is [Check] with options.
func CheckWith(set *rulefile.Set, options Options) Result {
	l := linter{set: set, newEngine: options.NewEngine, cycles: map[string]bool{}}
	if l.newEngine == nil {
		l.newEngine = gauge.New
	}
	runner := script.New(l.newEngine(), io.Discard, l.warnOnce)
	runner.Chosen = options.Chosen
	l.Unusable = runner.Load(set)
	if len(l.Unusable) > 0 {
		return Result{Unusable: l.Unusable}
	}
	s := newSurvey(standin.WithLines(set), runner.Engine(), l.newEngine())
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
	for line := range slices.Chunk(runner.Expand(l.set.Script), 1) {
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

package rules

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/lint"
)

// Lint is the command "gauge check" for a game's tests. It returns that command's
// warnings, about what loads but is hardly meant. The error is a [Problems] with
// what keeps the rules from loading, or else the first command of their script that is refused.
//
// Lint makes engines of its own, and calls setup on each, unless that is nil. There
// the game can register its Go functions, which are then used in place of their
// stand-ins, and call ID with the names that only it sets.
func Lint(setup func(*gauge.Engine) error, sources ...Source) (warnings Problems, err error) {
	var setupErr error
	newEngine := func() *gauge.Engine {
		e := gauge.New()
		if setup != nil && setupErr == nil {
			setupErr = setup(e)
		}
		return e
	}
	result := lint.CheckWith(read(sources), lint.Options{NewEngine: newEngine})
	if setupErr != nil {
		return nil, setupErr
	}
	for _, p := range result.Warnings {
		warnings = append(warnings, Problem{p.File, p.Line, p.Column, p.Err})
	}
	return warnings, asError(append(result.Unusable, result.Refused...))
}

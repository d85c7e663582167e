package rulefile

import (
	"errors"
	"fmt"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// A diagnosis looks behind errors for what their author has to change.
type diagnosis struct {
	set *Set
	// causes holds the problems that stand for all the errors of a row or a column of a table.
	causes map[finding]bool
	// awkward is made at the first error in a formula.
	awkward *awkwardNames
}

// problem returns an error with its place and its cure. It returns false if an earlier problem stands for this one too.
func (d *diagnosis) problem(at document.Text, err error) (document.Problem, bool) {
	inFormula := errors.As(err, new(*expr.Error))
	if inFormula && d.awkward == nil {
		d.awkward = findAwkwardNames(&d.set.Rules)
	}
	if inFormula {
		if p, ok := missingBackticks(at, err, d.awkward.constants); ok {
			return p, true
		}
	}
	// A word in a cell may well be the name of an effect, and backticks would not make it a number.
	if cause, p, ok := d.set.commonCause(at, err); ok {
		isNew := !d.causes[cause]
		put(&d.causes, cause, true)
		return p, isNew
	}
	if inFormula {
		if p, ok := missingBackticks(at, err, d.awkward.others); ok {
			return p, true
		}
	}
	if truth, ok := truthFor(at.Value); ok && inFormula {
		err = fmt.Errorf("%w; write %s", err, truth)
	}
	return Fault(at, err), true
}

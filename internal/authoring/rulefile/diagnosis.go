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
	// causes counts the errors that have been put down to each fault of a row or a column of a table.
	causes map[finding]int
	// awkward is made at the first error in a formula.
	awkward *awkwardNames
}

// problem returns an error with its place and its cure. It returns false if an earlier problem stands for this one too.
func (d *diagnosis) problem(at document.Text, err error) (document.Problem, bool) {
	var fault *expr.Error
	inFormula := errors.As(err, &fault)
	if inFormula && d.awkward == nil {
		d.awkward = findAwkwardNames(&d.set.Rules)
	}
	if inFormula {
		if p, ok := missingBackticks(at, fault, d.awkward.constants); ok {
			return d.sparingly(at, p, p.Err.Error())
		}
	}
	// A word in a cell may well be the name of an effect, and backticks would not make it a number.
	if cause, p, ok := d.set.commonCause(at, err); ok {
		return p, d.count(cause) == 1
	}
	if !inFormula {
		return d.sparingly(at, Fault(at, err), err.Error())
	}
	if p, ok := missingBackticks(at, fault, d.awkward.others); ok {
		return d.sparingly(at, p, p.Err.Error())
	}
	return d.sparingly(at, Fault(at, err), fault.Message)
}

// count notes one more error with a cause, and returns how many there are now.
func (d *diagnosis) count(cause finding) int {
	put(&d.causes, cause, d.causes[cause]+1)
	return d.causes[cause]
}

// maxPerColumn is enough problems to show what is wrong with a column of a table.
const maxPerColumn = 5

// sparingly returns false for a problem in a table's column that already has that message, or enough others.
func (d *diagnosis) sparingly(at document.Text, p document.Problem, message string) (document.Problem, bool) {
	file, cell := at.Cell()
	t := d.set.tablesRead[file]
	if t == nil {
		return p, true
	}
	if d.count(finding{t, cell.Column(), "says " + message}) > 1 {
		return p, false
	}
	count := d.count(finding{t, cell.Column(), "any"})
	if count == maxPerColumn {
		p.Err = fmt.Errorf("%w; any further problems in this column are not shown until these are mended", p.Err)
	}
	return p, count <= maxPerColumn
}

package spec

import "strings"

// A Problem is one thing wrong with a rule set.
type Problem struct {
	// Path locates it, with a rule file's keys and with indexes into the
	// slices of [Rules]: {"templates", "1", "attributes", "3", "max"}.
	Path []string
	// Err wraps an *expr.Error if the fault is inside a formula or line.
	Err error
}

// Error returns the cause, with the names of what it is in.
func (p Problem) Error() string { return p.Err.Error() }

// Unwrap returns Err.
func (p Problem) Unwrap() error { return p.Err }

// Problems is the error for a rule set that cannot be used. It lists all that is
// wrong, or at least the first 200 things.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.Err.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the error of each problem.
func (p Problems) Unwrap() []error {
	errs := make([]error, len(p))
	for i, problem := range p {
		errs[i] = problem.Err
	}
	return errs
}

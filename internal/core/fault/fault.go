// Package fault has the kinds of error that the compiler, the executor and the values share.
// Package gauge exports them, and documents what each means to a game.
package fault

import (
	"errors"
	"fmt"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// The kinds of error.
var (
	ErrInvalid   = errors.New("invalid")
	ErrNotFinite = errors.New("not a finite number")
	ErrStrict    = errors.New("not an attribute of the strict template")
	ErrRefused   = errors.New("refused")
	ErrCancelled = errors.New("cancelled by a trigger")
	ErrLimit     = errors.New("past a limit")
	ErrPanic     = errors.New("panic")
	ErrBounds    = errors.New("bounds")
)

// A worded error has a text of its own, and still matches its kind.
type worded struct {
	kind error
	text string
}

func (e *worded) Error() string { return e.text }
func (e *worded) Unwrap() error { return e.kind }

// New returns an error that says only text, and matches kind.
func New(kind error, text string) error { return &worded{kind, text} }

// Invalid returns an error that matches [ErrInvalid].
func Invalid(text string) error { return New(ErrInvalid, text) }

// Invalidf is [Invalid] with a format.
func Invalidf(format string, args ...any) error { return Invalid(fmt.Sprintf(format, args...)) }

// Limitf returns an error that matches [ErrLimit].
func Limitf(format string, args ...any) error { return New(ErrLimit, fmt.Sprintf(format, args...)) }

// Unknown returns the error for a name that is not among the known ones, with the nearest of those.
func Unknown(what, name string, known []string) error {
	return Invalidf("unknown %s %q%s", what, name, suggest.Hint(name, known))
}

// A prefixed error only joins its texts when it is read, which many errors never are.
type prefixed struct {
	prefix string
	err    error
}

func (e *prefixed) Error() string { return e.prefix + e.err.Error() }
func (e *prefixed) Unwrap() error { return e.err }

// Prefix returns err with a text in front.
func Prefix(prefix string, err error) error { return &prefixed{prefix, err} }

// CheckFinite returns an error that matches [ErrNotFinite] unless x is finite.
func CheckFinite(x float64) error {
	if num.Finite(x) {
		return nil
	}
	return fmt.Errorf("%v is %w", x, ErrNotFinite)
}

// TooManyPeriods is the error for a step of time that would take too long. It matches [ErrLimit].
type TooManyPeriods struct {
	// The step has at least Periods, and may have Most.
	Periods, Most int64
	// Busiest says where most of them would be, such as "burn on orc".
	Busiest string
}

func (e *TooManyPeriods) Error() string {
	return fmt.Sprintf("more than %d periods would fall due at once, the most of them from %s; advance in smaller steps", e.Most, e.Busiest)
}

func (e *TooManyPeriods) Unwrap() error { return ErrLimit }

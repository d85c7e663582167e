// Package span reads ranges such as 0.5..3, and steps through them. It works in
// exact decimals, so that 0..1 by 0.1 passes 0.3 and reaches 1.
package span

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// MaxSteps limits the steps through one span.
const MaxSteps = 100_000

// ErrNoSpan marks a text that does not have the form FROM..TO.
var ErrNoSpan = errors.New("write a range as FROM..TO, as in 1..20")

// A Span is the numbers between two others. It may run downwards.
type Span struct{ from, length *big.Rat }

// Parse reads FROM..TO.
func Parse(text string) (Span, error) {
	fromText, toText, found := strings.Cut(text, "..")
	if !found || strings.HasPrefix(toText, ".") {
		return Span{}, ErrNoSpan
	}
	from, err := decimal(fromText)
	if err != nil {
		return Span{}, err
	}
	to, err := decimal(toText)
	if err != nil {
		return Span{}, err
	}
	return Span{from, to.Sub(to, from)}, nil
}

func decimal(text string) (*big.Rat, error) {
	x, err := notation.Number(text)
	if err != nil {
		return nil, err
	}
	exact, _ := new(big.Rat).SetString(num.Format(x))
	return exact, nil
}

// IsPoint reports whether the span ends where it starts.
func (s Span) IsPoint() bool { return s.length.Sign() == 0 }

// Divide returns the fraction of the span that each step reaches, from 0 on.
func (s Span) Divide(step string) ([]*big.Rat, error) {
	by, err := decimal(step)
	if err != nil {
		return nil, err
	}
	if by.Sign() <= 0 {
		return nil, errors.New("the step must be above 0; to count down, put the larger number first in the range")
	}
	fractions := []*big.Rat{new(big.Rat)}
	if s.IsPoint() {
		return fractions, nil
	}
	by.Abs(by.Quo(by, s.length))
	if by.Cmp(big.NewRat(1, MaxSteps)) < 0 {
		return nil, fmt.Errorf("that is more than the limit of %d steps; give a larger step", MaxSteps)
	}
	whole := big.NewRat(1, 1)
	for at := by; at.Cmp(whole) <= 0; at = new(big.Rat).Add(at, by) {
		fractions = append(fractions, at)
	}
	return fractions, nil
}

// At returns the number at each fraction of the span.
func (s Span) At(fractions []*big.Rat) []float64 {
	numbers := make([]float64, len(fractions))
	var at big.Rat
	for i, fraction := range fractions {
		at.Mul(s.length, fraction)
		numbers[i], _ = at.Add(s.from, &at).Float64()
	}
	return numbers
}

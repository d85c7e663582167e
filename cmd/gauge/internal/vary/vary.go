// Package vary is the --vary flag of sweep and sim: bases that move together over ranges.
package vary

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// maxSteps limits the rows of a range.
const maxSteps = 100_000

// A Range is what one flag varies, as it was written, and its base in each row.
type Range struct {
	Name  string
	Bases []float64
}

// Parse reads flags of the form NAME=FROM..TO. The first moves by step, and each
// other covers as much of its own range as the first has. It works in exact
// decimals, so that 0..1 by 0.1 passes 0.3 and reaches 1.
func Parse(flags []string, step string) ([]Range, error) {
	if len(flags) == 0 {
		return nil, errUsage
	}
	var ranges []Range
	var fractions []*big.Rat
	for _, flag := range flags {
		name, from, span, err := parseFlag(flag)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(ranges, func(r Range) bool { return notation.Unquote(r.Name) == notation.Unquote(name) }) {
			return nil, fmt.Errorf("--vary names %s twice", name)
		}
		if ranges == nil {
			if fractions, err = divide(span, step); err != nil {
				return nil, err
			}
		} else if len(fractions) == 1 && span.Sign() != 0 {
			return nil, fmt.Errorf("the first --vary makes only one row, so %s cannot move with it", name)
		}
		r := Range{Name: name, Bases: make([]float64, len(fractions))}
		var at big.Rat
		for i, fraction := range fractions {
			r.Bases[i], _ = at.Add(from, at.Mul(span, fraction)).Float64()
		}
		ranges = append(ranges, r)
	}
	return ranges, nil
}

var errUsage = errors.New("say what to vary, as in --vary Level=1..20")

func parseFlag(flag string) (name string, from, span *big.Rat, err error) {
	equals := notation.Index(flag, '=')
	fromText, toText, found := strings.Cut(flag[equals+1:], "..")
	if name = strings.TrimSpace(flag[:max(equals, 0)]); !found || notation.Unquote(name) == "" || strings.HasPrefix(toText, ".") {
		return "", nil, nil, errUsage
	}
	if from, err = decimal(fromText); err != nil {
		return "", nil, nil, err
	}
	to, err := decimal(toText)
	if err != nil {
		return "", nil, nil, err
	}
	return name, from, to.Sub(to, from), nil
}

func decimal(text string) (*big.Rat, error) {
	x, err := notation.Number(text)
	if err != nil {
		return nil, fmt.Errorf("in --vary or --step, %w", err)
	}
	exact, _ := new(big.Rat).SetString(num.Format(x))
	return exact, nil
}

// divide returns the fraction of a span that each step reaches, from 0 on.
func divide(span *big.Rat, step string) ([]*big.Rat, error) {
	by, err := decimal(step)
	if err != nil {
		return nil, err
	}
	if by.Sign() <= 0 {
		return nil, errors.New("--step must be above 0; to count down, put the larger number first in --vary")
	}
	fractions := []*big.Rat{new(big.Rat)}
	if span.Sign() == 0 {
		return fractions, nil
	}
	if by.Abs(by.Quo(by, span)).Cmp(big.NewRat(1, maxSteps)) < 0 {
		return nil, fmt.Errorf("that is more than the limit of %d steps; give a larger --step", maxSteps)
	}
	for at, whole := by, big.NewRat(1, 1); at.Cmp(whole) <= 0; at = new(big.Rat).Add(at, by) {
		fractions = append(fractions, at)
	}
	return fractions, nil
}

// Check refuses an attribute that cannot be varied on an entity. It warns of one
// that the entity lacks but the rules mention, since formulas may read what the game is to set.
func Check(entity gauge.Attributes, attribute string) (warning, err error) {
	if !script.ReadsAttribute(entity.Engine(), expr.Ref{Name: attribute}) {
		return nil, fmt.Errorf("%s is a constant, and only the base of an attribute can be varied", attribute)
	}
	id, mentioned := entity.Engine().FindID(attribute)
	if !mentioned || !entity.Has(id) {
		lacking := fmt.Errorf("%s has no attribute %q%s", entity.Owner(), attribute, suggest.Hint(attribute, entity.Names()))
		if !mentioned {
			return nil, lacking
		}
		return fmt.Errorf("%w; --vary creates it", lacking), nil
	}
	if formula, ok := formulaOf(entity, id, attribute); ok {
		return nil, fmt.Errorf("%s of %s has the formula %s, so its base is only an offset; vary what the formula reads", attribute, entity.Owner(), notation.Short(formula))
	}
	return nil, nil
}

// formulaOf finds an attribute's own formula in its breakdown. There it is the
// step from the source "formula" that is none of the entity's modifiers.
func formulaOf(entity gauge.Attributes, id gauge.ID, attribute string) (formula string, ok bool) {
	const source = "formula"
	x := entity.Explain(id, 0, 0)
	steps := slices.DeleteFunc(slices.Concat(x.Steps, x.LeftOut), func(s gauge.Step) bool { return s.Source != source })
	modifiers := slices.DeleteFunc(entity.Modifiers(), func(m gauge.ModifierInfo) bool { return m.Source != source || m.Attribute != attribute })
	if len(steps) <= len(modifiers) {
		return "", false
	}
	return strings.TrimPrefix(steps[0].Text, "+= "), true
}

// Set sets a base, and warns if its bounds stored another number than the row is labelled with.
func Set(entity gauge.Attributes, attribute string, base float64) (warning, err error) {
	id := entity.Engine().ID(attribute)
	if err := entity.SetBase(id, base); err != nil {
		return nil, err
	}
	if stored := entity.Base(id); stored != base {
		return fmt.Errorf("the bounds of %s clamp a base of %s to %s", attribute, num.Format(base), num.Format(stored)), nil
	}
	return nil, nil
}

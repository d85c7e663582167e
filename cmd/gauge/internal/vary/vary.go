// Package vary is the --vary flag of sweep and sim: bases and constants that move together over ranges.
package vary

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/span"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// A Range is what one flag varies, as it was written, and its value in each row.
type Range struct {
	Name   string
	Values []float64
}

// Parse reads flags of the form NAME=FROM..TO. The first moves by step, and each
// other covers as much of its own range as the first has.
func Parse(flags []string, step string) ([]Range, error) {
	if len(flags) == 0 {
		return nil, errUsage
	}
	var ranges []Range
	var fractions []*big.Rat
	for _, flag := range flags {
		name, whole, err := parseFlag(flag)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(ranges, func(r Range) bool { return notation.Unquote(r.Name) == notation.Unquote(name) }) {
			return nil, fmt.Errorf("--vary names %s twice", name)
		}
		if ranges == nil {
			fractions, err = whole.Divide(step)
			if err != nil {
				return nil, fmt.Errorf("in --step, %w", err)
			}
		} else if len(fractions) == 1 && !whole.IsPoint() {
			return nil, fmt.Errorf("the first --vary makes only one row, so %s cannot move with it", name)
		}
		ranges = append(ranges, Range{name, whole.At(fractions)})
	}
	return ranges, nil
}

var errUsage = errors.New("say what to vary, as in --vary Level=1..20")

func parseFlag(flag string) (name string, whole span.Span, err error) {
	equals := notation.Index(flag, '=')
	name = strings.TrimSpace(flag[:max(equals, 0)])
	whole, err = span.Parse(flag[equals+1:])
	if notation.Unquote(name) == "" || errors.Is(err, span.ErrNoSpan) {
		return "", whole, errUsage
	}
	if err != nil {
		return "", whole, fmt.Errorf("in --vary, %w", err)
	}
	return name, whole, nil
}

// Check refuses an attribute that cannot be varied on an entity. It warns of one
// that the entity lacks but the rules mention, since formulas may read what the game is to set.
func Check(entity gauge.Attributes, attribute string) (warning, err error) {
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

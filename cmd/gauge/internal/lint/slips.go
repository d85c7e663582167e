package lint

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// idleKeys warns of the keys of an effect that its other keys leave without a job.
func (s *survey) idleKeys(path rulefile.Path, e gauge.EffectSpec) {
	independent := e.Stacking == "" || e.Stacking == gauge.StackingIndependent
	for _, key := range []struct {
		name, needs string
		idle        bool
	}{
		{"rank", "stacking: strongest", e.Rank.String() != "" && e.Stacking != gauge.StackingStrongest},
		{"max_stacks", "stacking: stack or independent", e.MaxStacks > 1 && !independent && e.Stacking != gauge.StackingStack},
		{"restart_period", "stacking: refresh or stack", e.RestartPeriod && e.Stacking != gauge.StackingRefresh && e.Stacking != gauge.StackingStack},
	} {
		if key.idle {
			s.warn(s.set.Place(path.Key(key.name)), "%s: %s does nothing without %s", e.Name, key.name, key.needs)
		}
	}
	if e.Stacking == gauge.StackingStrongest && e.Rank.String() == "" {
		s.warn(s.set.Place(path.Key("stacking")), "%s: stacking is strongest, but there is no rank, so the oldest always wins", e.Name)
	}
}

// crossedBounds warns of a constant min above a constant max.
func (s *survey) crossedBounds(path rulefile.Path, a gauge.Attribute) {
	low, errLow := notation.Number(a.Min.String())
	high, errHigh := notation.Number(a.Max.String())
	if errLow == nil && errHigh == nil && low > high {
		s.warn(s.set.Place(path.Key("min")), "%s: min is above max, so both are ignored", a.Name)
	}
}

// A commaFinder matches a number such as 0,5 that is not the end of a name, and a call of min or max.
type commaFinder struct{ number, variadic *regexp.Regexp }

func newCommaFinder() commaFinder {
	return commaFinder{regexp.MustCompile(`(?:^|[^\pL\pN_.])(\d+,\d+)`), regexp.MustCompile(`\b(min|max)\s*\(`)}
}

// decimalComma warns of max(x * 0,5, 1). Only min and max take any number of
// arguments, so only there does a decimal comma compile. It shows by lacking the
// space that follows another comma.
func (s *survey) decimalComma(in document.Text, formula string) {
	if !strings.Contains(formula, ", ") || !s.commas.variadic.MatchString(formula) {
		return
	}
	if m := s.commas.number.FindStringSubmatchIndex(formula); m != nil && strings.Count(formula[:m[2]], "`")%2 == 0 {
		number := formula[m[2]:m[3]]
		s.warn(in.From(min(m[2], len(in.Value))), "%s is read as two arguments; write %s for a decimal comma, or else put a space after it",
			notation.Short(number), notation.Short(strings.Replace(number, ",", ".", 1)))
	}
}

// A vocabulary is the names of one kind that the files bring in, and the uses
// of such names. The game may bring in more, so a use that matches none is
// suspect only when one is near.
type vocabulary struct {
	known map[string]bool
	uses  []mention
}

func (v *vocabulary) add(name string) {
	if v.known == nil {
		v.known = map[string]bool{}
	}
	v.known[name] = true
}

func (v *vocabulary) use(name string, at document.Text) { v.uses = append(v.uses, mention{name, at}) }

// misspelt warns of each suspect use. The format takes the name and the hint.
func (s *survey) misspelt(v vocabulary, format string) {
	known := slices.Collect(maps.Keys(v.known))
	for _, use := range v.uses {
		if v.known[use.name] {
			continue
		}
		if near := s.hint(use.name, known); near != "" {
			s.warn(use.at, format, use.name, near)
		}
	}
}

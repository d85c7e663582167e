package lint

import (
	"regexp"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// crossedBounds warns of a constant min above a constant max.
func (s *survey) crossedBounds(path rulefile.Path, a gauge.Attribute) {
	low, errLow := notation.Number(a.Min.String())
	high, errHigh := notation.Number(a.Max.String())
	if errLow == nil && errHigh == nil && low > high {
		s.warn(s.set.Place(path.Key("min")), "%s: min is above max, so both are ignored", a.Name)
	}
}

// patterns find the slips that compile, and so show only in a formula's text.
type patterns struct {
	number   *regexp.Regexp // such as 0,5, and not the end of a name
	variadic *regexp.Regexp // a call of min or max
	atLeast0 *regexp.Regexp // max(x, 0) or max(0, x), where x has an @ and no parentheses
}

func newPatterns() patterns {
	const operand, zero = `([^(),]*@[^(),]*)`, `\s*0(?:\.0*)?\s*`
	return patterns{
		number:   regexp.MustCompile(`(?:^|[^\pL\pN_.])(\d+,\d+)`),
		variadic: regexp.MustCompile(`\b(min|max)\s*\(`),
		atLeast0: regexp.MustCompile(`\bmax\s*\((?:` + operand + `,` + zero + `|` + zero + `,` + operand + `)\)`),
	}
}

// decimalComma warns of max(x * 0,5, 1). Only min and max take any number of
// arguments, so only there does a decimal comma compile. It shows by lacking the
// space that follows another comma.
func (s *survey) decimalComma(in document.Text, formula string) {
	if !strings.Contains(formula, ", ") || !s.patterns.variadic.MatchString(formula) {
		return
	}
	if m := s.patterns.number.FindStringSubmatchIndex(formula); m != nil && strings.Count(formula[:m[2]], "`")%2 == 0 {
		number := formula[m[2]:m[3]]
		s.warn(in.From(min(m[2], len(in.Value))), "%s is read as two arguments; write %s for a decimal comma, or else put a space after it",
			notation.Short(number), notation.Short(strings.Replace(number, ",", ".", 1)))
	}
}

// A sum is a max(A@Alias, 0), which reads like the best of several.
type sum struct {
	expr.Ref
	at document.Text
}

func (s *survey) findSums(in document.Text, formula string) {
	if !strings.Contains(formula, "@") {
		return
	}
	for _, m := range s.patterns.atLeast0.FindAllStringSubmatchIndex(formula, document.MaxProblems) {
		operand := strings.TrimSpace(formula[max(m[2], m[4]):max(m[3], m[5])])
		if p := s.reader.Compile(operand); p != nil && len(p.Refs()) == 1 && p.Refs()[0].Text == operand {
			s.sums = append(s.sums, sum{p.Refs()[0], in.From(min(m[0], len(in.Value)))})
		}
	}
}

// checkSums passes over roles, which stand for one entity.
func (s *survey) checkSums() {
	for _, x := range s.sums {
		if s.linked[x.Alias] || !s.given[x.Alias] && x.Alias != "target" {
			s.warn(x.at, "this adds up %s over all of %s; for the greatest write max(%s), and if the sum is meant, max((%[3]s), 0)", x.Name, x.Alias, notation.Short(x.Text))
		}
	}
}

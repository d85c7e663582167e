package choice

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/span"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// maxSize limits the lines and values of all options together, and the lines that the script's choices can run.
const maxSize = 1_000_000

// Read spells out the choices of a set. The space can be used only if there are no problems.
func Read(set *rulefile.Set) (*Space, []document.Problem) {
	r := reader{Space: &Space{places: map[string]int{}, constants: map[string]bool{}}, effects: set.Rules.Effects}
	for _, constant := range set.Rules.Constants {
		r.constants[constant.Name] = true
	}
	for _, written := range set.Choices {
		r.read(written)
		if r.size > maxSize {
			r.fail(written.At, fmt.Errorf("the options of all choices are past the limit of %d lines and values", maxSize))
			break
		}
	}
	if len(r.problems) == 0 {
		r.checkChoosing(set.Script)
	}
	return r.Space, r.problems
}

type reader struct {
	*Space
	effects  []gauge.EffectSpec
	problems []document.Problem
	size     int
}

func (r *reader) fail(at document.Text, err error) { r.problems = append(r.problems, at.Problem(err)) }

func (r *reader) read(written rulefile.Choice) {
	c := Choice{Name: written.Name, At: written.At, takesSeveral: written.Take > 1}
	_, taken := r.places[c.Name]
	switch isConstant := r.constants[c.Name]; {
	case taken:
		r.fail(c.At, fmt.Errorf("there is already a choice %s", c.Name))
	case isConstant && written.Values == nil:
		r.fail(c.At, fmt.Errorf("%s is a constant, so its choice takes numbers, such as [1, 2, 5] or 1..5 step 2", c.Name))
	case isConstant:
		c.Options = r.values(written.Values)
	case written.Values != nil:
		hint := suggest.Hint(c.Name, slices.Sorted(maps.Keys(r.constants)))
		r.fail(c.At, fmt.Errorf("choice %s has values, but there is no such constant%s; for script lines, name each option, as in {power: apply p ring}", c.Name, hint))
	case written.Each != nil:
		c.Options = r.each(written)
	default:
		for _, option := range written.Options {
			c.Options = append(c.Options, Option{Name: option.Name, Lines: option.Lines})
			r.Lines = append(r.Lines, option.Lines...)
			r.size += len(option.Lines)
		}
	}
	if len(c.Options) > 0 {
		r.places[c.Name] = len(r.Choices)
		r.Choices = append(r.Choices, c)
	}
}

func (r *reader) values(texts []document.Text) []Option {
	var options []Option
	seen := map[float64]bool{}
	for _, text := range texts {
		numbers, err := numbersOf(text.Value)
		if err != nil {
			r.fail(text, err)
		}
		for _, x := range numbers {
			if !seen[x] {
				seen[x] = true
				options = append(options, Constant(x))
			}
		}
		r.size += len(numbers)
		if r.size > maxSize {
			break
		}
	}
	return options
}

// numbersOf reads one number, or FROM..TO [step N].
func numbersOf(text string) ([]float64, error) {
	if !strings.Contains(text, "..") {
		x, err := notation.Number(text)
		return []float64{x}, err
	}
	ends, step, hasStep := strings.Cut(text, "step")
	if !hasStep {
		step = "1"
	}
	whole, err := span.Parse(ends)
	if err != nil {
		return nil, err
	}
	fractions, err := whole.Divide(step)
	return whole.At(fractions), err
}

// each returns an option for every way to take some of the effects that have a label.
func (r *reader) each(written rulefile.Choice) []Option {
	label := notation.Unquote(written.Of.Value)
	names, labels := r.labelled(label)
	ways := new(big.Int).Binomial(int64(len(names)), int64(written.Take))
	switch {
	case len(names) == 0:
		r.fail(written.Of, fmt.Errorf("no effect has the label %q%s", label, suggest.Hint(label, labels)))
		return nil
	case written.Take > len(names):
		r.fail(written.At, fmt.Errorf("choice %s takes %d effects, but only %d have the label %s", written.Name, written.Take, len(names), label))
		return nil
	case ways.Cmp(big.NewInt(span.MaxSteps)) > 0:
		r.fail(written.At, fmt.Errorf("taking %d of %d effects is past the limit of %d options", written.Take, len(names), span.MaxSteps))
		return nil
	}
	r.size += int(min(ways.Int64()*int64(written.Take)*int64(len(written.Each)), maxSize+1))
	if r.size > maxSize {
		return nil
	}
	star := regexp.MustCompile(`((?:^|[\s:;!])(?:apply|remove|add)\s+(?:` + "`[^`]*`" + `|\S+)\s+|\(\s*)\*`)
	if !slices.ContainsFunc(written.Each, func(line document.Text) bool { return star.MatchString(line.Value) }) {
		r.fail(written.Each[0], errors.New("the * must stand where an effect's name goes, as in apply hero *"))
		return nil
	}
	singles := make([]Option, len(names))
	for i, name := range names {
		singles[i].Name = name
		for _, line := range written.Each {
			filled := star.ReplaceAllStringFunc(line.Value, func(match string) string {
				return strings.TrimSuffix(match, "*") + expr.QuoteName(name)
			})
			singles[i].Lines = append(singles[i].Lines, inPlaceOf(line, filled))
		}
		r.Lines = append(r.Lines, singles[i].Lines...)
	}
	return combinations(singles, written.Take)
}

// inPlaceOf returns a text that starts where a line does.
func inPlaceOf(line document.Text, value string) document.Text {
	at := line.Position()
	indent := strings.Repeat(" ", at.Column-1)
	return document.Typed(at.File, at.Line, indent+value).From(len(indent))
}

func combinations(singles []Option, take int) []Option {
	var all []Option
	var extend func(taken, rest []Option)
	extend = func(taken, rest []Option) {
		if len(taken) == take {
			all = append(all, joined(taken))
			return
		}
		for i := range len(rest) - (take - len(taken)) + 1 {
			extend(append(taken, rest[i]), rest[i+1:])
		}
	}
	extend(nil, singles)
	return all
}

func joined(options []Option) Option {
	var names []string
	var lines []document.Text
	for _, option := range options {
		names = append(names, option.Name)
		lines = append(lines, option.Lines...)
	}
	return Option{Name: strings.Join(names, "+"), Lines: lines}
}

// labelled returns the effects that have or inherit a label, and all labels that there are.
func (r *reader) labelled(label string) (names, labels []string) {
	// The engine refuses a longer line of parents, and so a circle too.
	const mostParents = 100
	byName := map[string]*gauge.EffectSpec{}
	for i, effect := range r.effects {
		byName[effect.Name] = &r.effects[i]
		labels = append(labels, effect.Labels...)
	}
	for _, effect := range r.effects {
		ancestor := byName[effect.Name]
		for range mostParents + 1 {
			if slices.Contains(ancestor.Labels, label) {
				names = append(names, effect.Name)
				break
			}
			parent := byName[ancestor.Extends]
			if parent == nil || slices.Contains(ancestor.Unset, "labels") {
				break
			}
			ancestor = parent
		}
	}
	return names, labels
}

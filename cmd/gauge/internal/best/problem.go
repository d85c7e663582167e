// Package best searches the choices of a rule set for the build that does best by one measure.
//
// The search is made of races. In a race all builds play the same runs, a few more each round.
// Those that are clearly behind drop out, and so does the worse half if the budget is tight
// (successive halving; Karnin, Koren and Somekh, 2013). Where there are too many builds to race,
// it climbs from several starts. The finalists are then played on runs that the search never saw.
package best

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

const (
	// FreshRuns is the number of the first run that the printed figures come from. No search gets that far.
	FreshRuns = 1_000_000_000
	// OftenTimedOut is the share of its runs in which a build may miss an until, and still count as finishing.
	OftenTimedOut = 0.05
	leastBudget   = 10
)

// A Problem says what to search for.
type Problem struct {
	// Side has the choices. Those of its build are not searched.
	Side         *sim.Side
	Measure      string
	Minimize     bool
	Requirements []Requirement
	// Budget bounds all runs together, and Top is how many builds to list.
	Budget, Top int

	Seed    uint64
	Workers int
	// Progress, if set, is told of the runs done and allowed. Calls never overlap.
	Progress func(done, allowed int)
}

// A Requirement rules out the builds whose mean of a measure is on the wrong side of a limit.
type Requirement struct {
	Text, Measure string

	limit float64
	// sign is 1 if the mean must be above the limit, and -1 if below. isStrict is set if it may not be on it.
	sign     float64
	isStrict bool
}

// ParseRequirement reads MEASURE >= NUMBER, or the same with <=, > or <.
func ParseRequirement(text string) (Requirement, error) {
	parts := regexp.MustCompile(`^(.*\S)\s*([<>])(=?)([^<>]*)$`).FindStringSubmatch(text)
	if parts == nil {
		return Requirement{}, fmt.Errorf("--require %s: write it in quotes, as in --require 'mana left >= 100'; it takes >=, <=, > and <", text)
	}
	limit, err := notation.Number(parts[4])
	if err != nil {
		return Requirement{}, fmt.Errorf("--require %s: %w", text, err)
	}
	r := Requirement{Text: text, Measure: notation.Unquote(parts[1]), limit: limit, sign: 1, isStrict: parts[3] == ""}
	if parts[2] == "<" {
		r.sign = -1
	}
	return r, nil
}

// margin returns how far a mean is on the right side of the limit.
func (r Requirement) margin(mean float64) float64 { return float64(r.sign * (mean - r.limit)) }

func (r Requirement) allows(margin float64) bool { return margin > 0 || margin == 0 && !r.isStrict }

// A Result lists the best builds.
type Result struct {
	Measure      string
	Minimize     bool
	Requirements []Requirement
	Seed         uint64
	// Runs counts all that were played, and RunsEach the fresh ones of each build that is listed.
	Runs, RunsEach int
	// Tried counts the builds that were played, out of All.
	Tried int
	All   float64
	// IsInterrupted is set if the search was cut short.
	IsInterrupted bool
	// Choices names those of each build.
	Choices []string
	// Builds has the best first.
	Builds []Build
	// Swaps are by choice, and the best option first. UntriedSwaps counts those that the budget had no room for.
	Swaps        []Swap
	UntriedSwaps int
	Warnings     []document.Problem
}

// A Build is one option for each choice, and what it comes to.
type Build struct {
	Options []string
	stats.Estimate
	// Behind is how much worse than the first build it is, on the same runs.
	Behind stats.Estimate
	// IsTied is set on a build that cannot be told from the first.
	IsTied bool
	// Required has the measure of each requirement.
	Required []stats.Estimate
	// TimedOut counts its runs that missed an until, out of Runs. IsUnfinished is set if that is often.
	TimedOut, Runs int
	IsUnfinished   bool
	// IsRuledOut is set if it fails a requirement. Only a swap can be.
	IsRuledOut bool
}

// A Swap is the best build with one option changed, or left as it is.
type Swap struct {
	Choice, Option string
	IsBest         bool
	// IsRefused is set if the rules do not allow the build. It then has no figures.
	IsRefused bool
	Build
}

// ErrNoBuild is for a search in which every build is ruled out.
var ErrNoBuild = errors.New("no build that was tried meets the requirements")

// measures returns the name of the one to optimize, and then that of each requirement.
func (p *Problem) measures() []string {
	names := []string{p.Measure}
	for _, r := range p.Requirements {
		names = append(names, r.Measure)
	}
	return names
}

// find returns the places of the problem's measures among a variant's.
func (p *Problem) find(v *sim.Variant) ([]int, error) {
	var places []int
	for _, name := range p.measures() {
		place := slices.Index(v.Measures, name)
		if place < 0 {
			hint := suggest.Hint(name, v.Measures)
			if hint == "" {
				hint = fmt.Sprintf(`; name one with "print E FORMULA as %s"`, notation.Short(name))
			}
			return nil, fmt.Errorf("the script prints no measure %q%s", name, hint)
		}
		places = append(places, place)
	}
	return places, nil
}

// choices returns those that make a build. One that is fixed has only that option.
func (p *Problem) choices() (choices []choice.Choice, warnings []document.Problem) {
	reached := p.Side.Space.Reached(p.Side.Script)
	for _, c := range p.Side.Space.Choices {
		if !reached[c.Name] && !c.Options[0].SetsConstant {
			warnings = append(warnings, c.At.Problem(fmt.Errorf(`the script has no line "choose %s", so this choice is left out`, c.Name)))
			continue
		}
		if fixed, isFixed := p.Side.Build[c.Name]; isFixed {
			c.Options = []choice.Option{fixed}
		}
		choices = append(choices, c)
	}
	return choices, warnings
}

func (p *Problem) check() error {
	switch {
	case p.Budget < leastBudget || p.Budget > sim.MaxNumbers/len(p.measures()):
		return fmt.Errorf("--budget must be between %d and %d runs", leastBudget, sim.MaxNumbers/len(p.measures()))
	case p.Top < 1:
		return errors.New("--top must be at least 1")
	case len(p.Side.Space.Choices) == 0:
		return errors.New("the files have no choices to search; add some under the key choices, as in ring: {power: apply p ring_power, none: []}")
	}
	_, err := p.find(p.Side.Variant(nil))
	return err
}

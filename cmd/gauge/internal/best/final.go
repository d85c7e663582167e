package best

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
)

// grace is how long the finalists are still played after an interruption, so that their figures too come from fresh runs.
const grace = time.Second

// result plays the finalists of another track, and then each swap of the best.
func (t *track) result(finalists []*entry) (*Result, error) {
	if len(finalists) == 0 && t.ctx.Err() != nil {
		finalists = []*entry{t.entry(make([]int, len(t.choices)))}
	}
	field := make([]*entry, len(finalists))
	for i, e := range finalists {
		field[i] = t.entry(e.picks)
	}
	budget := min(t.Budget-t.spent, t.Budget/2)
	end := t.spent + budget
	ranked := t.final(field, max(budget*2/3/max(len(field), 1), 1))
	switch {
	case t.err != nil:
		return nil, t.err
	case len(ranked) == 0:
		return nil, t.refusals[0]
	case ranked[0].class == ruledOut:
		return nil, t.noBuild(ranked[0])
	}
	first := ranked[0]
	result := &Result{
		Measure: t.Measure, Minimize: t.Minimize, Requirements: t.Requirements, Seed: t.Seed,
		RunsEach: len(first.scores), All: t.size(),
	}
	for _, c := range t.choices {
		result.Choices = append(result.Choices, c.Name)
	}
	for _, s := range ranked[:min(len(ranked), t.Top)] {
		if s.class != ruledOut {
			result.Builds = append(result.Builds, t.build(s, first))
		}
	}
	t.addSwaps(result, first, end-t.spent)
	result.Runs = t.spent
	result.Tried = len(t.tried)
	result.IsInterrupted = t.ctx.Err() != nil
	return result, t.err
}

// final plays a field in rounds of growing length, so that an interruption leaves all with the same runs.
func (t *track) final(field []*entry, most int) []standing {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(t.ctx, func() { time.AfterFunc(grace, cancel) })()

	runs := min(2, most)
	field = t.play(context.Background(), field, runs)
	for runs < most && t.err == nil {
		goal := min(2*runs, most)
		field = t.play(ctx, field, goal)
		if ctx.Err() != nil {
			break
		}
		runs = goal
	}
	return t.rank(field, runs)
}

func (t *track) noBuild(nearest standing) error {
	var means []string
	for i, x := range t.build(nearest, nearest).Required {
		means = append(means, t.Requirements[i].Measure+" at "+chart.Brief(x.Mean))
	}
	return fmt.Errorf("%w; the nearest, %s, has %s", ErrNoBuild, t.variant(nearest.entry).Label, strings.Join(means, " and "))
}

// build sums up a standing. The first has at least as many runs.
func (t *track) build(s, first standing) Build {
	runs := len(s.scores)
	b := Build{
		Estimate: stats.Of(s.values[0][:runs]), Runs: runs, TimedOut: s.timeouts,
		IsUnfinished: float64(s.timeouts) > OftenTimedOut*float64(runs), IsRuledOut: s.class == ruledOut,
	}
	if s.entry != first.entry {
		b.Behind = stats.Difference(first.scores[:runs], s.scores, 1)
		b.IsTied = s.class == first.class && !(b.Behind.Mean > b.Behind.Error)
	}
	for i, c := range t.choices {
		b.Options = append(b.Options, c.Options[s.picks[i]].Name)
	}
	for _, values := range s.values[1:] {
		b.Required = append(b.Required, stats.Of(values[:runs]))
	}
	return b
}

// addSwaps tells what each option gains or loses, with the rest as in the first build.
func (t *track) addSwaps(result *Result, first standing, budget int) {
	changes := t.changes(first.entry)
	unplayed := slices.DeleteFunc(t.oneChange(first.entry, len(changes)), func(e *entry) bool { return e.runs() > 0 })
	unplayed = sample(t.search, unplayed, budget/fewestEach)
	t.play(t.ctx, unplayed, min(budget/max(len(unplayed), 1), len(first.scores)))
	for choice, c := range t.choices {
		var swaps []Swap
		for option := range c.Options {
			e := t.changed(first.entry, change{choice, option})
			swap := Swap{Choice: c.Name, Option: c.Options[option].Name, IsBest: e == first.entry, IsRefused: e.isRefused}
			if e.runs() == 0 && !e.isRefused {
				result.UntriedSwaps++
				continue
			}
			if !e.isRefused {
				swap.Build = t.build(t.standing(e, min(e.runs(), len(first.scores))), first)
			}
			swaps = append(swaps, swap)
		}
		slices.SortStableFunc(swaps, func(a, b Swap) int {
			return cmp.Or(a.group()-b.group(), cmp.Compare(a.Behind.Mean, b.Behind.Mean))
		})
		if len(c.Options) > 1 {
			result.Swaps = append(result.Swaps, swaps...)
		}
	}
}

// group puts the best build's own option first, and those that will not do last.
func (s Swap) group() int {
	return slices.Index([]bool{s.IsBest, !s.IsRefused && !s.IsRuledOut && !s.IsUnfinished, !s.IsRefused, true}, true)
}

package best

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
)

const (
	// searchShare is the most of the budget, in percent, that goes to picking the finalists.
	searchShare = 70
	// fewestEach is the runs for each build, on average, that make a race worth running.
	fewestEach = 4
	// mostStarts limits the climbs, and mostPolishes the races of the finalists against their neighbours.
	mostStarts   = 12
	mostPolishes = 4
)

// A search is a problem being worked on.
type search struct {
	*Problem
	ctx     context.Context
	choices []choice.Choice
	pool    *sim.Pool
	random  *rand.Rand

	spent int
	tried map[string]bool
	// wasHurried is set once a race has dropped builds that were not clearly behind.
	wasHurried bool
	refusals   []sim.Failure
	err        error
}

// Search finds the best builds. If ctx ends, it returns the best so far.
func (p *Problem) Search(ctx context.Context) (*Result, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	choices, warnings := p.choices()
	s := &search{
		Problem: p, ctx: ctx, choices: choices, tried: map[string]bool{},
		pool: &sim.Pool{Seed: p.Seed, Workers: p.Workers}, random: rand.New(rand.NewPCG(p.Seed, 0)),
	}
	if p.Progress != nil {
		s.pool.Progress = func(done int) { p.Progress(done, p.Budget) }
	}
	finalists := s.newTrack(0).finalists()
	result, err := s.newTrack(FreshRuns).result(finalists)
	if err != nil {
		return nil, err
	}
	result.Warnings = append(warnings, s.pool.Warnings()...)
	if len(s.refusals) > 0 {
		result.Warnings = append(result.Warnings, s.refusalWarning())
	}
	return result, nil
}

func (s *search) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *search) isOver() bool { return s.err != nil || s.ctx.Err() != nil }

// size returns how many builds there are.
func (s *search) size() float64 {
	size := 1.0
	for _, c := range s.choices {
		size = min(size*float64(len(c.Options)), 1e300)
	}
	return size
}

// finalists returns the builds that are worth playing afresh.
func (t *track) finalists() []*entry {
	// Fresh runs may still rule some out, and must leave each at least a few.
	keep := min(t.Top, t.Budget)
	if len(t.Requirements) > 0 {
		keep *= 2
	}
	keep = max(min(keep, t.Budget/leastBudget), 1)
	if t.size() <= float64(keep) {
		return t.everyBuild()
	}
	end := int(int64(t.Budget) * searchShare / 100)
	var leaders []*entry
	if t.size()*fewestEach <= float64(end)*2/3 {
		leaders = t.race(t.everyBuild(), keep, end*2/3)
	} else {
		t.wasHurried = true
		summits := t.climbs(end * 2 / 3)
		leaders = t.race(summits, keep, end/12)
	}
	// A hurried race can lose the best build by bad luck, but that is then most likely next to the winner.
	for polish := 0; polish < mostPolishes && t.wasHurried && len(leaders) > 0; polish++ {
		budget := (end - t.spent) * 2 / 3
		room := budget/fewestEach - len(leaders)
		near := t.oneChange(leaders[0], room)
		field := distinct(slices.Concat(leaders, near, t.twoChanges(leaders[0], room/4-len(near))))
		winners := t.race(field, keep, budget)
		if t.isOver() || len(winners) == 0 {
			break
		}
		t.wasHurried = winners[0] != leaders[0]
		leaders = winners
	}
	return leaders
}

func (t *track) everyBuild() []*entry {
	var all []*entry
	picks := make([]int, len(t.choices))
	for range int(t.size()) {
		all = append(all, t.entry(picks))
		for i := len(picks) - 1; i >= 0; i-- {
			picks[i] = (picks[i] + 1) % len(t.choices[i].Options)
			if picks[i] != 0 {
				break
			}
		}
	}
	return all
}

func distinct(field []*entry) []*entry {
	seen := map[*entry]bool{}
	return slices.DeleteFunc(field, func(e *entry) bool {
		isRepeat := seen[e]
		seen[e] = true
		return isRepeat
	})
}

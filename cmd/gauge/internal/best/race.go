package best

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
)

const (
	// firstRuns is the first round of a race that can afford it. It lets a rare proc show before anyone is judged.
	firstRuns = 256
	// fewestToJudge is the runs before an error is trusted to call a build clearly behind.
	fewestToJudge = 30
	// doubt widens an error of two standard deviations to three, since a race makes very many judgements.
	doubt = 1.5
)

// A class puts builds in order before their measure does.
type class int

const (
	sound class = iota
	unfinished
	ruledOut
)

// A standing is how a build has done in its first runs.
type standing struct {
	*entry
	// scores is the measure in each run, turned so that more is better. score is their mean.
	scores []float64
	score  float64
	// class goes by the means. atBest and atWorst are what it may turn out to be with more runs.
	class, atBest, atWorst class
	// shortfall is how far it is from meeting the requirements.
	shortfall float64
	timeouts  int
}

func (t *track) standing(e *entry, runs int) standing {
	s := standing{entry: e, scores: e.values[0][:runs]}
	if t.Minimize {
		s.scores = slices.Clone(s.scores)
		for i := range s.scores {
			s.scores[i] = -s.scores[i]
		}
	}
	s.score = stats.Of(s.scores).Mean
	for _, timedOut := range e.timedOut[:runs] {
		if timedOut {
			s.timeouts++
		}
	}
	if float64(s.timeouts) > OftenTimedOut*float64(runs) {
		s.class = unfinished
		s.atWorst = unfinished
	}
	if low, _ := stats.Wilson(s.timeouts, runs); low > OftenTimedOut {
		s.atBest = unfinished
	}
	for i, r := range t.Requirements {
		x := stats.Of(e.values[1+i][:runs])
		margin, slack := r.margin(x.Mean), float64(doubt*x.Error)
		if math.IsNaN(slack) {
			slack = math.Inf(1)
		}
		if !r.allows(margin) {
			s.class = ruledOut
			s.shortfall -= margin / max(math.Abs(r.limit), 1)
		}
		if !r.allows(margin + slack) {
			s.atBest = ruledOut
		}
		if !r.allows(margin - slack) {
			s.atWorst = ruledOut
		}
	}
	return s
}

// rank returns the standings of those that have played so many runs, the best first. Ties keep their order.
func (t *track) rank(field []*entry, runs int) []standing {
	var ranked []standing
	for _, e := range field {
		if e.runs() >= runs {
			ranked = append(ranked, t.standing(e, runs))
		}
	}
	slices.SortStableFunc(ranked, func(a, b standing) int {
		return cmp.Or(cmp.Compare(a.class, b.class), cmp.Compare(a.shortfall, b.shortfall), cmp.Compare(b.score, a.score))
	})
	return ranked
}

// isClearlyBehind reports whether more runs are unlikely to lift a build above one that is now ahead of it.
func (s standing) isClearlyBehind(ahead standing) bool {
	if s.atBest != ahead.atWorst || s.atBest == ruledOut {
		return s.atBest >= ahead.atWorst
	}
	lead := stats.Difference(ahead.scores, s.scores, 1)
	return lead.Mean >= doubt*lead.Error
}

// race plays a field within a budget until only so many are left, and returns those with the best first.
func (t *track) race(field []*entry, keep, budget int) []*entry {
	end := t.spent + budget
	for runs := 0; len(field) > 0 && t.spent+len(field) <= end && !t.isOver(); {
		roundsLeft := max(bits.Len(uint((len(field)-1)/keep)), 1)
		wanted := max(runs, firstRuns)
		step := min(wanted, max((end-t.spent)/roundsLeft/len(field), 1))
		field, runs = t.round(field, runs, runs+step)
		ranked := t.rank(field, runs)
		if runs >= fewestToJudge && len(ranked) > keep {
			last := ranked[keep-1]
			rest := slices.DeleteFunc(ranked[keep:], func(s standing) bool { return s.isClearlyBehind(last) })
			ranked = ranked[:keep+len(rest)]
		}
		if step < wanted && len(ranked) > keep {
			ranked = betterPart(ranked, max(keep, (len(ranked)+1)/2))
			t.wasHurried = true
		}
		field = entriesOf(ranked)
		if len(field) <= keep {
			break
		}
	}
	return field[:min(keep, len(field))]
}

// round takes a field from one number of runs to a greater, and returns how far all have come.
// It goes in stages, so that an interruption finds every build played a little, not a few in full.
func (t *track) round(field []*entry, runs, goal int) (left []*entry, reached int) {
	for runs < goal {
		stage := min(max(8*runs, fewestEach), goal)
		field = t.play(t.ctx, field, stage)
		if t.isOver() {
			return field, cmp.Or(runs, stage)
		}
		runs = stage
	}
	return field, runs
}

// betterPart keeps, by turns, the best by their means and the best of those that may yet meet all
// conditions. The best build often lies just inside a requirement, where a few runs can put it outside.
func betterPart(ranked []standing, size int) []standing {
	hopeful := slices.Clone(ranked)
	slices.SortStableFunc(hopeful, func(a, b standing) int {
		if a.atBest == ruledOut && b.atBest == ruledOut {
			return 0
		}
		return cmp.Or(cmp.Compare(a.atBest, b.atBest), cmp.Compare(b.score, a.score))
	})
	kept := map[*entry]bool{}
	for i := 0; len(kept) < size; i++ {
		kept[ranked[i].entry] = true
		if len(kept) < size {
			kept[hopeful[i].entry] = true
		}
	}
	return slices.DeleteFunc(ranked, func(s standing) bool { return !kept[s.entry] })
}

func entriesOf(ranked []standing) []*entry {
	entries := make([]*entry, len(ranked))
	for i, s := range ranked {
		entries[i] = s.entry
	}
	return entries
}

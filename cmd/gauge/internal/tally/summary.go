package tally

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
)

// A Summary tells what happened in the average run.
type Summary struct {
	// Seconds is how long it took.
	Seconds float64
	// Sources are by attribute and direction. Each dealer is followed by its rules, and each rule by its parts, the greatest first.
	Sources []Source
	// Flows are by attribute, target and nearest rule.
	Flows   []Source
	Uses    []Use
	Rolls   []Roll
	Uptimes []Uptime
	// Scratch names the attributes that rules only seem to use for working things out. Sources leaves them out.
	Scratch []string
}

// A Source is something that lowered or raised an attribute.
type Source struct {
	Key
	// Amount is what bases really moved, and Excess what their bounds cut off: overkill or overheal.
	Amount stats.Estimate
	Excess float64
	// Uses counts uses, applications or firings, and Hits writes.
	Uses, Hits float64
	// PerSecond is NaN if no time passed.
	PerSecond stats.Estimate
	// Share is a dealer's part of what all dealt, and for a rule or a part its share of the dealer's.
	Share float64
}

// A Use is how often an ability was used, or a named trigger fired.
type Use struct {
	By, Rule string
	Times    stats.Estimate
}

// A Roll is how often a chance came up, or a pick had one outcome.
type Roll struct {
	Key
	// Tries is for one run.
	Tries float64
	Rate  stats.Estimate
}

// An Uptime is the share of all time in which an entity had at least one instance of an effect.
type Uptime struct {
	Entity, Effect string
	Share          stats.Estimate
}

// Summary sums up the totals of so many runs. An attribute that matters is never taken for scratch.
func (t Totals) Summary(runs int, matters func(attribute string) bool) Summary {
	nanoseconds := t.perRun(Key{Kind: elapsed}, runs).Mean
	s := Summary{Seconds: nanoseconds / float64(time.Second)}
	tries := t.tries()
	for _, key := range t.sortedKeys() {
		switch key.Kind {
		case Dealer, Rule, Part:
			if t.isScratch(key.Attribute) && !matters(key.Attribute) {
				s.Scratch = append(s.Scratch, key.Attribute)
			} else {
				s.Sources = append(s.Sources, t.source(key, runs))
			}
		case flow:
			s.Flows = append(s.Flows, t.source(key, runs))
		case use:
			s.Uses = append(s.Uses, Use{key.By, key.Rule, t.perRun(key, runs)})
		case outcome:
			if roll, isShown := t.roll(key, tries[withOutcome(key, 0)], runs); isShown {
				s.Rolls = append(s.Rolls, roll)
			}
		case uptime:
			if share := t.perTime(key, runs, time.Nanosecond); share.Mean > 0 {
				s.Uptimes = append(s.Uptimes, Uptime{key.Of, key.Rule, share})
			}
		}
	}
	slices.Sort(s.Scratch)
	s.Scratch = slices.Compact(s.Scratch)
	arrange(s.Sources)
	slices.SortStableFunc(s.Flows, func(a, b Source) int {
		return cmp.Or(compareSubjects(a.Key, b.Key), cmp.Compare(a.Of, b.Of), cmp.Compare(b.Amount.Mean, a.Amount.Mean))
	})
	slices.SortStableFunc(s.Uses, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.By, b.By), cmp.Compare(b.Times.Mean, a.Times.Mean))
	})
	slices.SortStableFunc(s.Uptimes, func(a, b Uptime) int { return cmp.Compare(a.Entity, b.Entity) })
	return s
}

// isScratch reports whether a rule sets an attribute with =, or nothing changes it in any other way.
func (t Totals) isScratch(attribute string) bool {
	return t[Key{Kind: overwrite, Attribute: attribute}] != nil || t[Key{Kind: adjustment, Attribute: attribute}] == nil
}

func (t Totals) perRun(key Key, runs int) stats.Estimate {
	count := t[key]
	if count == nil {
		return stats.Estimate{}
	}
	return stats.FromSums(count.Amount, count.Squares, runs)
}

// perTime divides all that was counted by all the time that passed. It is NaN if none did.
func (t Totals) perTime(key Key, runs int, unit time.Duration) stats.Estimate {
	count, clock := t[key], t[Key{Kind: elapsed}]
	if clock == nil || clock.Amount.Over(runs) == 0 {
		return stats.Estimate{Mean: math.NaN(), Error: math.NaN()}
	}
	amount, nanoseconds := count.Amount.Over(runs), clock.Amount.Over(runs)
	err := stats.RatioError(amount/nanoseconds, count.Squares, count.Timed, clock.Amount, clock.Squares, runs)
	return stats.Estimate{Mean: amount / (nanoseconds / float64(unit)), Error: err * float64(unit)}
}

func (t Totals) source(key Key, runs int) Source {
	s := Source{
		Key: key, Amount: t.perRun(key, runs), Excess: t[key].Excess.Over(runs),
		Hits: float64(t[key].Times) / float64(runs), PerSecond: t.perTime(key, runs, time.Second),
	}
	if key.Rule != "" {
		s.Uses = t.perRun(Key{Kind: start, By: key.By, Rule: key.Rule, Part: key.Part}, runs).Mean
	}
	return s
}

func withOutcome(key Key, outcome int) Key {
	key.Outcome = outcome
	return key
}

// tries returns how often each roll was made, by its key with the outcome 0.
func (t Totals) tries() map[Key]int64 {
	tries := map[Key]int64{}
	for key, count := range t {
		if key.Kind == outcome {
			tries[withOutcome(key, 0)] += count.Times
		}
	}
	return tries
}

// roll gives a pick a row for each outcome, and a chance one row, for coming up.
func (t Totals) roll(key Key, tries int64, runs int) (roll Roll, isShown bool) {
	times := t[key].Times
	if !key.IsPick && key.Outcome == 0 {
		if times < tries {
			return Roll{}, false
		}
		key.Outcome = 1
		times = 0
	}
	return Roll{key, float64(tries) / float64(runs), stats.Share(int(times), int(tries))}, true
}

func compareSubjects(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Direction(), b.Direction()), cmp.Compare(a.Attribute, b.Attribute))
}

// arrange works out the shares, and puts each source under the one that it is a part of.
func arrange(sources []Source) {
	subjectOf := func(s Source) Key { return Key{Attribute: s.Attribute, Raised: s.Raised} }
	dealerOf := func(s Source) Key { return Key{Kind: Dealer, Attribute: s.Attribute, Raised: s.Raised, By: s.By} }
	ruleOf := func(s Source) Key {
		return Key{Kind: Rule, Attribute: s.Attribute, Raised: s.Raised, By: s.By, Rule: s.Rule}
	}
	amounts := map[Key]float64{}
	for _, s := range sources {
		amounts[s.Key] = s.Amount.Mean
		if s.Kind == Dealer {
			amounts[subjectOf(s)] += s.Amount.Mean
		}
	}
	for i, s := range sources {
		whole := amounts[dealerOf(s)]
		if s.Kind == Dealer {
			whole = amounts[subjectOf(s)]
		}
		if whole > 0 {
			sources[i].Share = s.Amount.Mean / whole
		}
	}
	level := func(s Source) int { return slices.Index([]Kind{Dealer, Rule, Part}, s.Kind) }
	slices.SortStableFunc(sources, func(a, b Source) int {
		return cmp.Or(
			compareSubjects(a.Key, b.Key),
			cmp.Compare(amounts[dealerOf(b)], amounts[dealerOf(a)]), cmp.Compare(a.By, b.By), min(level(a), 1)-min(level(b), 1),
			cmp.Compare(amounts[ruleOf(b)], amounts[ruleOf(a)]), cmp.Compare(a.Rule, b.Rule), level(a)-level(b),
			cmp.Compare(b.Amount.Mean, a.Amount.Mean))
	})
}

package best

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

func problem(t *testing.T, text string, budget int) *Problem {
	t.Helper()
	set := rulefile.Read(rulefile.Reader("f", strings.NewReader(text)))
	side, problems := sim.NewSide([]*rulefile.Set{set}, set.Script, set.Choices, func(document.Problem) {})
	require.Empty(t, problems)
	return &Problem{Side: side, Measure: "dps", Budget: budget, Top: 3, Workers: 2}
}

func solve(t *testing.T, p *Problem) *Result {
	t.Helper()
	result, err := p.Search(t.Context())
	require.NoError(t, err)
	assert.LessOrEqual(t, result.Runs, p.Budget)
	return result
}

func options(result *Result) (builds []string) {
	for _, b := range result.Builds {
		builds = append(builds, strings.Join(b.Options, " "))
	}
	return builds
}

// An armoury has four items for each slot. Hit is capped, and the weakest
// items make a set, so the best item of each slot is the wrong one.
type armoury [][4]item

type item struct{ power, hit, pieces float64 }

func newArmoury(slots int) armoury {
	random := rand.New(rand.NewPCG(uint64(slots), 1))
	a := make(armoury, slots)
	for slot := range a {
		for i := range 4 {
			a[slot][i] = item{power: float64(2 + random.IntN(5)), hit: float64(random.IntN(10)) / 100}
		}
		a[slot][random.IntN(4)] = item{power: 1, hit: 0.02, pieces: 1}
	}
	return a
}

// rules deal a hit that varies by a tenth either way, and not alike for different builds.
func (a armoury) rules() string {
	choices, script := "choices:\n", "script: |\n  spawn p\n"
	for slot, items := range a {
		choices += fmt.Sprintf("  s%d:\n", slot)
		script += fmt.Sprintf("  choose s%d\n", slot)
		for i, it := range items {
			choices += fmt.Sprintf("    %d: ['add p s: Power += %v', 'add p s: Hit += %v', 'add p s: Pieces += %v']\n", i, it.power, it.hit, it.pieces)
		}
	}
	return choices + script + "  do p: $u = random() * 1000 * Power; Luck = 0.9 + 0.2 * ($u - floor($u))\n" +
		"  print p Luck * (100 + Power) * min(0.8 + Hit, 1) * (1 + 0.06 * (Pieces >= 2) + 0.06 * (Pieces >= 3)) as dps\n"
}

func worth(sum item) float64 {
	bonus := 1 + 0.06*min(max(sum.pieces-1, 0), 2)
	return (100 + sum.power) * min(0.8+sum.hit, 1) * bonus
}

func (sum item) plus(it item) item {
	return item{sum.power + it.power, math.Round(100*(sum.hit+it.hit)) / 100, sum.pieces + it.pieces}
}

func (a armoury) worthOf(b Build) float64 {
	var sum item
	for slot, option := range b.Options {
		sum = sum.plus(a[slot][option[0]-'0'])
	}
	return worth(sum)
}

// best goes through all sums of stats, of which there are far fewer than builds.
func (a armoury) best() (most float64) {
	sums := map[item]bool{{}: true}
	for _, items := range a {
		next := map[item]bool{}
		for sum := range sums {
			for _, it := range items {
				next[sum.plus(it)] = true
			}
		}
		sums = next
	}
	for sum := range sums {
		most = max(most, worth(sum))
	}
	return most
}

func TestItFindsTheBestOf4096Builds(t *testing.T) {
	a := newArmoury(6)
	result := solve(t, problem(t, a.rules(), 200_000))
	assert.InEpsilon(t, a.best(), a.worthOf(result.Builds[0]), 0.002)
	assert.Equal(t, 4096, result.Tried)
}

func TestItClimbsWhereThereAreTooManyToTry(t *testing.T) {
	a := newArmoury(8)
	result := solve(t, problem(t, a.rules(), 30_000))
	assert.InEpsilon(t, a.best(), a.worthOf(result.Builds[0]), 0.005)
	assert.Less(t, float64(result.Tried), result.All)
}

func TestItsErrorsHoldTheTruth(t *testing.T) {
	const searches = 150
	a := newArmoury(2)
	p := problem(t, a.rules(), 400)
	var means, distances float64
	for seed := range uint64(searches) {
		p.Seed = seed
		builds := solve(t, p).Builds
		if math.Abs(builds[0].Mean-a.worthOf(builds[0])) <= builds[0].Error {
			means++
		}
		if math.Abs(builds[1].Behind.Mean-(a.worthOf(builds[0])-a.worthOf(builds[1]))) <= builds[1].Behind.Error {
			distances++
		}
	}
	assert.Greater(t, means/searches, 0.89)
	assert.Greater(t, distances/searches, 0.89)
}

func TestTheResultDoesNotDependOnTheCores(t *testing.T) {
	p := problem(t, newArmoury(5).rules(), 3000)
	p.Workers = 1
	alone := solve(t, p)
	p.Workers = 5
	assert.Equal(t, alone, solve(t, p))
}

func TestAnyBudgetIsKept(t *testing.T) {
	p := problem(t, newArmoury(3).rules(), 0)
	for p.Budget = leastBudget; p.Budget < 900; p.Budget += 1 + p.Budget/3 {
		assert.NotEmpty(t, solve(t, p).Builds, p.Budget)
	}
}

func TestBuildsThatAreClearlyBehindAreDroppedEarly(t *testing.T) {
	p := problem(t, "constants: {X: 0}\nchoices: {X: 1..20}\nscript: [spawn p, 'do p: Y = X + random()', print p Y as dps]", 100_000)
	finder := &search{Problem: p, ctx: t.Context(), choices: p.Side.Space.Choices, pool: &sim.Pool{}, tried: map[string]bool{}}
	assert.Len(t, finder.newTrack(0).finalists(), 3)
	assert.Equal(t, 20*firstRuns, finder.spent)
}

func TestARareProcIsNotDroppedBeforeItShows(t *testing.T) {
	p := problem(t, `
choices:
  weapon: {a: base p Flat 3, b: base p Flat 2, c: base p Flat 1, rare: base p Proc 500}
script: [spawn p, choose weapon, 'do p: Y = Flat + Proc * chance(0.02)', print p Y as dps]`, 10_000)
	p.Top = 1
	assert.Equal(t, []string{"rare"}, options(solve(t, p)))
}

func TestBuildsThatDoNotFinishOrAreRefusedComeLast(t *testing.T) {
	p := problem(t, `
effects:
  swing: {every: 1s, do: Dealt += Power}
  heavy: {requires: Power > 5}
choices:
  weapon: {twig: base p Power 0, heavy: apply p heavy, knife: base p Power 2, twin: base p Power 2, axe: base p Power 5}
  unused: {a: [], b: []}
script: [spawn p, choose weapon, apply p swing, tick 10s until p Dealt >= 10, print p Power as dps]`, 2000)
	p.Minimize = true
	p.Top = 5
	result := solve(t, p)
	require.Equal(t, []string{"knife", "twin", "axe", "twig"}, options(result))
	assert.True(t, result.Builds[1].IsTied)
	assert.False(t, result.Builds[2].IsTied)
	assert.True(t, result.Builds[3].IsUnfinished)
	assert.True(t, result.Swaps[4].IsRefused)
	assert.Regexp(t, `no line "choose unused".*left out, 1 in all; the first: run \d+ with --choose weapon=heavy`, fmt.Sprint(result.Warnings))
}

func TestAMistakeInAnOptionEndsTheSearch(t *testing.T) {
	_, err := problem(t, "choices: {ring: {none: [], ruby: apply p rubby}}\nscript: [spawn p, choose ring, print p 1 as dps]", 100).Search(t.Context())
	assert.ErrorContains(t, err, `with --choose ring=ruby: unknown effect "rubby"`)
}

func TestTheBestBuildMayLieJustInsideARequirement(t *testing.T) {
	p := problem(t, `
constants: {X: 0}
choices: {X: 1..300}
script: [spawn p, 'do p: Cost = X + 20 * (random() - 0.5)', print p X as dps, print p Cost as cost]`, 20_000)
	requirement, err := ParseRequirement("cost <= 100.5")
	require.NoError(t, err)
	p.Requirements = []Requirement{requirement}
	assert.Equal(t, []string{"100", "99", "98"}, options(solve(t, p)))
}

func TestAnInterruptedSearchGivesTheBestSoFar(t *testing.T) {
	a := newArmoury(3)
	for _, after := range []int{1, 4000} {
		p := problem(t, a.rules(), 20_000)
		ctx, interrupt := context.WithCancel(t.Context())
		p.Progress = func(done, _ int) {
			if done >= after {
				interrupt()
			}
		}
		result, err := p.Search(ctx)
		interrupt()
		require.NoError(t, err)
		assert.True(t, result.IsInterrupted)
		if after > 1 {
			assert.InEpsilon(t, a.best(), a.worthOf(result.Builds[0]), 0.01)
		}
	}
}

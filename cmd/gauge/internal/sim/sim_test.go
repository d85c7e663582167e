package sim

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

func sideOf(source rulefile.Source) *Side {
	set := rulefile.Read(source)
	side, problems := NewSide([]*rulefile.Set{set}, set.Script, set.Choices, func(document.Problem) {})
	if len(problems) > 0 {
		panic(problems[0])
	}
	return side
}

func build(text string) *Side { return sideOf(rulefile.Reader("f", strings.NewReader(text))) }

func duel() *Side { return sideOf(rulefile.Files("testdata/duel.yaml")) }

func credit() *tally.Options { return &tally.Options{Credit: []string{"attacker", "caster"}} }

func weights(t *testing.T, flags ...string) (all []Weight) {
	for _, flag := range flags {
		w, err := ParseWeight(flag)
		require.NoError(t, err)
		all = append(all, w)
	}
	return all
}

func ranges(t *testing.T, flags ...string) []vary.Range {
	all, err := vary.Parse(flags, "1")
	require.NoError(t, err)
	return all
}

func play(t *testing.T, job Job) *Result {
	t.Helper()
	_, err := job.Check()
	require.NoError(t, err)
	record, err := job.Play()
	require.NoError(t, err)
	require.Empty(t, record.Warnings)
	return job.Result(record)
}

// assertOnPaper checks an estimate against the true mean and standard deviation of one run.
func assertOnPaper(t *testing.T, x stats.Estimate, runs int, mean, deviation float64) {
	t.Helper()
	standardError := deviation / math.Sqrt(float64(runs))
	assert.InDelta(t, mean, x.Mean, 4*standardError)
	assert.InEpsilon(t, 1.96*standardError, x.Error, 0.08)
}

const twoDice = "script: [spawn a, 'do a: X = dice(2, 6)', print a X]"

func TestTwoDice(t *testing.T) {
	m := play(t, Job{Side: build(twoDice), Runs: 4000}).Rows[0].Measures[0]
	assertOnPaper(t, m.Estimate, 4000, 7, math.Sqrt(35.0/6))
	assert.Equal(t, []float64{2, 3, 7, 11, 12}, []float64{m.Min, m.P5, m.P50, m.P95, m.Max})
}

func TestTheErrorHoldsTheTruthNineteenTimesInTwenty(t *testing.T) {
	const jobs = 1500 // so the share is 0.95 ± 0.017; with 1.96 in place of Student's t it would be 0.88
	dice, held := build(twoDice), 0.0
	for seed := range uint64(jobs) {
		if m := play(t, Job{Side: dice, Runs: 5, Seed: seed}).Rows[0].Measures[0]; math.Abs(m.Mean-7) <= m.Error {
			held++
		}
	}
	assert.InDelta(t, 0.95, held/jobs, 0.017)
}

// Each of 20 swings deals Attack, or twice that with the chance Crit.
const swings = `
templates:
  unit: {attributes: {Attack: 10, Crit: 0.25, Charm: 0, Level: 1, Health: {min: 0, max: Level * 1000, pool: clamp}}}
effects:
  swing: {every: 1s, do: Health@victim -= Attack * (1 + chance(Crit))}
script: |
  spawn a unit
  spawn b unit
  expect a Attack is 10
  apply a swing victim=b
  tick 20s
  print b Level * 1000 - Health as damage
`

func TestWeights(t *testing.T) {
	const runs = 2000
	m := play(t, Job{Side: build(swings), Runs: runs, Weights: weights(t, "a:Attack=-2", "a:Crit=0.1", "a:Charm=-5", "b:Attack=5")}).Rows[0].Measures[0]
	crits := math.Sqrt(20 * 0.25 * 0.75)
	assertOnPaper(t, m.Estimate, runs, 250, 10*crits)
	assertOnPaper(t, m.Weights[0].PerPoint, runs, 25, crits)
	// On the same luck, only the tenth of the swings that turn into crits differ.
	assertOnPaper(t, m.Weights[1].PerPoint, runs, 200, 10*math.Sqrt(20*0.1*0.9)/0.1)
	for _, useless := range m.Weights[2:] {
		assert.Equal(t, "{0 0}", fmt.Sprint(useless.PerPoint))
	}
}

func TestAgainstPairsTheRunsAndMatchesMeasuresByName(t *testing.T) {
	patched := build(strings.NewReplacer("-= Attack *", "-= 1 + Attack *", "  print", "  print a 5\n  print").Replace(swings))
	m := play(t, Job{Side: build(swings), Against: patched, Runs: 50}).Rows[0].Measures[0]
	assert.Equal(t, stats.Estimate{Mean: -20}, m.Against.Difference)
	assert.InDelta(t, m.Mean+20, m.Against.Mean, 1e-9)
}

func TestTimeToKillIsGeometric(t *testing.T) {
	m := play(t, Job{Runs: 4000, Side: build(`
effects: {swing: {every: 2s, do: Dead = chance(0.2)}}
script: [spawn a, apply a swing, tick 1h until a Dead, print a $time]`)}).Rows[0].Measures[0]
	assertOnPaper(t, m.Estimate, 4000, 2/0.2, 2*math.Sqrt(0.8)/0.2)
	assert.Equal(t, []float64{2, 2, 8}, []float64{m.Min, m.P5, m.P50})
}

func TestVariedBasesAreSetAtSpawnAndOutlastTheScriptsOwn(t *testing.T) {
	rules := strings.Split(swings, "script:")[0] + "script: [spawn a unit, spawn b unit, spawn c, base a Charm 9, tick, print a Health + Charm, print b Health + Charm, print c Level]"
	var means [][]float64
	for _, row := range play(t, Job{Side: build(rules), Runs: 2, Varied: ranges(t, "Level=2..4", "a:Charm=1..2")}).Rows {
		means = append(means, append(row.At, row.Measures[0].Mean, row.Measures[1].Mean, row.Measures[2].Mean))
	}
	assert.Equal(t, [][]float64{{2, 1, 2001, 2000, 0}, {3, 1.5, 3001.5, 3000, 0}, {4, 2, 4002, 4000, 0}}, means)
}

func TestUntilErrorStopsSoonAfterItIsReached(t *testing.T) {
	result := play(t, Job{Side: build(twoDice), Runs: 1e6, UntilError: 0.01})
	m := result.Rows[0].Measures[0]
	assert.LessOrEqual(t, m.Error, 0.01*m.Mean)
	assert.InEpsilon(t, math.Pow(1.96/0.07, 2)*35/6, result.Runs, 0.1)
	assert.False(t, result.Imprecise)

	result = play(t, Job{Side: build(twoDice), Runs: 1500, UntilError: 0.01})
	assert.Equal(t, 1500, result.Runs)
	assert.True(t, result.Imprecise)
}

func TestTheResultDependsOnTheSeedAlone(t *testing.T) {
	job := Job{Side: duel(), Runs: 100, Seed: 7, Tally: credit(), Weights: weights(t, "a:Attack=0.1"), Varied: ranges(t, "Armor=0.1..1.1")}
	alone := play(t, job)
	job.Workers = 5
	shared := play(t, job)
	assert.Equal(t, alone.Rows[1].Happened, shared.Rows[1].Happened)
	assert.Equal(t, alone.Rows[1].Measures[0].Weights[0].Values, shared.Rows[1].Measures[0].Weights[0].Values)

	values := func(r *Result) []float64 { return r.Rows[1].Measures[0].Values }
	job.First, job.Runs = 37, 20
	assert.Equal(t, values(alone)[37:57], values(play(t, job)))
	job.First, job.Seed = 36, 8
	assert.NotEqual(t, values(alone)[37:57], values(play(t, job)), "neighbouring seeds share no runs")
}

func TestAScriptsSeedRepeatsTheLuckWithinARunOnly(t *testing.T) {
	m := play(t, Job{Runs: 500, Side: build(`script: |
  spawn a
  seed 5
  do a: X = random()
  seed 5
  do a: Y = random()
  expect a X - Y is 0
  seed 6
  do a: Y = random()
  ! expect a X - Y is 0
  print a X`)}).Rows[0].Measures[0]
	assertOnPaper(t, m.Estimate, 500, 0.5, math.Sqrt(1.0/12))
}

func TestARunLeavesNothingForTheNext(t *testing.T) {
	m := play(t, Job{Runs: 40, Side: build(`
instants: {count: N += 1}
script: |
  spawn a
  do a count
  ! print b 1
  ! load s
  spawn b
  save s
  despawn a
  tick 1s
  load s
  print a N + $time`)}).Rows[0].Measures[0]
	assert.Equal(t, stats.Estimate{Mean: 2}, m.Estimate)
}

func TestTheFirstFailureIsNamedAndReplays(t *testing.T) {
	values := play(t, Job{Side: build(twoDice), Runs: 500, First: 100}).Rows[0].Measures[0].Values
	first := uint64(100)
	for values[first-100] != 12 {
		first++
	}
	job := Job{Side: build(strings.Replace(twoDice, "print a X", "print a X, expect a X < 12 is 1", 1)), Runs: 500, First: 100, Workers: 4}
	_, err := job.Play()
	var failure Failure
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, first, failure.Run)
	assert.ErrorContains(t, err, fmt.Sprintf("run %d: expect failed", first))

	var printed float64
	watcher := Watcher{Attach: func(*script.Runner) {}, Measured: func(_ string, x float64) { printed = x }}
	assert.Equal(t, err.Error(), job.Replay(job.Plain(0), first, watcher).Error())
	assert.Equal(t, 12.0, printed)
	assert.NoError(t, job.Replay(job.Plain(0), first+1000, watcher))
}

func TestAConstantIsVariedWithAllThatFollowsFromIt(t *testing.T) {
	rules := "constants: {Level: 1, Twice: 2 * Level}\ntemplates: {unit: {attributes: {X: Twice + 1}}}\nscript: [spawn a unit, print a X]"
	var means []float64
	for _, row := range play(t, Job{Side: build(rules), Runs: 20, Workers: 2, Varied: ranges(t, "Level=2..4")}).Rows {
		means = append(means, row.Measures[0].Mean)
	}
	assert.Equal(t, []float64{5, 7, 9}, means)
}

func TestATimeoutIsCountedForEachMeasureAfterIt(t *testing.T) {
	row := play(t, Job{Runs: 400, Side: build(`
effects: {swing: {every: 1s, do: Dead = chance(0.5)}}
script: [spawn a, apply a swing, print a 7, tick 2s until a Dead, print a Dead, tick 1s until a 1, print a $time]`)}).Rows[0]
	survivors := 400 - int(math.Round(400*row.Measures[1].Mean))
	assert.InDelta(t, 100, survivors, 30)
	assert.Equal(t, []int{0, survivors, survivors}, []int{row.Measures[0].TimedOut, row.Measures[1].TimedOut, row.Measures[2].TimedOut})
}

func TestUntilErrorDoesNotTrustAMeasureThatNeverMoved(t *testing.T) {
	for _, chance := range []string{"0.000001", "0.999999"} {
		result := play(t, Job{Runs: 5000, UntilError: 0.5, Side: build("script: [spawn a, 'do a: Won = chance(" + chance + ")', print a Won]")})
		assert.Equal(t, 5000, result.Runs)
		assert.True(t, result.Imprecise)
		assert.InDelta(t, 3.84/5000, result.Rows[0].Measures[0].Error, 1e-5)
	}
}

func TestEachWarningIsGivenOnce(t *testing.T) {
	job := Job{Side: build("script: [spawn a, despawn a, print a X]"), Runs: 100, Workers: 3}
	record, err := job.Play()
	require.NoError(t, err)
	assert.Len(t, record.Warnings, 1)
}

func TestMeasuresHaveDistinctNames(t *testing.T) {
	b := build("script: [print a X, print a X, '! print b X', print a 1 as a X (2), print b X + 1 as `hit rate`]")
	assert.Equal(t, []string{"a X", "a X (2)", "a X (2) (2)", "hit rate"}, b.Variant(nil).Measures)
}

func TestARunCompilesNothingAndAllocatesLittle(t *testing.T) {
	job := Job{Side: duel(), Tally: credit()}
	v := job.Plain(0)
	samples := newSamples(v, 1)
	p, err := newPlayer(v, 0, job.Tally, func(document.Problem) {})
	require.NoError(t, err)
	run := uint64(0)
	assert.Less(t, testing.AllocsPerRun(100, func() {
		run++
		if p.play(v, run, &samples, 0) != nil {
			t.Fail()
		}
	}), 10.0, "a duel runs some 500 lists of lines, and compiling its script takes hundreds of allocations")
}

// BenchmarkDuel plays whole jobs on one core, loading and summing up included.
func BenchmarkDuel(b *testing.B) {
	for _, counting := range []*tally.Options{credit(), nil} {
		b.Run(fmt.Sprintf("tally=%v", counting != nil), func(b *testing.B) {
			job := Job{Side: duel(), Runs: 1000, Workers: 1, Tally: counting}
			for b.Loop() {
				_, err := job.Play()
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.N*job.Runs)/b.Elapsed().Seconds(), "duels/s")
		})
	}
}

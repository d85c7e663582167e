package sim

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

func build(text string) Build {
	set := rulefile.Read(rulefile.Reader("f", strings.NewReader(text)))
	return Build{set, set.Script}
}

func duel() Build {
	set := rulefile.Read(rulefile.Files("testdata/duel.yaml"))
	return Build{set, set.Script}
}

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
	result, warnings, err := job.Play()
	require.NoError(t, err)
	require.Empty(t, warnings)
	return result
}

// assertOnPaper checks an estimate against the true mean and standard deviation of one run.
func assertOnPaper(t *testing.T, x Estimate, runs int, mean, deviation float64) {
	t.Helper()
	standardError := deviation / math.Sqrt(float64(runs))
	assert.InDelta(t, mean, x.Mean, 4*standardError)
	assert.InEpsilon(t, 1.96*standardError, x.Error, 0.08)
}

const twoDice = "script: [spawn a, 'do a: X = dice(2, 6)', print a X]"

func TestTwoDice(t *testing.T) {
	m := play(t, Job{Build: build(twoDice), Runs: 4000}).Rows[0].Measures[0]
	assertOnPaper(t, m.Estimate, 4000, 7, math.Sqrt(35.0/6))
	assert.Equal(t, []float64{2, 3, 7, 11, 12}, []float64{m.Min, m.P5, m.P50, m.P95, m.Max})
}

func TestTheErrorHoldsTheTruthNineteenTimesInTwenty(t *testing.T) {
	const jobs = 1500 // so the share is 0.95 ± 0.017; with 1.96 in place of Student's t it would be 0.88
	dice, held := build(twoDice), 0.0
	for seed := range uint64(jobs) {
		if m := play(t, Job{Build: dice, Runs: 5, Seed: seed}).Rows[0].Measures[0]; math.Abs(m.Mean-7) <= m.Error {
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
	m := play(t, Job{Build: build(swings), Runs: runs, Weights: weights(t, "a:Attack=-2", "a:Crit=0.1", "a:Charm=-5", "b:Attack=5")}).Rows[0].Measures[0]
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
	m := play(t, Job{Build: build(swings), Against: &patched, Runs: 50}).Rows[0].Measures[0]
	assert.Equal(t, Estimate{-20, 0}, m.Against.Difference)
	assert.InDelta(t, m.Mean+20, m.Against.Mean, 1e-9)
}

func TestTimeToKillIsGeometric(t *testing.T) {
	m := play(t, Job{Runs: 4000, Build: build(`
effects: {swing: {every: 2s, do: Dead = chance(0.2)}}
script: [spawn a, apply a swing, tick 1h until a Dead, print a $time]`)}).Rows[0].Measures[0]
	assertOnPaper(t, m.Estimate, 4000, 2/0.2, 2*math.Sqrt(0.8)/0.2)
	assert.Equal(t, []float64{2, 2, 8}, []float64{m.Min, m.P5, m.P50})
}

func TestVariedBasesAreSetAtSpawnAndOutlastTheScriptsOwn(t *testing.T) {
	rules := strings.Split(swings, "script:")[0] + "script: [spawn a unit, spawn b unit, spawn c, base a Charm 9, tick, print a Health + Charm, print b Health + Charm, print c Level]"
	var means [][]float64
	for _, row := range play(t, Job{Build: build(rules), Runs: 2, Varied: ranges(t, "Level=2..4", "a:Charm=1..2")}).Rows {
		means = append(means, append(row.Bases, row.Measures[0].Mean, row.Measures[1].Mean, row.Measures[2].Mean))
	}
	assert.Equal(t, [][]float64{{2, 1, 2001, 2000, 0}, {3, 1.5, 3001.5, 3000, 0}, {4, 2, 4002, 4000, 0}}, means)
}

func TestUntilErrorStopsSoonAfterItIsReached(t *testing.T) {
	result := play(t, Job{Build: build(twoDice), Runs: 1e6, UntilError: 0.01})
	m := result.Rows[0].Measures[0]
	assert.LessOrEqual(t, m.Error, 0.01*m.Mean)
	assert.InEpsilon(t, math.Pow(1.96/0.07, 2)*35/6, result.Runs, 0.1)
	assert.False(t, result.Imprecise)

	result = play(t, Job{Build: build(twoDice), Runs: 1500, UntilError: 0.01})
	assert.Equal(t, 1500, result.Runs)
	assert.True(t, result.Imprecise)
}

func TestTheResultDependsOnTheSeedAlone(t *testing.T) {
	job := Job{Build: duel(), Runs: 100, Seed: 7, Tally: true, Weights: weights(t, "a:Attack=0.1"), Varied: ranges(t, "Armor=0.1..1.1")}
	alone := play(t, job)
	job.Workers = 5
	assert.Equal(t, alone, play(t, job))

	values := func(r *Result) []float64 { return r.Rows[1].Measures[0].Values }
	job.First, job.Runs = 37, 20
	assert.Equal(t, values(alone)[37:57], values(play(t, job)))
	job.First, job.Seed = 36, 8
	assert.NotEqual(t, values(alone)[37:57], values(play(t, job)), "neighbouring seeds share no runs")
}

func TestAScriptsSeedRepeatsTheLuckWithinARunOnly(t *testing.T) {
	m := play(t, Job{Runs: 500, Build: build(`script: |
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
	m := play(t, Job{Runs: 40, Build: build(`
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
	assert.Equal(t, Estimate{2, 0}, m.Estimate)
}

func TestTheFirstFailureIsNamedAndReplays(t *testing.T) {
	values := play(t, Job{Build: build(twoDice), Runs: 500, First: 100}).Rows[0].Measures[0].Values
	first := uint64(100)
	for values[first-100] != 12 {
		first++
	}
	job := Job{Build: build(strings.Replace(twoDice, "print a X", "print a X, expect a X < 12 is 1", 1)), Runs: 500, First: 100, Workers: 4}
	_, _, err := job.Play()
	var failure Failure
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, first, failure.Run)
	assert.ErrorContains(t, err, fmt.Sprintf("run %d: expect failed", first))

	var log strings.Builder
	assert.Equal(t, err.Error(), job.Replay(first, &log, func(document.Problem) {}).Error())
	assert.Contains(t, log.String(), "rolled dice(2, 6) = 12")
	assert.Contains(t, log.String(), "a X = 12\n")
	assert.NoError(t, job.Replay(first+1000, &log, func(document.Problem) {}))
}

func TestFlowsAndUptimes(t *testing.T) {
	row := play(t, Job{Runs: 20, Tally: true, Credit: []string{"attacker", "caster"}, Build: build(`
templates:
  unit: {attributes: {Health: {base: 100, min: 0, max: 100}, Mana: 50}}
instants:
  take: [Health -= $amount - 1, Health -= 1]
  slap: do self take $amount=5
effects:
  burn: {duration: 3s, every: 1s, do: do self take attacker=caster $amount=4}
  leech: {triggers: [{after: take, as: attacker, do: Health += 1}]}
  stun: {duration: 1s}
  drum: {every: 4s, do: apply self stun}
abilities:
  bolt: {cost: {Mana: 10}, cooldown: 2s, cast: 1s, do: [do victim take attacker=self $amount=20, apply victim burn caster=self]}
script: |
  spawn a unit
  spawn b unit
  do a slap attacker=b
  apply a leech
  apply a drum
  use a bolt victim=b
  tick 2s
  save s
  apply b stun
  load s
  use a bolt victim=b
  tick 8s
  do b: Health -= 100
  despawn b`)}).Rows[0]
	var flows []string
	for _, f := range row.Flows {
		flows = append(flows, fmt.Sprint(f.Route, f.Amount, f.Excess, f.Times, f.Share))
	}
	assert.Equal(t, []string{
		"{b slap  take a Health false} 5 0 1 1",
		"{a bolt  take b Health false} 40 0 2 0.4",
		"{b    b Health false} 36 64 1 0.36",
		"{a burn  take b Health false} 24 0 6 0.24",
		"{a bolt   a Mana false} 20 0 2 1",
		"{a leech after take  a Health true} 5 3 8 1",
	}, flows)
	// The burns run from 1 to 4 and from 3 to 6, and the stuns from 4 to 5 and from 8 to 9.
	assert.Equal(t, []Uptime{{Bearing{"a", "drum"}, 1}, {Bearing{"a", "leech"}, 1}, {Bearing{"a", "stun"}, 0.2}, {Bearing{"b", "burn"}, 0.5}}, row.Uptimes)
}

func TestEachWarningIsGivenOnce(t *testing.T) {
	job := Job{Build: build("script: [spawn a, despawn a, print a X]"), Runs: 100, Workers: 3}
	_, warnings, err := job.Play()
	require.NoError(t, err)
	assert.Len(t, warnings, 1)
}

func TestMeasuresHaveDistinctNames(t *testing.T) {
	b := build("script: [print a X, print a X, '! print b X', print a 1 as a X (2), print b X + 1 as `hit rate`]")
	assert.Equal(t, []string{"a X", "a X (2)", "a X (2) (2)", "hit rate"}, b.measures())
}

func TestEstimates(t *testing.T) {
	x := estimate([]float64{1, 2, 6})
	assert.InDelta(t, 3, x.Mean, 1e-12)
	assert.InDelta(t, 4.3027*math.Sqrt(7.0/3), x.Error, 1e-12)
	assert.Equal(t, Estimate{0.1, 0}, estimate([]float64{0.1, 0.1, 0.1}))
	assert.True(t, math.IsNaN(estimate([]float64{5}).Error))
	assert.InEpsilon(t, x.Error*1e300, estimate([]float64{1e300, 2e300, 6e300}).Error, 1e-12)
	for freedom, want := range map[int]float64{10: 2.2281, 30: 2.0423, 1000: 1.9623} {
		assert.InDelta(t, want, studentT(freedom), 3e-4)
	}
}

func TestARunCompilesNothingAndAllocatesLittle(t *testing.T) {
	job := Job{Build: duel(), Tally: true, Credit: []string{"attacker", "caster"}}
	s := newStudy(&job)
	p, err := newPlayer(&job, &job.Build, s.warn)
	require.NoError(t, err)
	run := uint64(0)
	assert.Less(t, testing.AllocsPerRun(100, func() {
		if run++; p.play(s.variants[0], run, func(int, float64) {}) != nil {
			t.Fail()
		}
	}), 40.0, "a duel has some 500 records, and compiling its script takes hundreds of allocations")
}

// BenchmarkDuel plays whole jobs on one core, loading and summing up included.
func BenchmarkDuel(b *testing.B) {
	for _, tally := range []bool{true, false} {
		b.Run(fmt.Sprintf("tally=%v", tally), func(b *testing.B) {
			job := Job{Build: duel(), Runs: 1000, Workers: 1, Tally: tally, Credit: []string{"attacker", "caster"}}
			for b.Loop() {
				_, _, err := job.Play()
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.N*job.Runs)/b.Elapsed().Seconds(), "duels/s")
		})
	}
}

package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

const openingRules = `
templates:
  unit: {attributes: {Health: {base: 100, min: 0}, Power: 5}}
instants:
  hit: Health -= Power@attacker * (1 + chance(0.3))
effects:
  ring: {modifiers: Power += 2, on_apply: Health -= 1}
  thorns: {triggers: [{after: hit, do: Health@attacker -= 1}]}
  burn: {duration: 5s, every: 1s, do: Health -= Power@caster}
  fussy: {params: {mood: random()}, requires: $mood > 0.5, modifiers: Power += 10}
abilities:
  ignite: {cast: 1s, cooldown: 3s, do: apply Foe burn caster=self}
script: |
  spawn a unit
  spawn b unit
  link a Foe b
`

const openingFight = `
  do b hit attacker=a
  tick 2s
  apply b ring
  do b hit attacker=a
  tick 10s
  print a Health
  print b Health
`

func TestRunsAfterARestoredOpeningEqualWholeRuns(t *testing.T) {
	for name, test := range map[string]struct {
		setUp  string
		played int // commands that each later run has to play
	}{
		"gear":                   {"  apply a ring\n  apply b thorns\n  base b Power 7", 7},
		"writes and a cast":      {"  do a: Health -= 10\n  use a ignite\n  ! use a ignite", 7},
		"an effect that is gone": {"  apply a ring\n  remove a ring", 7},
		"a roll that is refused": {"  apply a ring\n  do a: apply self fussy\n  apply a ring", 9},
		"time":                   {"  apply b burn caster=a\n  tick 1s\n  apply a ring", 9},
		"a save that is loaded":  {"  apply b burn caster=a\n  save s\n  apply a ring\n  load s", 10},
	} {
		t.Run(name, func(t *testing.T) {
			const runs = 12
			job := Job{Side: build(openingRules + test.setUp + openingFight), Tally: credit()}
			v := job.Plain(0)
			newcomer := func() *player {
				p, err := newPlayer(v, 0, job.Tally, func(warning document.Problem) { t.Error(warning) })
				require.NoError(t, err)
				return p
			}
			veteran := newcomer()
			for run := range uint64(runs) {
				assert.Equal(t, playOne(t, newcomer(), v, run), playOne(t, veteran, v, run), "run %d", run)
			}
			assert.Len(t, veteran.fight, test.played)
		})
	}
}

func playOne(t *testing.T, p *player, v *Variant, run uint64) Samples {
	samples := newSamples(v, 1)
	require.NoError(t, p.play(v, run, &samples, 0))
	p.tally.MoveTo(samples.Totals)
	require.NotEmpty(t, samples.Totals)
	return samples
}

func TestNothingIsWarnedOfBetweenTwoCommandsOfASetUp(t *testing.T) {
	side := build(`
templates:
  unit: {attributes: {Speed: 0, Swing: 6}, modifiers: [Swing /= Speed]}
effects:
  sheath: {}
  sword: {params: {speed: "roll(2, 3)"}, modifiers: Speed += $speed}
script: [spawn a unit, apply a sheath, apply a sword, tick 1s, print a Swing]`)
	swing := play(t, Job{Side: side, Runs: 40, Workers: 2}).Rows[0].Measures[0]
	assert.Equal(t, []float64{2, 3}, []float64{swing.Min, swing.Max})
}

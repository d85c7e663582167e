package script

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

const playedFight = `
templates: {orc: {attributes: {Health: 100, Turns: 0}}}
effects:
  burn: {every: 700ms, do: ["Health -= roll(5, 9)"]}
  plan: {every: 1, clock: turn, do: [Turns += 1]}
script: |
  spawn a orc
  apply a burn
  apply a plan
  tick 1m until a $time >= 1
  print a $time
  advance a turn 3
  print a $time + Turns
  tick 1500ms
  tick 1m until a Health <= 0
  print a $time
  print a Health
  advance a turn 5000
  print a Turns
`

func loadForPlayback(t *testing.T, text string) (*Runner, []document.Text, *strings.Builder) {
	var printed strings.Builder
	set := rulefile.Read(rulefile.Reader("fight.yaml", strings.NewReader(text)))
	runner := New(gauge.New(), &printed, func(p document.Problem) { t.Error(p) })
	require.Empty(t, runner.Load(set))
	return runner, set.Script, &printed
}

func TestAPlaybackComesOutAsARunHoweverItsTimeIsSliced(t *testing.T) {
	runner, lines, want := loadForPlayback(t, playedFight)
	require.NoError(t, runner.Run(lines))

	const skipping = 0
	for _, slice := range []time.Duration{170 * time.Millisecond, 700 * time.Millisecond, 24 * time.Hour, skipping} {
		runner, lines, got := loadForPlayback(t, playedFight)
		playback := runner.Playback(lines, func(p document.Problem) { t.Error(p) })
		for len(playback.Rest()) > 0 {
			require.NoError(t, playback.Pass(slice))
			if slice == skipping {
				playback.Hurry()
			}
		}
		assert.Equal(t, want.String(), got.String(), slice)
	}
}

func TestAPlaybackWaitsAtATickAndNoticesAnEdit(t *testing.T) {
	runner, lines, printed := loadForPlayback(t, `script:
  - spawn a
  - base a Health 5
  - expect a Health is 6
  - tick 1m until a Health <= 0
  - print a $time`)
	var failures []int
	playback := runner.Playback(lines, func(p document.Problem) { failures = append(failures, p.Line) })
	require.NoError(t, playback.Pass(2*time.Second))
	wait, _ := playback.Waiting()
	assert.Equal(t, Wait{Line: lines[3], Left: 58 * time.Second}, wait)
	assert.Equal(t, []int{4}, failures)

	require.NoError(t, runner.Line("base a Health 0"))
	require.NoError(t, playback.Pass(time.Second))
	assert.Equal(t, "2\n", printed.String())
	assert.Equal(t, 3*time.Second, runner.Engine().Now(), "time goes on after the script")
}

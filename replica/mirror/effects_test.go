package mirror_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/replica/internal/message"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

func burning(entity uint64) message.Bar {
	return message.Bar{Entity: entity, At: 9 * time.Second, Effects: []message.Effect{{Name: 1, Stacks: 2, Left: int64(4 * time.Second), Rate: 2}}}
}

// withBars returns a delta at 10 s that follows on from full, and removes bob.
func withBars(bars ...message.Bar) []byte {
	return encode(message.Message{
		Sequence: 6, Link: 77, Entities: entities{{Number: 3, Action: message.Remove}},
		Effects: &message.Effects{Now: 10 * time.Second, Names: []string{"burn"}, Bars: bars},
	})
}

func TestEffectsCountDownAtTheirRateAndStopAtZero(t *testing.T) {
	m := joined(t)
	changed, err := m.Apply(withBars(burning(0)))
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"ada", "bob"}, changed)
	for _, left := range []time.Duration{2 * time.Second, 500 * time.Millisecond, 0, 0} {
		assert.Equal(t, []mirror.Effect{{Name: "burn", Stacks: 2, Left: left, Rate: 2}}, m.Effects("ada"))
		m.Advance(750 * time.Millisecond)
	}
	assert.Empty(t, m.Effects("bob"))
}

func TestNonsenseAboutEffectsIsRefusedWhole(t *testing.T) {
	with := func(change func(*message.Effect)) message.Bar {
		bar := burning(0)
		change(&bar.Effects[0])
		return bar
	}
	for want, bar := range map[string]message.Bar{
		"entity 1 has effects, and is not there": burning(1),
		"entity 3 has effects, and is not there": burning(3),
		"has no name":                            with(func(fx *message.Effect) { fx.Name = 0 }),
		"name 2, which was never given":          with(func(fx *message.Effect) { fx.Clock = 2 }),
		"NaN is no effect's rate":                with(func(fx *message.Effect) { fx.Rate = math.NaN() }),
		"-1 is no effect's rate":                 with(func(fx *message.Effect) { fx.Rate = -1 }),
		"an effect's time left":                  with(func(fx *message.Effect) { fx.Left = -1 }),
	} {
		err := refused(t, withBars(bar))
		assert.ErrorIs(t, err, mirror.ErrDamaged)
		assert.ErrorContains(t, err, want)
	}
}

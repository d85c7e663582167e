package plugin

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

type number uint32

func (n number) ID() uint32 { return uint32(n) }

// openWorld is as much of a world as an Update needs.
type openWorld struct{ World[number] }

func (openWorld) Installed() bool { return true }
func (openWorld) Locked() bool    { return false }

func TestAnUpdateLooksUpOnlyTheReadComponentsThatChanged(t *testing.T) {
	type speed struct {
		Value float64 `gauge:"read=Speed"`
	}
	core := New[number](gauge.New(), openWorld{})
	components, lookups := make([]speed, 1001), 0
	_, err := Derive(core, func() func(number) *speed {
		return func(n number) *speed { lookups++; return &components[n] }
	})
	require.NoError(t, err)
	batch, err := core.SpawnBatch(nil, 1000)
	require.NoError(t, err)
	for i, a := range batch {
		core.Bind(number(i+1), a)
	}
	update := func() int {
		lookups = 0
		_, err := core.Update(0)
		require.NoError(t, err)
		return lookups
	}
	require.Equal(t, 1000, update())
	require.Zero(t, update())
	require.NoError(t, batch[4].SetBaseByName("Speed", 3))
	require.Equal(t, 1, update())
	require.Equal(t, speed{3}, components[5])
}

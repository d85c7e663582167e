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
	_, err := Derive(core, func() Column[number, speed] {
		return Column[number, speed]{Locate: func(attributes []gauge.Attributes, found []*speed) {
			for i, a := range attributes {
				lookups, found[i] = lookups+1, &components[core.Owner(a)]
			}
		}}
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

func TestAPeakLeavesNoWorkBehindAndCompactNoRoom(t *testing.T) {
	type purse struct {
		Gold float64 `gauge:"write=Gold"`
	}
	core := New[number](gauge.New(), openWorld{})
	components, lookups := make([]purse, 5001), 0
	d, err := Derive(core, func() Column[number, purse] {
		return Column[number, purse]{
			Holders: func() []number { return []number{1, 2, 3} },
			Locate: func(attributes []gauge.Attributes, found []*purse) {
				for i, a := range attributes {
					if lookups, found[i] = lookups+1, nil; core.Owner(a) != 0 {
						found[i] = &components[core.Owner(a)]
					}
				}
			},
		}
	})
	require.NoError(t, err)
	batch, err := core.SpawnBatch(nil, 5000)
	require.NoError(t, err)
	for i, a := range batch {
		core.Bind(number(i+1), a)
	}
	for n := number(4); n <= 5000; n++ {
		core.Release(n)
	}
	for range 2 {
		lookups = 0
		_, err = core.Update(0)
		require.NoError(t, err)
	}
	require.Equal(t, 3, lookups)
	require.NoError(t, core.Compact())
	require.Less(t, cap(core.byID)+cap(core.byIndex)+cap(d.synced)+cap(d.queue), 20)
}

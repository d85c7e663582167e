package derive_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/derive"
	"github.com/archegauge/arche-gauge/gauge"
)

type shot struct {
	Speed  float64
	Flight time.Duration
	Blast  struct{ Radius int }
	Ammo   int     `gauge:"write"`
	Luck   float64 `gauge:"read=Luck"`
	Drawn  bool    `gauge:"-"`
	Sprite string
	frame  int
}

func TestATagOnAStructBindsItsFieldsUnderThatName(t *testing.T) {
	type Bow struct {
		Shot shot `gauge:"read=Arrow{FIRE}"`
		Alt  shot `gauge:"read"`
	}
	b, a := bound[Bow](t)
	for name, x := range map[string]float64{
		"Arrow.Speed": 2, "Arrow.Flight": 1.5, "Arrow.Blast.Radius": 3, "Arrow.Ammo": 4, "Arrow.Drawn": 1, "Arrow.frame": 1, "Luck": 5, "Bow.Alt.Speed": 6,
	} {
		require.NoError(t, a.SetBaseByName(name, x))
	}
	_, err := a.Add("torch", gauge.Modifier{Attribute: "Arrow.Speed", Tags: "FIRE", Value: gauge.Number(10)})
	require.NoError(t, err)

	got := Bow{Shot: shot{Sprite: "arrow", frame: 7}}
	require.NoError(t, b.Read(a, &got))
	want := Bow{Shot: shot{Speed: 12, Flight: 1500 * time.Millisecond, Ammo: 4, Luck: 5, Sprite: "arrow", frame: 7}, Alt: shot{Speed: 6, Luck: 5}}
	want.Shot.Blast.Radius = 3
	assert.Equal(t, want, got)

	got.Shot.Speed--
	assert.False(t, b.Moved(&got, &want))
	got.Shot.Ammo--
	assert.True(t, b.Moved(&got, &want))
	_, err = b.Write(a, &got, &want)
	require.NoError(t, err)
	assert.Equal(t, 3.0, a.GetByName("Arrow.Ammo"))
}

func TestTagsThatCannotBeReachedAreReported(t *testing.T) {
	type node struct{ Next *node }
	type Quiver struct {
		Count   int `gauge:"read"`
		Nocked  *shot
		Slots   [2]shot
		ByName  map[string][]shot
		Target  *shot `gauge:"-"`
		List    *node
		Carrier gauge.Attributes
	}
	e := gauge.New()
	var reports []error
	e.SetReportHandler(func(r gauge.Report) { reports = append(reports, r.Err) })
	_, err := derive.Bind[Quiver](e)
	require.NoError(t, err)
	require.Len(t, reports, 1)
	assert.ErrorContains(t, reports[0], "field Quiver.Nocked, Quiver.Slots, Quiver.ByName: tags behind a pointer")
}

func TestADurationIsInSecondsOnlyWithTheOption(t *testing.T) {
	type cast struct {
		Time  time.Duration `gauge:"write=X, seconds"`
		Fire  time.Duration `gauge:"read=X{FIRE},seconds"`
		Plain time.Duration `gauge:"read=X"`
	}
	b, a := bound[cast](t)
	var got cast
	for x, want := range map[float64]cast{
		1.5:    {1500 * time.Millisecond, 1500 * time.Millisecond, 1},
		-1.001: {-1001 * time.Millisecond, -1001 * time.Millisecond, -1},
		1e10:   {math.MaxInt64, math.MaxInt64, 1e10},
		-1e305: {math.MinInt64, math.MinInt64, math.MinInt64},
	} {
		require.NoError(t, a.SetBaseByName("X", x))
		require.NoError(t, b.Read(a, &got))
		assert.Equal(t, want, got, x)
	}
	synced := got
	got.Time = 1100 * time.Millisecond
	_, err := b.Write(a, &got, &synced)
	require.NoError(t, err)
	assert.Equal(t, 1.1, a.GetByName("X"))
}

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

func bound[T any](t *testing.T, attributes ...gauge.Attribute) (*derive.Binding[T], gauge.Attributes) {
	t.Helper()
	e := gauge.New()
	_, err := e.Tags().Define("FIRE")
	require.NoError(t, err)
	b, err := derive.Bind[T](e)
	require.NoError(t, err)
	a, err := e.Spawn(e.MustTemplate(gauge.TemplateSpec{Name: "unit", Attributes: attributes}))
	require.NoError(t, err)
	return b, a
}

func TestNumbersTruncateAndSaturate(t *testing.T) {
	type level int8
	type all struct {
		F32 float32 `gauge:"read=X"`
		I8  level   `gauge:"read=X"`
		I64 int64   `gauge:"read=X"`
		U8  uint8   `gauge:"read=X"`
		U64 uint64  `gauge:"read=X"`
		Set bool    `gauge:"read=X"`
	}
	b, a := bound[all](t)
	for x, want := range map[float64]all{
		0:                  {},
		2.75:               {2.75, 2, 2, 2, 2, true},
		-2.75:              {-2.75, -2, -2, 0, 0, true},
		114.99999999999999: {115, 115, 115, 115, 115, true},
		128:                {128, 127, 128, 128, 128, true},
		256:                {256, 127, 256, 255, 256, true},
		-129:               {-129, -128, -129, 0, 0, true},
		1 << 63:            {1 << 63, 127, math.MaxInt64, 255, 1 << 63, true},
		1 << 64:            {1 << 64, 127, math.MaxInt64, 255, math.MaxUint64, true},
		1e300:              {math.MaxFloat32, 127, math.MaxInt64, 255, math.MaxUint64, true},
		-1e300:             {-math.MaxFloat32, -128, math.MinInt64, 0, 0, true},
	} {
		var got all
		require.NoError(t, a.SetBaseByName("X", x))
		require.NoError(t, b.Read(a, &got))
		assert.Equal(t, want, got, x)
	}
}

func TestDefaultNamesFollowNestingAndUntaggedFieldsStay(t *testing.T) {
	type speed float64
	type common struct {
		Speed speed `gauge:"read"`
	}
	type Unit struct {
		common
		Mana struct {
			Max int `json:"max" gauge:"read"`
		}
		Fire    float64 `gauge:"read = Damage{fire}"`
		Name    string
		Skipped common `gauge:"-"`
	}
	b, a := bound[Unit](t, gauge.Attribute{Name: "Unit.Speed", Base: gauge.Number(3)}, gauge.Attribute{Name: "Unit.Mana.Max", Base: gauge.Number(4)})
	_, err := a.Add("torch", gauge.Modifier{Attribute: "Damage", Tags: "FIRE", Value: gauge.Number(5)})
	require.NoError(t, err)
	got := Unit{Name: "Ada"}
	require.NoError(t, b.Read(a, &got))
	want := Unit{common: common{3}, Fire: 5, Name: "Ada"}
	want.Mana.Max = 4
	assert.Equal(t, want, got)
	assert.False(t, b.Writes())
}

func TestOnlyFieldsThatMovedAreWrittenAndTogether(t *testing.T) {
	type unit struct {
		Health float32 `gauge:"write=Health"`
		Max    uint    `gauge:"write=MaxHealth"`
		Gold   int     `gauge:"write=Gold"`
		Awake  bool    `gauge:"write=Awake"`
	}
	b, a := bound[unit](t,
		gauge.Attribute{Name: "MaxHealth", Base: gauge.Number(100)},
		gauge.Attribute{Name: "Health", Base: gauge.Number(100), Max: gauge.Formula("MaxHealth")},
		gauge.Attribute{Name: "Gold", Base: gauge.Number(7.5)},
	)
	var c unit
	require.NoError(t, b.Read(a, &c))
	synced := c
	moved, err := b.Write(a, &c, &synced)
	require.NoError(t, err)
	assert.False(t, moved)

	c.Health, c.Max, c.Awake = 110, 110, true
	moved, err = b.Write(a, &c, &synced)
	require.NoError(t, err)
	assert.True(t, moved)
	assert.Equal(t, c, synced)
	assert.Equal(t, []float64{110, 7.5, 1}, []float64{a.GetByName("Health"), a.GetByName("Gold"), a.GetByName("Awake")})

	c.Health, c.Gold = float32(math.Inf(1)), -1
	_, err = b.Write(a, &c, &synced)
	assert.ErrorIs(t, err, gauge.ErrNotFinite)
	assert.Equal(t, 7.5, a.GetByName("Gold"))
}

type (
	noInputs   struct{}
	badInput   struct{}
	onCopy     struct{}
	explosive  struct{}
	wrongWrite struct{}
	withSlice  struct{ Items []int }
)

func (*noInputs) ReadAttributes(gauge.Attributes)                    {}
func (*badInput) ReadAttributes(gauge.Attributes)                    {}
func (*badInput) Inputs() []string                                   { return []string{"A{FIRE"} }
func (onCopy) ReadAttributes(gauge.Attributes)                       {}
func (onCopy) Inputs() []string                                      { return nil }
func (*explosive) ReadAttributes(gauge.Attributes)                   {}
func (*explosive) Inputs() []string                                  { panic("boom") }
func (*wrongWrite) WriteAttributes(gauge.Attributes)                 {}
func (*withSlice) WriteAttributes(gauge.Attributes, withSlice) error { return nil }

func refused[T any](t *testing.T, want string) {
	t.Helper()
	e := gauge.New()
	_, err := e.Tags().Define("FIRE")
	require.NoError(t, err)
	_, err = derive.Bind[T](e)
	assert.ErrorIs(t, err, gauge.ErrInvalid)
	assert.ErrorContains(t, err, want)
}

func TestABadTypeIsRefusedWithItsPlaceAndCause(t *testing.T) {
	refused[float64](t, "not a struct")
	refused[struct{ X int }](t, "no gauge tag")
	refused[struct {
		X int `gauge:"raed"`
	}](t, `X: tag "raed": it must be read, write`)
	refused[struct {
		X int `gauge:"read,write"`
	}](t, "either read or write")
	refused[struct {
		X int `gauge:"read="`
	}](t, "not the name of an attribute")
	refused[struct {
		X int `gauge:"read=Strength@Wielder"`
	}](t, "not the name of an attribute")
	refused[struct {
		X int `gauge:"read=A{FIER}"`
	}](t, "FIRE")
	refused[struct {
		X int `gauge:"write=A{FIRE}"`
	}](t, "takes no query")
	refused[struct {
		X string `gauge:"read"`
	}](t, "the field is a string")
	refused[struct {
		x int `gauge:"read"`
	}](t, "x: only an exported field")
	refused[struct {
		inner struct {
			X int `gauge:"read"`
		}
	}](t, "inner.X: only an exported field")
	refused[struct {
		X, Y int `gauge:"write=A"`
	}](t, "Y: another field already writes A")
	refused[struct {
		X float64 `gauge:"read,seconds"`
	}](t, "seconds is for a time.Duration")
	refused[struct {
		X time.Duration `gauge:"read=A,secs"`
	}](t, `unknown option "secs"`)
	refused[struct {
		X time.Time `gauge:"read"`
	}](t, "time.Time has no exported float")
	refused[struct{ Shot *shot }](t, "Shot: tags behind a pointer")
	refused[noInputs](t, "needs Inputs()")
	refused[badInput](t, "must end with }")
	refused[onCopy](t, "pointer receiver")
	refused[explosive](t, "boom")
	refused[wrongWrite](t, "needs WriteAttributes(")
	refused[withSlice](t, "must be comparable")
}

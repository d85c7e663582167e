package num_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

func TestRoundingForgivesFloatError(t *testing.T) {
	for x, want := range map[float64][4]float64{ // floor, ceil, round, trunc
		2.5:                {2, 3, 3, 2},
		-2.5:               {-3, -2, -3, -2},
		2.4999999999:       {2, 3, 3, 2},
		2.49999999:         {2, 3, 2, 2},
		114.99999999999999: {115, 115, 115, 115},
		110.00000000000001: {110, 110, 110, 110},
		-6.9999999999:      {-7, -7, -7, -7},
		0.99999999:         {0, 1, 1, 0},
		114999999.99999999: {115e6, 115e6, 115e6, 115e6},
		1e15 + 0.125:       {1e15, 1e15, 1e15, 1e15},
		-1e-12:             {0, 0, 0, 0},
		-0.3:               {-1, 0, 0, 0},
	} {
		for i, got := range [4]float64{num.Floor(x), num.Ceil(x), num.Round(x), num.Trunc(x)} {
			assert.Equal(t, num.Format(want[i]), num.Format(got), "rounding %d of %v", i, x)
		}
	}
}

func TestIntegersStayThemselvesAtEveryMagnitude(t *testing.T) {
	for _, round := range []func(float64) float64{num.Floor, num.Ceil, num.Round, num.Trunc} {
		for e := range 1025 {
			power := math.Ldexp(1, e)
			for _, x := range []float64{power - 1, power, power + 1, -power - 1} {
				require.Equal(t, x, round(x))
			}
		}
		assert.True(t, math.IsNaN(round(math.NaN())))
	}
}

func TestComparisonsForgiveFloatError(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range []struct {
		a, b        float64
		less, equal bool
	}{
		{0.3, 0.30000000000000004, false, true}, {0, 1e-9, false, true}, {0, 2e-9, true, false},
		{1e12, 1e12 + 0.0005, false, true}, {1e12, 1e12 + 0.002, true, false},
		{inf, inf, false, true}, {math.MaxFloat64, inf, true, false}, {-inf, inf, true, false},
		{nan, nan, false, false}, {1, nan, false, false},
	} {
		assert.Equal(t,
			[]bool{c.equal, c.equal, c.less, c.less, c.less || c.equal, c.less || c.equal, false, c.equal},
			[]bool{
				num.Equal(c.a, c.b), num.Equal(c.b, c.a), num.Less(c.a, c.b), num.Greater(c.b, c.a),
				num.LessEqual(c.a, c.b), num.GreaterEqual(c.b, c.a), num.Less(c.b, c.a), num.LessEqual(c.b, c.a),
			}, "%v and %v", c.a, c.b)
	}
}

func TestFormatIsPlainAndReadsBackExactly(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 115e6: "115000000", -0.000025: "-0.000025", 1e21: "1e+21", 1e-7: "1e-07"} {
		assert.Equal(t, want, num.Format(x))
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		if x := math.Float64frombits(r.Uint64()); num.Finite(x) {
			back, err := strconv.ParseFloat(num.Format(x), 64)
			require.NoError(t, err)
			require.Equal(t, x, back)
		}
	}
}

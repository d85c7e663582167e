package num_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

func precise(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }

// preciseExp sums the series of e^(x / 2^20) and squares it twenty times.
func preciseExp(x *big.Float) *big.Float {
	small, term, total := new(big.Float).SetMantExp(x, -20), precise(1), precise(1)
	for n := 1; n < 16; n++ {
		total.Add(total, term.Quo(term.Mul(term, small), precise(float64(n))))
	}
	for range 20 {
		total.Mul(total, total)
	}
	return total
}

// preciseLog improves a rough logarithm by Newton's method.
func preciseLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	y := precise(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 2 {
		step := precise(x)
		y.Add(y, step.Sub(step.Quo(step, preciseExp(y)), precise(1)))
	}
	return y
}

func ulpsOff(got float64, want *big.Float) float64 {
	gap := precise(got)
	off, _ := gap.Quo(gap.Sub(gap, want), precise(math.Nextafter(math.Abs(got), math.Inf(1))-math.Abs(got))).Float64()
	return math.Abs(off)
}

func TestExpLogAndPowAreAccurateAndTheSameEverywhere(t *testing.T) {
	r, digest := rand.New(rand.NewPCG(5, 6)), fnv.New64a()
	signed := func() float64 { return float64(r.Int64N(1<<53)-1<<52) / (1 << 52) }
	for i := range 4000 {
		power := signed() * []float64{1e-6, 1, 20, 700}[i%4]
		x := []float64{1 + math.Ldexp(signed(), -1-r.IntN(40)), 2 + signed(), math.Ldexp(2+signed(), r.IntN(2080)-1060)}[i%3]
		y := power / num.Log(x)
		if i%7 == 0 && i%3 != 2 {
			y = float64(r.IntN(9) - 4)
		}
		log := preciseLog(x)
		require.Less(t, ulpsOff(num.Exp(power), preciseExp(precise(power))), 0.6, "exp(%v)", power)
		require.Less(t, ulpsOff(num.Log(x), log), 0.6, "log(%v)", x)
		require.Less(t, ulpsOff(num.Pow(x, y), preciseExp(log.Mul(log, precise(y)))), 0.6, "pow(%v, %v)", x, y)
		fmt.Fprintln(digest, num.Exp(power), num.Log(x), num.Pow(x, y))
	}
	// Recorded on amd64: any platform that rounds one step differently fails here.
	assert.Equal(t, "0658b60b2accb5b2", fmt.Sprintf("%016x", digest.Sum64()))
}

func TestPowIsExactWhenTheResultIsRepresentable(t *testing.T) {
	for base := int64(2); base < 300; base++ {
		for n, want := 1, base; want < 1<<53; n, want = n+1, want*base {
			x, y := float64(base), float64(n)
			require.Equal(t, float64(want), num.Pow(x, y), "%v^%v", x, y)
			require.Equal(t, float64(want), num.Pow(x*x*x*x, y/4), "%v^%v", x*x*x*x, y/4)
			require.Equal(t, math.Ldexp(float64(want), -3*n)*float64(1-n%2*2), num.Pow(-x/8, y), "%v^%v", -x/8, y)
		}
	}
	for e := -1074; e < 1024; e++ {
		require.Equal(t, math.Ldexp(1, e), num.Pow(2, float64(e)))
	}
	assert.Equal(t, 1e22, num.Pow(10, 22))
}

func TestSpecialCasesAreThoseOfPackageMath(t *testing.T) {
	inf := math.Inf(1)
	special := []float64{0, math.Copysign(0, -1), 1, -1, inf, -inf, math.NaN()}
	others := append([]float64{0.25, -0.25, 0.5, 2, -2, 3, -3, 1e300, -1e300}, special...)
	for _, a := range special {
		for _, b := range others {
			assert.Equal(t, num.Format(math.Pow(a, b)), num.Format(num.Pow(a, b)), "%v^%v", a, b)
			assert.Equal(t, num.Format(math.Pow(b, a)), num.Format(num.Pow(b, a)), "%v^%v", b, a)
		}
		assert.Equal(t, num.Format(math.Log(a)), num.Format(num.Log(a)), "log(%v)", a)
	}
	for x, want := range map[float64]float64{0: 1, 1: math.E, 709.8: inf, inf: inf, -745: 5e-324, -746: 0, -inf: 0} {
		assert.Equal(t, want, num.Exp(x), "exp(%v)", x)
	}
	assert.True(t, math.IsNaN(num.Exp(math.NaN())))
	assert.True(t, math.IsNaN(num.Pow(-8, 1.0/3)))
	assert.Equal(t, []float64{inf, 0, -inf}, []float64{num.Pow(1+0x1p-52, 1e308), num.Pow(-2, -1e308), num.Pow(-10, 309)})
}

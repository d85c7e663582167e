package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEstimates(t *testing.T) {
	x := Of([]float64{1, 2, 6})
	assert.InDelta(t, 3, x.Mean, 1e-12)
	assert.InDelta(t, 4.3027*math.Sqrt(7.0/3), x.Error, 1e-12)
	assert.Equal(t, Estimate{0.1, 0}, Of([]float64{0.1, 0.1, 0.1}))
	assert.True(t, math.IsNaN(Of([]float64{5}).Error))
	assert.InEpsilon(t, x.Error*1e300, Of([]float64{1e300, 2e300, 6e300}).Error, 1e-12)
	for freedom, want := range map[int]float64{10: 2.2281, 30: 2.0423, 1000: 1.9623} {
		assert.InDelta(t, want, studentT(freedom), 3e-4)
	}
}

// The chance of each count is known, so this is the true coverage and not a sample of it.
func TestTheErrorOfARareEventHoldsTheTruth(t *testing.T) {
	for _, runs := range []int{20, 1000, 5000} {
		for _, chance := range []float64{0.0002, 0.001, 0.01, 0.1, 0.5, 0.999} {
			held := 0.0
			for wins := range runs + 1 {
				if x := Share(wins, runs); math.Abs(x.Mean-chance) <= x.Error {
					held += binomial(wins, runs, chance)
				}
			}
			assert.Greater(t, held, 0.945, "%d runs at %v", runs, chance)
		}
	}
	assert.Equal(t, Share(1, 4), Of([]float64{0, 1, 0, 0}))
	assert.InEpsilon(t, 1.96*0.5/100, Share(5000, 10000).Error, 0.001, "it is no wider than it has to be")
}

func binomial(wins, runs int, chance float64) float64 {
	logFactorial := func(n int) float64 {
		x, _ := math.Lgamma(float64(n + 1))
		return x
	}
	ways := logFactorial(runs) - logFactorial(wins) - logFactorial(runs-wins)
	return math.Exp(ways + float64(wins)*math.Log(chance) + float64(runs-wins)*math.Log1p(-chance))
}

func TestASumDoesNotDependOnTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, 500)
	for i := range values {
		values[i] = math.Ldexp(random.Float64(), random.IntN(80))
	}
	inParts := func(parts int) Estimate {
		random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
		numbers, squares := make([]Sum, parts+1), make([]Sum, parts+1)
		for i, x := range values {
			numbers[i%parts].Add(x)
			squares[i%parts].AddSquare(x)
		}
		for i := range parts {
			numbers[parts].Merge(numbers[i])
			squares[parts].Merge(squares[i])
		}
		return FromSums(numbers[parts], squares[parts], len(values))
	}
	whole := inParts(1)
	assert.Equal(t, whole, inParts(7))
	assert.InEpsilon(t, Of(values).Mean, whole.Mean, 1e-12)
	assert.InEpsilon(t, Of(values).Error, whole.Error, 1e-12)
}

func TestSumsOfLikeNumbersHaveNoErrorAndAnOverflowIsNoNumber(t *testing.T) {
	of := func(x float64) Estimate {
		var numbers, squares Sum
		for range 10 {
			numbers.Add(x)
			squares.AddSquare(x)
		}
		return FromSums(numbers, squares, 10)
	}
	assert.Equal(t, Estimate{0.1, 0}, of(0.1))
	assert.Equal(t, 1e200, of(1e200).Mean)
	assert.True(t, math.IsNaN(of(1e200).Error))
	assert.True(t, math.IsInf(of(math.MaxFloat64).Mean, 1))
}

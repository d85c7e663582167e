package standin

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

func (t *table) addReducer(e *gauge.Engine, s rulefile.StandIn) {
	t.reducers[s.Name] = builtInReducer(s.Lines[0].Value)
	// The only error is that the name is taken, by the game or by an earlier load.
	_ = e.DefineReducer(s.Name, func(values []float64) float64 { return t.reducers[s.Name](values) })
}

// builtInReducer returns a Go function that does what a built-in reducer does, or
// nil for any other name. The values come in ascending order.
func builtInReducer(name string) func(values []float64) float64 {
	switch gauge.Reducer(name) {
	case gauge.ReduceSum:
		return sum
	case gauge.ReduceProduct:
		return product
	case gauge.ReduceMin:
		return func(values []float64) float64 { return sum(values[:min(len(values), 1)]) }
	case gauge.ReduceMax:
		return func(values []float64) float64 { return sum(values[max(len(values)-1, 0):]) }
	}
	return nil
}

func sum(values []float64) float64 {
	total := 0.0
	for _, x := range values {
		total += x
	}
	return total
}

func product(values []float64) float64 {
	total := 1.0
	for _, x := range values {
		total = float64(total * (1 + x)) // the conversion keeps the processor from fusing
	}
	return total
}

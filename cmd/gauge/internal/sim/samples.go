package sim

import "github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"

// Samples are what some runs of one variant came to.
type Samples struct {
	// Values holds, for each measure, its number in each run.
	Values [][]float64 `json:"values"`
	// Timeouts holds 0 for each run that met every until. For any other, it is one
	// more than the number of measures that were printed before the first that it missed.
	Timeouts []int32      `json:"timeouts"`
	Totals   tally.Totals `json:"totals,omitempty"`
}

func newSamples(v *Variant, runs int) Samples {
	s := Samples{Values: make([][]float64, len(v.Measures)), Timeouts: make([]int32, runs)}
	for i := range s.Values {
		s.Values[i] = make([]float64, runs)
	}
	if v.isTallied {
		s.Totals = tally.Totals{}
	}
	return s
}

// Runs returns how many there are.
func (s *Samples) Runs() int { return len(s.Timeouts) }

// Append adds the runs that come next. It may take over their memory.
func (s *Samples) Append(next Samples) {
	if s.Runs() == 0 {
		*s = next
		return
	}
	for i := range s.Values {
		s.Values[i] = append(s.Values[i], next.Values[i]...)
	}
	s.Timeouts = append(s.Timeouts, next.Timeouts...)
	if s.Totals != nil {
		s.Totals.Merge(next.Totals)
	}
}

// TimedOut reports whether a run had missed an until when it printed a measure.
func (s *Samples) TimedOut(run, measure int) bool {
	return s.Timeouts[run] != 0 && int(s.Timeouts[run]) <= measure+1
}

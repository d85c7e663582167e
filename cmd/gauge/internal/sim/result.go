package sim

import "slices"

// A Result is what came of a job.
type Result struct {
	Seed, First uint64
	Runs        int
	// Imprecise is set if the job ran out of runs before it reached its UntilError.
	Imprecise bool
	// Varied names the bases that were varied.
	Varied []string
	// Rows has one for each step of them, and just one if there are none.
	Rows []Row
}

// A Row is the result at one step of the varied bases.
type Row struct {
	Bases    []float64
	Measures []Measure
	Flows    []Flow
	Uptimes  []Uptime
}

// A Series is one number of each run.
type Series struct {
	Values []float64
	Estimate
}

// A Measure is one print of the script.
type Measure struct {
	Name string
	Series
	Min, P5, P50, P95, Max float64
	// Weights are in the job's order.
	Weights []Weighing
	// Against is nil unless the other build has a measure of this name.
	Against *Comparison
}

// A Weighing is a measure with one weight added.
type Weighing struct {
	Weight
	Values   []float64
	PerPoint Estimate
}

// A Comparison is a measure under the other build.
type Comparison struct {
	Series
	// Difference is the job's own build less the other.
	Difference Estimate
}

func (s *study) result() *Result {
	result := &Result{Seed: s.Seed, First: s.First, Runs: s.runs, Imprecise: s.UntilError > 0 && s.excessError() > 1}
	for _, r := range s.Varied {
		result.Varied = append(result.Varied, r.Name)
	}
	names, others := s.Build.measures(), map[string]int{}
	if s.Against != nil {
		for i, name := range s.Against.measures() {
			others[name] = i
		}
	}
	for variants := range slices.Chunk(s.variants, len(s.variants)/s.rows()) {
		plain := variants[0]
		var row Row
		for _, r := range s.Varied {
			row.Bases = append(row.Bases, r.Bases[plain.row])
		}
		for i, name := range names {
			m := newMeasure(name, plain.values[i])
			for k, w := range s.Weights {
				values := variants[1+k].values[i]
				m.Weights = append(m.Weights, Weighing{w, values, difference(values, m.Values, w.Step)})
			}
			if k, shared := others[name]; shared {
				values := variants[len(variants)-1].values[k]
				m.Against = &Comparison{Series{values, estimate(values)}, difference(m.Values, values, 1)}
			}
			row.Measures = append(row.Measures, m)
		}
		if plain.totals != nil {
			row.Flows, row.Uptimes = plain.totals.flowsPerRun(s.runs), plain.totals.uptimes()
		}
		result.Rows = append(result.Rows, row)
	}
	return result
}

func newMeasure(name string, values []float64) Measure {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return Measure{
		Name: name, Series: Series{values, estimate(values)},
		Min: sorted[0], P5: percentile(sorted, 5), P50: percentile(sorted, 50), P95: percentile(sorted, 95), Max: sorted[len(sorted)-1],
	}
}

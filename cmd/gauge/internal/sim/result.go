package sim

import (
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
)

// A Result is what came of a job.
type Result struct {
	Seed, First uint64
	Runs        int
	// Imprecise is set if the job ran out of runs before it reached its UntilError.
	Imprecise bool
	// Name is that of the job's side, and OtherName that of the side it is compared against, if any.
	Name, OtherName string
	// Varied names the bases and constants that were varied.
	Varied []string
	// Rows has one for each step of them, and just one if there are none.
	Rows []Row
}

// A Row is the result at one step of what is varied.
type Row struct {
	At       []float64
	Measures []Measure
	// TimedOut counts the runs that missed any until.
	TimedOut int
	// Happened is what the job's side did, and OtherHappened what the other did.
	Happened, OtherHappened tally.Summary
}

// A Series is one measure in each run of a variant.
type Series struct {
	Values []float64
	stats.Estimate
	// TimedOut counts the runs that had missed an until when they printed it.
	TimedOut int

	samples *Samples
	measure int
}

func newSeries(samples *Samples, measure int) Series {
	values := samples.Values[measure]
	s := Series{Values: values, Estimate: stats.Of(values), samples: samples, measure: measure}
	for run := range values {
		if s.TimedOutIn(run) {
			s.TimedOut++
		}
	}
	return s
}

// TimedOutIn reports whether a run, counted from 0, had missed an until when it printed the measure.
func (s Series) TimedOutIn(run int) bool { return s.samples.TimedOut(run, s.measure) }

// A Measure is one print of the script.
type Measure struct {
	Name string
	Series
	Min, P5, P50, P95, Max float64
	// These are the numbers of the first runs that gave Min, P50 and Max.
	MinRun, MedianRun, MaxRun uint64
	// Weights are in the job's order.
	Weights []Weighing
	// Against is nil unless the other side has a measure of this name.
	Against *Comparison
}

// A Weighing is a measure with one weight added.
type Weighing struct {
	Weight
	Series
	PerPoint stats.Estimate
}

// A Comparison is a measure on the other side.
type Comparison struct {
	Series
	// Difference is the job's own side less the other.
	Difference stats.Estimate
}

// Result sums up the record of all the job's runs.
func (j *Job) Result(record Record) *Result {
	result := &Result{Seed: j.Seed, First: j.First, Runs: record.runs(), Imprecise: j.excessError(record) > 1, Name: j.Side.Name}
	if j.Against != nil {
		result.OtherName = j.Against.Name
	}
	for _, r := range j.Varied {
		result.Varied = append(result.Varied, r.Name)
	}
	// Rows differ only in numbers, so all have the measures of the first.
	variants := j.variantsAt(0)
	notable := variants[0].notable()
	matters := func(attribute string) bool { return notable[attribute] || slices.Contains(j.Shown, attribute) }
	for samples := range slices.Chunk(record.Samples, len(variants)) {
		row := Row{Measures: j.measures(variants, samples), Happened: samples[0].Totals.Summary(result.Runs, matters)}
		if j.Against != nil {
			row.OtherHappened = samples[len(samples)-1].Totals.Summary(result.Runs, matters)
		}
		for _, r := range j.Varied {
			row.At = append(row.At, r.Values[len(result.Rows)])
		}
		for _, timeout := range samples[0].Timeouts {
			row.TimedOut += int(min(timeout, 1))
		}
		result.Rows = append(result.Rows, row)
	}
	return result
}

// measures sums up those of one row.
func (j *Job) measures(variants []*Variant, samples []Samples) []Measure {
	var measures []Measure
	last := len(variants) - 1
	for i, name := range variants[0].Measures {
		m := newMeasure(name, newSeries(&samples[0], i), j.First)
		for k, w := range j.Weights {
			weighed := newSeries(&samples[1+k], i)
			m.Weights = append(m.Weights, Weighing{w, weighed, stats.Difference(weighed.Values, m.Values, w.Step)})
		}
		if k := slices.Index(variants[last].Measures, name); j.Against != nil && k >= 0 {
			other := newSeries(&samples[last], k)
			m.Against = &Comparison{other, stats.Difference(m.Values, other.Values, 1)}
		}
		measures = append(measures, m)
	}
	return measures
}

func newMeasure(name string, series Series, firstRun uint64) Measure {
	sorted := slices.Clone(series.Values)
	slices.Sort(sorted)
	m := Measure{
		Name: name, Series: series, Min: sorted[0], Max: sorted[len(sorted)-1],
		P5: stats.Percentile(sorted, 5), P50: stats.Percentile(sorted, 50), P95: stats.Percentile(sorted, 95),
	}
	runOf := func(x float64) uint64 { return firstRun + uint64(slices.Index(series.Values, x)) }
	m.MinRun = runOf(m.Min)
	m.MedianRun = runOf(m.P50)
	m.MaxRun = runOf(m.Max)
	return m
}

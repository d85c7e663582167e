// Package sim plays a script many times, each on luck of its own, and sums up what it prints.
//
// A [Job] is spelt out as variants: the plain script, one for each weight and
// one for the other side, at each row of what is varied. All variants play the
// same run numbers, and a run's number and the job's seed fix its rolls. A [Pool]
// shares the runs out among the cores. Each run's numbers are kept in its place,
// and all sums are exact, so neither cores nor machines show in a result.
package sim

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

const (
	// MaxNumbers limits the runs times the variants times the measures, since percentiles need every number kept.
	MaxNumbers = 50_000_000
	// firstLook is the runs before an error is first trusted: a rare event must have had its chance.
	firstLook = 1000
)

// A Job says what to simulate.
type Job struct {
	Side *Side
	// Against is another side to compare with, or nil.
	Against *Side
	Weights []Weight
	// Varied are named CONSTANT, ENTITY:ATTRIBUTE, or ATTRIBUTE for every entity that has it.
	Varied []vary.Range

	Seed uint64
	// First is the number of the first run.
	First uint64
	// Runs is how many to play or, with UntilError, the most.
	Runs int
	// UntilError, if it is not 0, stops once each measure's error is at most this fraction of its mean.
	UntilError float64

	// Tally, if set, asks for what happened. Shown names attributes that are not to be taken for scratch.
	Tally *tally.Options
	Shown []string

	// Workers is how many engines play at once.
	Workers int
	// Progress, if set, is told of the runs done and planned, over all variants. Calls never overlap.
	Progress func(done, planned int)
}

// rows returns how many rows are varied, which is 1 if nothing is.
func (j *Job) rows() int {
	if len(j.Varied) == 0 {
		return 1
	}
	return len(j.Varied[0].Values)
}

// Plain returns the job's own side at one row of what is varied.
func (j *Job) Plain(row int) *Variant { return j.variant(j.Side, row) }

func (j *Job) variant(side *Side, row int, flags ...string) *Variant {
	constants := choice.Build{}
	var settings []setting
	var changes []string
	for _, r := range j.Varied {
		s := newSetting(r.Name, r.Values[row])
		if s.isConstant(side) {
			constants[s.attribute] = choice.Constant(s.value)
		} else {
			settings = append(settings, s)
		}
		changes = append(changes, r.Name+"="+num.Format(s.value))
	}
	v := side.Variant(constants)
	v.settings = settings
	v.isTallied = j.Tally != nil
	v.Label = strings.Join(append(changes, flags...), ", ")
	return v
}

// variantsAt returns the plain variant of a row, those of the weights, and the one to compare against.
func (j *Job) variantsAt(row int) []*Variant {
	all := []*Variant{j.Plain(row)}
	for i, w := range j.Weights {
		v := j.variant(j.Side, row, "--weigh "+w.Name+"="+num.Format(w.Step))
		v.weight = &j.Weights[i]
		v.isTallied = false
		all = append(all, v)
	}
	if j.Against != nil {
		all = append(all, j.variant(j.Against, row, "--against"))
	}
	return all
}

func (j *Job) variants() []*Variant {
	var all []*Variant
	for row := range j.rows() {
		all = append(all, j.variantsAt(row)...)
	}
	return all
}

// MostRuns returns how many runs fit [MaxNumbers].
func (j *Job) MostRuns() int {
	perRow := 0
	for _, v := range j.variantsAt(0) {
		perRow += max(len(v.Measures), 1)
	}
	return MaxNumbers / j.rows() / perRow
}

// A Record is all that came of some runs of a job, before it is summed up.
type Record struct {
	// Samples has one for each variant.
	Samples []Samples
	// Warnings are those that any run raised, each once.
	Warnings []document.Problem
}

// Append adds the record of the runs that come next.
func (r *Record) Append(next Record) {
	if r.Samples == nil {
		r.Samples = make([]Samples, len(next.Samples))
	}
	for i := range r.Samples {
		r.Samples[i].Append(next.Samples[i])
	}
	r.Warnings = firstWarnings(slices.Concat(r.Warnings, next.Warnings))
}

func (r *Record) runs() int {
	if len(r.Samples) == 0 {
		return 0
	}
	return r.Samples[0].Runs()
}

// Fits reports whether a record has the shape that the job gives to so many runs.
func (j *Job) Fits(r Record, runs int) bool {
	return slices.EqualFunc(j.variants(), r.Samples, func(v *Variant, s Samples) bool {
		misfits := func(values []float64) bool { return len(values) != runs }
		return s.Runs() == runs && len(s.Values) == len(v.Measures) && !slices.ContainsFunc(s.Values, misfits)
	})
}

// Play plays the job. If runs fail, the error is the [Failure] of the first.
func (j *Job) Play() (Record, error) { return j.PlayPart(0, j.Runs) }

// PlayPart plays those runs of the job that lie between two counts of runs.
func (j *Job) PlayPart(from, to int) (Record, error) {
	if most := j.MostRuns(); j.Runs > most || most == 0 {
		return Record{}, fmt.Errorf("that would keep more than the limit of %d numbers; give at most %d runs, and split a larger job with --first-run", MaxNumbers, most)
	}
	if j.First > math.MaxUint64-uint64(j.Runs) {
		return Record{}, errors.New("--first-run is too large")
	}
	variants := j.variants()
	pool := Pool{Seed: j.Seed, Workers: j.Workers, Tally: j.Tally, StopsAtFailure: true}
	var record Record
	goal := to - from
	if j.UntilError > 0 {
		goal = min(goal, firstLook)
	}
	for {
		tasks := make([]*Task, len(variants))
		for i, v := range variants {
			tasks[i] = &Task{Variant: v, First: j.First + uint64(from+record.runs()), Runs: goal - record.runs()}
		}
		if j.Progress != nil {
			pool.Progress = func(done int) { j.Progress(done, goal*len(variants)) }
		}
		pool.Play(context.Background(), tasks)
		wave := Record{Warnings: pool.Warnings()}
		for _, task := range tasks {
			if task.Err != nil {
				return Record{}, task.Err // how far the other cores got is chance, and so are their warnings
			}
			wave.Samples = append(wave.Samples, task.Samples)
		}
		record.Append(wave)
		excess := j.excessError(record)
		if excess <= 1 || goal == to-from {
			return record, nil
		}
		// An error falls with the root of the runs. The estimate is itself rough, so it is neared in steps.
		growth := min(float64(excess*excess)*1.02, 4)
		goal = int(min(math.Ceil(float64(goal)*growth), float64(to-from)))
	}
}

// excessError returns the most times that a plain measure's error is over its target.
func (j *Job) excessError(record Record) (worst float64) {
	if j.UntilError == 0 {
		return 0
	}
	for row := range slices.Chunk(record.Samples, len(record.Samples)/j.rows()) {
		for _, values := range row[0].Values {
			x := stats.Of(values)
			_, isShare := stats.Ones(values)
			// Something that has never happened, or never failed to, may just be rare.
			if math.IsNaN(x.Error) || isShare && (x.Mean == 0 || x.Mean == 1) {
				return math.Inf(1)
			}
			if x.Error > 0 {
				worst = max(worst, x.Error/math.Abs(x.Mean)/j.UntilError)
			}
		}
	}
	return worst
}

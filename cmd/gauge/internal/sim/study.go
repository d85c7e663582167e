package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

const (
	// MaxNumbers limits the runs times the variants times the measures, since percentiles need every number kept.
	MaxNumbers = 50_000_000
	// chunkRuns is small enough to keep all cores busy with a few slow runs. It must not depend on the cores.
	chunkRuns = 16
	// waveChunks is how many chunks are played before their totals are added up.
	waveChunks = 1024
	// firstLook is the runs before an error is first trusted: a rare event must have had its chance.
	firstLook = 1000
	// maxWarnings limits the different warnings that are kept.
	maxWarnings = 20
)

// A study is a job being played.
type study struct {
	*Job
	variants []*variant
	// players holds each worker's, by build.
	players []map[*Build]*player
	// runs is how many each variant has played.
	runs int

	mutex         sync.Mutex // guards the rest
	done, planned int
	warnings      map[string]document.Problem
}

// MostRuns returns how many runs fit [MaxNumbers].
func (j *Job) MostRuns() int {
	perRow := max(len(j.Build.measures()), 1) * (1 + len(j.Weights))
	if j.Against != nil {
		perRow += len(j.Against.measures())
	}
	return MaxNumbers / j.rows() / perRow
}

// Play plays the job. If runs fail, the error is the [Failure] of the first.
// The warnings are those that any run raised, each once.
func (j *Job) Play() (result *Result, warnings []document.Problem, err error) {
	if most := j.MostRuns(); j.Runs > most || most == 0 {
		return nil, nil, fmt.Errorf("that would keep more than the limit of %d numbers; give at most %d runs, and share a larger job with --first-run", MaxNumbers, most)
	}
	if j.First > math.MaxUint64-uint64(j.Runs) {
		return nil, nil, errors.New("--first-run is too large")
	}
	s := newStudy(j)
	for goal := s.nextGoal(); goal > s.runs; goal = s.nextGoal() {
		if err := s.playUpTo(goal); err != nil {
			return nil, nil, err // how far the other cores got is chance, and so are their warnings
		}
	}
	return s.result(), s.sortedWarnings(), nil
}

func newStudy(j *Job) *study {
	s := &study{Job: j, variants: j.variants(), warnings: map[string]document.Problem{}}
	for range max(j.Workers, 1) {
		s.players = append(s.players, map[*Build]*player{})
	}
	prints := map[*Build]int{}
	for _, v := range s.variants {
		if _, seen := prints[v.build]; !seen {
			prints[v.build] = len(v.build.measures())
			for _, line := range v.build.Script {
				line.Position() // a text works out its places when first asked, which the workers must not race for
			}
		}
		if v.values = make([][]float64, prints[v.build]); j.Tally && s.isPlain(v) {
			v.totals = newTotals()
		}
	}
	return s
}

func (s *study) isPlain(v *variant) bool { return v.build == &s.Build && v.weight == nil }

// nextGoal returns how many runs to have played before the next look at the errors.
func (s *study) nextGoal() int {
	if s.UntilError == 0 {
		return s.Runs
	} else if s.runs == 0 {
		return min(firstLook, s.Runs)
	}
	excess := s.excessError()
	if excess <= 1 {
		return s.runs
	}
	// An error falls with the root of the runs. The estimate is itself rough, so it is neared in steps.
	growth := min(float64(excess*excess)*1.02, 4)
	return int(min(math.Ceil(float64(s.runs)*growth), float64(s.Runs)))
}

// excessError returns the most times that a measure's error is over its target.
func (s *study) excessError() (worst float64) {
	for _, v := range s.variants {
		for i := 0; i < len(v.values) && s.isPlain(v); i++ {
			if x := estimate(v.values[i]); math.IsNaN(x.Error) {
				return math.Inf(1)
			} else if x.Error > 0 {
				worst = max(worst, x.Error/math.Abs(x.Mean)/s.UntilError)
			}
		}
	}
	return worst
}

// A chunk is some runs of one variant, counted from the job's first, and what came of them.
type chunk struct {
	variant  *variant
	from, to int
	totals   *totals
	err      error
}

func (s *study) playUpTo(goal int) error {
	s.planned = goal * len(s.variants)
	var wave []chunk
	for _, v := range s.variants {
		for i := range v.values {
			v.values[i] = append(v.values[i], make([]float64, goal-s.runs)...)
		}
		for from := s.runs; from < goal; from += chunkRuns {
			if wave = append(wave, chunk{variant: v, from: from, to: min(from+chunkRuns, goal)}); len(wave) == waveChunks {
				if err := s.playWave(wave); err != nil {
					return err
				}
				wave = wave[:0]
			}
		}
	}
	s.runs = goal
	return s.playWave(wave)
}

// playWave hands out chunks in order, and none after a failure. Every chunk before
// a failed one is therefore played, and the first failure is the same on any cores.
func (s *study) playWave(wave []chunk) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for _, players := range s.players {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for i := next.Add(1) - 1; i < int64(len(wave)); i = next.Add(1) - 1 {
				if wave[i].err = s.playChunk(&wave[i], players); wave[i].err != nil {
					next.Store(int64(len(wave)))
				}
			}
		}()
	}
	workers.Wait()
	for _, c := range wave {
		if c.err != nil {
			return c.err
		} else if c.totals != nil {
			c.variant.totals.add(c.totals)
		}
	}
	return nil
}

func (s *study) playChunk(c *chunk, players map[*Build]*player) (err error) {
	v := c.variant
	p := players[v.build]
	if p == nil {
		if p, err = newPlayer(s.Job, v.build, s.warn); err != nil {
			return err
		}
		players[v.build] = p
	}
	for i := c.from; i < c.to; i++ {
		if err := p.play(v, s.First+uint64(i), func(print int, x float64) { v.values[print][i] = x }); err != nil {
			return err
		}
	}
	if p.tally != nil {
		c.totals = p.tally.take()
	}
	if s.Progress != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.done += c.to - c.from
		s.Progress(s.done, s.planned)
	}
	return nil
}

// warn keeps the warnings that sort first, which unlike those that come first do not depend on the cores.
func (s *study) warn(warning document.Problem) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.warnings[warning.Error()] = warning; len(s.warnings) > maxWarnings {
		delete(s.warnings, s.sortedWarnings()[maxWarnings].Error())
	}
}

func (s *study) sortedWarnings() []document.Problem {
	return slices.SortedFunc(maps.Values(s.warnings), func(a, b document.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Error(), b.Error()))
	})
}

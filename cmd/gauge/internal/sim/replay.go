package sim

import (
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A Watcher follows one run.
type Watcher struct {
	// Attach is given the runner before the script starts.
	Attach func(*script.Runner)
	// Measured, if set, is told of each measure as it is printed.
	Measured func(name string, x float64)
	Warn     func(document.Problem)
}

// Replay plays one run of a variant again. It stops at a [Failure].
func (j *Job) Replay(v *Variant, run uint64, watcher Watcher) error {
	untallied := *v
	untallied.isTallied = false
	if watcher.Warn == nil {
		watcher.Warn = func(document.Problem) {}
	}
	p, err := newPlayer(&untallied, j.Seed, nil, watcher.Warn)
	if err != nil {
		return err
	}
	p.measured = watcher.Measured
	watcher.Attach(p.runner)
	samples := newSamples(&untallied, 1)
	return p.play(&untallied, run, &samples, 0)
}

// Telling returns the variant whose log tells most about a run: the first in which it fails, or else the first.
func (j *Job) Telling(run uint64) *Variant {
	variants := j.variants()
	if len(variants) == 1 {
		return variants[0]
	}
	for _, v := range variants {
		if j.Replay(v, run, Watcher{Attach: func(*script.Runner) {}}) != nil {
			return v
		}
	}
	return variants[0]
}

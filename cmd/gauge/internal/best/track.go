package best

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// An entry is a build, and what its runs on one track came to.
type entry struct {
	// picks holds the place of its option in each choice.
	picks []int
	// values holds, for each of the problem's measures, its number in each run.
	values   [][]float64
	timedOut []bool
	// isRefused is set if the rules turned the build down in some run.
	isRefused bool
}

func (e *entry) runs() int { return len(e.timedOut) }

// A track is a row of runs on which builds are played. Each build starts at its first, and plays none twice.
type track struct {
	*search
	first   uint64
	entries map[string]*entry
}

func (s *search) newTrack(first uint64) *track {
	return &track{search: s, first: first, entries: map[string]*entry{}}
}

func (t *track) entry(picks []int) *entry {
	key := fmt.Sprint(picks)
	if t.entries[key] == nil {
		t.entries[key] = &entry{picks: slices.Clone(picks), values: make([][]float64, 1+len(t.Requirements))}
	}
	return t.entries[key]
}

func (t *track) variant(e *entry) *sim.Variant {
	build := choice.Build{}
	var flags []string
	for i, c := range t.choices {
		build[c.Name] = c.Options[e.picks[i]]
		flags = append(flags, "--choose "+c.Name+"="+build[c.Name].Name)
	}
	v := t.Side.Variant(build)
	v.Label = strings.Join(flags, " ")
	return v
}

// play brings each entry to a number of runs, unless ctx ends first. It returns those that are not refused.
func (t *track) play(ctx context.Context, field []*entry, runs int) []*entry {
	// Going in batches keeps only a few variants in memory at a time.
	const batch = 4096
	for entries := range slices.Chunk(field, batch) {
		var playing []*entry
		var tasks []*sim.Task
		for _, e := range entries {
			if e.runs() < runs && !e.isRefused && t.err == nil && ctx.Err() == nil {
				playing = append(playing, e)
				tasks = append(tasks, &sim.Task{Variant: t.variant(e), First: t.first + uint64(e.runs()), Runs: runs - e.runs()})
			}
		}
		t.pool.Play(ctx, tasks)
		for i, task := range tasks {
			t.note(playing[i], task)
		}
	}
	return slices.DeleteFunc(slices.Clone(field), func(e *entry) bool { return e.isRefused })
}

func (t *track) note(e *entry, task *sim.Task) {
	if task.Err == nil && !task.IsDone() {
		return
	}
	// A task that failed counts in full, since how far it got depends on the cores.
	t.spent += task.Runs
	t.tried[fmt.Sprint(e.picks)] = true
	places, err := t.find(task.Variant)
	switch {
	case err != nil:
		t.fail(fmt.Errorf("with %s, %w", task.Variant.Label, err))
	case task.Err != nil:
		t.refuse(e, task.Err)
	default:
		for i, place := range places {
			e.values[i] = append(e.values[i], task.Samples.Values[place]...)
		}
		for _, timeout := range task.Samples.Timeouts {
			e.timedOut = append(e.timedOut, timeout != 0)
		}
	}
}

// refuse rules out a build that the rules or an expect turn down. Any other failure is a mistake, and ends the search.
func (t *track) refuse(e *entry, err error) {
	var failure sim.Failure
	turnsDown := func(kind error) bool { return errors.Is(err, kind) }
	if !errors.As(err, &failure) || !slices.ContainsFunc([]error{gauge.ErrRefused, gauge.ErrRequirement, gauge.ErrCancelled, script.ErrExpect}, turnsDown) {
		t.fail(err)
		return
	}
	e.isRefused = true
	t.refusals = append(t.refusals, failure)
}

// refusalWarning tells of the builds that were turned down, by the first.
func (s *search) refusalWarning() document.Problem {
	first := s.refusals[0].Problem
	first.Err = fmt.Errorf("builds that the rules refuse are left out, %d in all; the first: %w", len(s.refusals), first.Err)
	return first
}

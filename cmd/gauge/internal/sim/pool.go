package sim

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

const (
	// chunkRuns is small enough to keep all cores busy with a few slow runs.
	chunkRuns = 16
	// keptPlayers is how many engines a worker keeps, since each set of constants needs its own.
	keptPlayers = 32
	// maxWarnings limits the different warnings that are kept.
	maxWarnings = 20
)

// A Task is some runs of a variant, and what came of them.
type Task struct {
	Variant *Variant
	First   uint64
	Runs    int

	Samples Samples
	// Err is what went wrong in the first run in which anything did.
	Err      error
	failedAt int
	played   int
}

// IsDone reports whether all its runs were played, and none failed.
func (t *Task) IsDone() bool { return t.played == t.Runs }

// A Pool plays tasks on several cores. It keeps its engines from one call to the next.
type Pool struct {
	Seed    uint64
	Workers int
	Tally   *tally.Options
	// StopsAtFailure makes a failed run end all later tasks, and not just its own.
	StopsAtFailure bool
	// Progress, if set, is told of the runs done in all. Calls never overlap.
	Progress func(done int)

	workers []*worker
	// loading is held for a load, since a rule set works out its places when it is first asked for them.
	loading sync.Mutex

	mutex    sync.Mutex // guards the rest, and what the tasks share
	waiting  []*Task
	handed   int // runs of the first task that waits
	done     int
	warnings []document.Problem
}

// A worker holds its players, the one last used first.
type worker struct{ players []*player }

// A chunk is the runs of a task between two counts.
type chunk struct {
	*Task
	from, to int
}

// Play plays tasks until they are done or ctx is.
func (p *Pool) Play(ctx context.Context, tasks []*Task) {
	for len(p.workers) < max(p.Workers, 1) {
		p.workers = append(p.workers, &worker{})
	}
	for _, task := range tasks {
		task.Samples = newSamples(task.Variant, task.Runs)
	}
	p.waiting = slices.Clone(tasks)
	p.handed = 0
	if !p.StopsAtFailure {
		// Nothing depends on the order then, and this one needs the fewest engines.
		slices.SortStableFunc(p.waiting, func(a, b *Task) int { return cmp.Compare(a.Variant.constants, b.Variant.constants) })
	}
	var working sync.WaitGroup
	for _, w := range p.workers {
		working.Add(1)
		go func() {
			defer working.Done()
			for ctx.Err() == nil {
				c, found := p.nextChunk()
				if !found {
					return
				}
				p.playChunk(w, c)
			}
		}()
	}
	working.Wait()
}

// nextChunk hands out runs in order, and none after a failure. Every run before a
// failed one is therefore played, and the first failure is the same on any cores.
func (p *Pool) nextChunk() (c chunk, found bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for len(p.waiting) > 0 {
		task := p.waiting[0]
		if p.handed < task.Runs && task.Err == nil {
			c = chunk{task, p.handed, min(p.handed+chunkRuns, task.Runs)}
			p.handed = c.to
			return c, true
		}
		p.waiting = p.waiting[1:]
		p.handed = 0
	}
	return chunk{}, false
}

func (p *Pool) playChunk(w *worker, c chunk) {
	player, err := p.playerFor(w, c.Variant)
	next := c.from
	for err == nil && next < c.to {
		err = player.play(c.Variant, c.First+uint64(next), &c.Samples, next)
		if err == nil {
			next++
		}
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err != nil && (c.Err == nil || next < c.failedAt) {
		c.Err = err
		c.failedAt = next
	}
	if err != nil && p.StopsAtFailure {
		p.waiting = nil
	}
	if player != nil && c.Variant.isTallied {
		player.tally.MoveTo(c.Samples.Totals)
	}
	c.played += next - c.from
	p.done += next - c.from
	if p.Progress != nil {
		p.Progress(p.done)
	}
}

func (p *Pool) playerFor(w *worker, v *Variant) (*player, error) {
	i := slices.IndexFunc(w.players, func(known *player) bool { return known.side == v.side && known.constants == v.constants })
	if i >= 0 {
		w.players[0], w.players[i] = w.players[i], w.players[0]
		return w.players[0], nil
	}
	p.loading.Lock()
	defer p.loading.Unlock()
	player, err := newPlayer(v, p.Seed, p.Tally, p.warn)
	if err != nil {
		return nil, err
	}
	w.players = slices.Insert(w.players[:min(len(w.players), keptPlayers-1)], 0, player)
	return player, nil
}

func (p *Pool) warn(warning document.Problem) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.warnings = firstWarnings(append(p.warnings, warning))
}

// Warnings returns those that any run raised, each once.
func (p *Pool) Warnings() []document.Problem { return p.warnings }

// firstWarnings keeps the warnings that sort first, which unlike those that come first do not depend on the cores.
func firstWarnings(warnings []document.Problem) []document.Problem {
	compare := func(a, b document.Problem) int {
		if byPlace := cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line); byPlace != 0 {
			return byPlace
		}
		return cmp.Compare(a.Error(), b.Error())
	}
	slices.SortFunc(warnings, compare)
	warnings = slices.CompactFunc(warnings, func(a, b document.Problem) bool { return compare(a, b) == 0 })
	return warnings[:min(len(warnings), maxWarnings)]
}

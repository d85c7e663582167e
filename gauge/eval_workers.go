package gauge

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
)

// entitiesPerCore is the least work that pays for waking another core.
const entitiesPerCore = 8192

// blocksPerShare is how much of the dirty list a core takes at a time.
const blocksPerShare = 32

type workers struct {
	limit int
	all   []*core
	job   func(*core)
	done  sync.WaitGroup
	taken atomic.Int64 // of the dirty list
	bulk  bulkWrite
}

// A core is a worker with a share of the work.
type core struct {
	worker
	number uint32
	share  bulkShare
	// start is kept so that starting a goroutine allocates nothing.
	start func()
}

// SetCores limits how many goroutines Update and SetBases may use for large batches.
// The default, 0, is GOMAXPROCS. Results do not depend on it, and Go
// functions, reducers and listeners always run on the caller's goroutine.
func (e *Engine) SetCores(n int) { e.evaluator.workers.limit = max(n, 0) }

// cores returns how many cores are worth using for some number of entities.
func (w *workers) cores(entities int) int {
	n := entities / entitiesPerCore
	if n < 2 {
		return 1
	}
	if w.limit > 0 {
		n = min(n, w.limit)
	}
	return min(n, runtime.GOMAXPROCS(0))
}

func (w *workers) core(e *Engine, i int) *core {
	for len(w.all) <= i {
		c := &core{worker: worker{engine: e}, number: uint32(len(w.all))}
		c.start = func() {
			defer w.done.Done()
			w.job(c)
		}
		w.all = append(w.all, c)
	}
	return w.all[i]
}

func (w *workers) main(e *Engine) *worker { return &w.core(e, 0).worker }

// spread runs a job on n cores, of which the caller's is the first, and waits for all.
func (w *workers) spread(e *Engine, n int, job func(*core)) {
	w.core(e, n-1)
	w.job = job
	w.done.Add(n - 1)
	for _, c := range w.all[1:n] {
		go c.start()
	}
	job(w.all[0])
	w.done.Wait()
}

// flushOnCores shares a long dirty list among cores, and leaves in it the blocks they could not finish.
func (e *Engine) flushOnCores() {
	w := &e.evaluator.workers
	g := &e.graph
	n := w.cores(len(g.Dirty) * blocks.Lanes)
	if n == 1 {
		return
	}
	// A block that was freed and taken again may be listed twice, and only one core may have it.
	if !slices.IsSorted(g.Dirty) {
		slices.Sort(g.Dirty)
	}
	g.Dirty = slices.Compact(g.Dirty)
	w.taken.Store(0)
	w.spread(e, n, (*core).flushShares)
	g.Dirty = g.Dirty[:0]
	for _, c := range w.all[:n] {
		g.Dirty = append(g.Dirty, c.left...)
		for _, m := range c.moves {
			e.moved(m.block, m.row, m.lanes)
		}
		clear(c.moves)
		c.left = c.left[:0]
		c.moves = c.moves[:0]
	}
	slices.Sort(g.Dirty) // Reports then come in the same order on every run.
}

// flushShares takes the dirty list a share at a time, so a core that is held up holds up no other.
func (c *core) flushShares() {
	dirty := c.engine.graph.Dirty
	taken := &c.engine.evaluator.workers.taken
	c.parallel = true
	for {
		start := int(taken.Add(blocksPerShare)) - blocksPerShare
		if start >= len(dirty) {
			break
		}
		share := dirty[start:min(start+blocksPerShare, len(dirty))]
		for i, id := range share {
			c.engine.prefetchAhead(share, i) // It looks no further, since the rest may be another core's.
			c.runBlock(id)
		}
	}
	c.parallel = false
}

// computed returns how many nodes have been evaluated so far.
func (e *Engine) computed() int {
	n := e.evaluator.computed
	for _, c := range e.evaluator.workers.all {
		n += c.computed
	}
	return n
}

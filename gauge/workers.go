package gauge

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// blocksPerCore is the least work that pays for waking another core.
const blocksPerCore = 8192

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
	slow   []int // positions in a bulk write
	// start is kept so that starting a goroutine allocates nothing.
	start func()
}

// SetCores limits how many goroutines Update and SetBases may use for large batches.
// The default, 0, is GOMAXPROCS. Results do not depend on it, and Go
// functions, reducers and listeners always run on the caller's goroutine.
func (e *Engine) SetCores(n int) { e.workers.limit = max(n, 0) }

// cores returns how many cores are worth using for some number of blocks.
func (w *workers) cores(blocks int) int {
	n := blocks / blocksPerCore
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
		c := &core{worker: worker{lanes: lanes{engine: e}}, number: uint32(len(w.all))}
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
	w := &e.workers
	n := w.cores(len(e.graph.Dirty))
	if n == 1 {
		return
	}
	w.taken.Store(0)
	w.spread(e, n, (*core).flushShares)
	e.graph.Dirty = e.graph.Dirty[:0]
	for _, c := range w.all[:n] {
		e.graph.Dirty = append(e.graph.Dirty, c.left...)
		e.computed += c.computed
		for _, m := range c.moves {
			e.tellWatches(m.block, m.nodes)
		}
		c.left, c.moves, c.computed = c.left[:0], c.moves[:0], 0
	}
	slices.Sort(e.graph.Dirty) // so that reports and events come in the same order on every run
}

// flushShares takes the dirty list a share at a time, so a core that is held up holds up no other.
func (c *core) flushShares() {
	dirty, taken := c.engine.graph.Dirty, &c.engine.workers.taken
	c.parallel = true
	for {
		start := int(taken.Add(blocksPerCore)) - blocksPerCore
		if start >= len(dirty) {
			break
		}
		c.run(dirty[start:min(start+blocksPerCore, len(dirty))])
	}
	c.parallel = false
}

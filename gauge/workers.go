package gauge

import (
	"runtime"
	"sync"
)

// blocksPerCore is the least work that pays for waking another core.
const blocksPerCore = 8192

type workers struct {
	limit int
	all   []*core
	done  sync.WaitGroup
}

// A core is a worker with a share of the work.
type core struct {
	worker
	share []uint32
	// start is kept so that starting a goroutine allocates nothing.
	start func()
}

// SetCores limits how many goroutines an Update may use for large batches.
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
		c := &core{worker: worker{engine: e}}
		c.start = func() {
			defer w.done.Done()
			c.run(c.share)
		}
		w.all = append(w.all, c)
	}
	return w.all[i]
}

func (w *workers) main(e *Engine) *worker { return &w.core(e, 0).worker }

// flushOnCores shares a long dirty list among cores, and leaves in it the blocks they could not finish.
func (e *Engine) flushOnCores() {
	w, dirty := &e.workers, e.graph.Dirty
	n := w.cores(len(dirty))
	if n == 1 {
		return
	}
	w.done.Add(n)
	for i := n - 1; i >= 0; i-- {
		c := w.core(e, i)
		c.parallel, c.share = true, dirty[i*(len(dirty)/n):]
		if i < n-1 {
			c.share = c.share[:len(dirty)/n]
		}
		if i > 0 {
			go c.start()
		} else {
			c.start()
		}
	}
	w.done.Wait()
	dirty = dirty[:0]
	for _, c := range w.all[:n] {
		dirty = append(dirty, c.left...)
		e.computed += c.computed
		c.parallel, c.share, c.left, c.computed = false, nil, c.left[:0], 0
	}
	e.graph.Dirty = dirty
}

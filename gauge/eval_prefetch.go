package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// A block's parts lie apart in memory, and the CPU cannot guess the next. In a large world
// most of a tick would be spent waiting for them, so they are asked for while earlier blocks are worked on.
const (
	cachedBlocks = 256 // about how many the caches keep from one tick to the next
	headerLines  = 5
	mostRows     = 48 // that are fetched without knowing which are needed
	cellsPerLine = 8
)

// lookAhead is prefetchAhead for a list that is long enough to need it.
func (e *Engine) lookAhead(ids []uint32, i int) {
	if len(ids) > cachedBlocks {
		e.prefetchAhead(ids, i)
	}
}

// prefetchAhead takes each of the three blocks after the i-th one step on. Each step needs what the one before has loaded.
func (e *Engine) prefetchAhead(ids []uint32, i int) {
	if i+3 < len(ids) {
		vector.Prefetch(e.blocks[ids[i+3]], headerLines)
	}
	if i+2 < len(ids) && e.blocks[ids[i+2]] != nil {
		e.blocks[ids[i+2]].prefetchRows()
	}
	if i+1 < len(ids) && e.blocks[ids[i+1]] != nil {
		e.blocks[ids[i+1]].prefetchStale()
	}
}

func (b *block) prefetchRows() {
	rows := min(len(b.Rows), mostRows)
	vector.Prefetch(&b.Rows[0], rows)
	vector.Prefetch(&b.kernels[0], rows/cellsPerLine+1)
}

// prefetchStale asks for the cells that evaluating a block will write and read.
func (b *block) prefetchStale() {
	for row := range b.Stale.Below(len(b.Rows)) {
		lanes := b.Rows[row].Stale()
		if b.prefetchCells(row, lanes); b.kernels[row] == nil {
			continue
		}
		for _, in := range b.kernels[row].Inputs {
			b.prefetchCells(in, lanes&b.Rows[in].Fresh)
		}
	}
}

func (b *block) prefetchCells(row uint32, lanes uint64) {
	if severalOf(lanes) {
		vector.Prefetch(b.Cell(row, 0), 1<<b.Shift/cellsPerLine)
		return
	}
	for ; lanes != 0; lanes &= lanes - 1 {
		vector.Prefetch(b.Cell(row, uint(bits.TrailingZeros64(lanes))), 1)
	}
}

// prefetchRuns is prefetchAhead for the runs of a bulk write.
func (e *Engine) prefetchRuns(runs []laneRun, i int, attr ID) {
	if i+4 < len(runs) {
		vector.Prefetch(e.blocks[runs[i+4].at.Block()], headerLines)
	}
	if i+2 < len(runs) {
		run := runs[i+2]
		b := e.blocks[run.at.Block()]
		b.prefetchRows()
		b.prefetchCells(b.layout.entry(attr).plain[storedNode], lanesOf(run.at, int(run.count)))
	}
}

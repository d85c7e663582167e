package gauge

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/grid"
)

// Compact gives back the memory that a peak of entities, modifiers or effects has
// left behind, and makes checkpoints as cheap as what is alive. Handles and indexes stay
// valid, and no value changes. It takes about as long as a hot reload of the entities that it has to move.
func (e *Engine) Compact() error {
	if err := e.idle(); err != nil {
		return err
	}
	if e.Previewing() {
		return ErrBusy
	}
	e.repack()
	e.reviseTouched()
	e.entities.Compact()
	e.plans.Compact()
	e.privates.Compact()
	e.aliases.Compact()
	e.modifiers.Compact()
	e.trimBlocks()
	e.graph.Compact()

	slots := min(max(int(e.entities.End()), 1), len(e.places))
	e.places = slices.Clone(e.places[:slots])
	e.revisions = slices.Clone(e.revisions[:slots])
	e.exec.Compact(slots)
	e.slotEdits.Forget()
	if o := &e.owners; o.slots != nil {
		o.names = slices.Clone(o.names[:min(slots, len(o.names))])
		o.slots = maps.Collect(maps.All(o.slots))
	}
	e.journal = journal{slices.Clone(e.journal.runs), slices.Clone(e.journal.entries)}
	e.unsettled = slices.Clone(e.unsettled)
	e.dropScratch()
	e.deliverReports()
	return nil
}

// repack moves the entities of blocks that are mostly empty together.
func (e *Engine) repack() {
	var slots []uint32
	for _, s := range e.lookups.stocks {
		if len(s.room) < 2 {
			continue
		}
		s.room = slices.DeleteFunc(s.room, func(id uint32) bool {
			b := e.blocks[id]
			sparse := bits.OnesCount64(b.used) < blocks.Lanes/2
			for lane := range blocks.EachLane(b.used) {
				if sparse {
					slots = append(slots, b.handles[lane].slot)
				}
			}
			return sparse
		})
	}
	slices.Sort(slots)
	if len(slots) > 0 {
		e.rebuild(slots, true)
	}
	for _, b := range e.blocks {
		if b != nil && b.Slab() != nil && b.Slab().Sparse() {
			e.leaveSlab(b)
		}
	}
	e.findRoom(true)
	for _, s := range e.lookups.stocks {
		s.slabs = slices.DeleteFunc(s.slabs, (*grid.Slab).Empty)
		s.undone = nil
	}
}

// trimBlocks shortens the list of blocks, and has the lowest numbers used first.
func (e *Engine) trimBlocks() {
	count := len(e.blocks)
	for e.blocks[count-1] == nil {
		count--
	}
	gone := func(id uint32) bool { return int(id) >= count }
	e.blocks = slices.Clone(e.blocks[:count])
	e.graph.Blocks = e.graph.Blocks[:count]
	e.freeBlocks = slices.Clone(slices.DeleteFunc(e.freeBlocks, gone))
	e.graph.Dirty = slices.DeleteFunc(e.graph.Dirty, gone)
	slices.SortFunc(e.freeBlocks, func(a, b uint32) int { return cmp.Compare(b, a) })
	e.graph.Noticed = slices.DeleteFunc(e.graph.Noticed, gone)
	e.sentries = slices.Clone(slices.DeleteFunc(e.sentries, func(ref sentryRef) bool { return gone(ref.block) }))
	e.unsettled = slices.DeleteFunc(e.unsettled, func(p poolRef) bool { return gone(p.block) })
}

// dropScratch lets go of all that only serves to spare allocations.
func (e *Engine) dropScratch() {
	v := &e.evaluator
	o := &e.observers
	v.solver = solver{engine: e, calc: &v.calc, mode: caching}
	v.linker = linker{}
	v.in = nil
	v.computed = e.computed()
	v.workers.all = nil
	v.workers.bulk = bulkWrite{}
	e.writer = writer{}
	e.saver = saver{}
	e.caller = caller{}
	e.previewer = previewer{}
	if len(o.effectEvents) == 0 { // Otherwise the next periods have to find the events that wait.
		o.latestEvent = nil
	}
	e.lookups = lookups{stocks: e.lookups.stocks}
	e.reporter.seen = maps.Collect(maps.All(e.reporter.seen))
	o.changes = changeList{}
	o.loaded = nil
	o.spareEffects = nil
	o.spareAbilities = nil
	o.spareRuns = nil
	o.byEntity = maps.Collect(maps.All(o.byEntity))
	for _, w := range o.watches {
		w.listMoved()
		w.taken = nil
		w.spare = nil
		w.moved = nil
		w.blocks = nil
		if len(w.list) == 0 {
			w.listed = nil
			w.list = nil
			w.leaving = nil
		}
	}
}

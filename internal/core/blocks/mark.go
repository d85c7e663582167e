package blocks

// This file makes nodes stale. Say a hero's Strength is written, Attack reads it, and a sword's Damage reads Attack@Wielder.
//
// WillChange clears the hero's lane in the fresh set of each row that reads Strength. That list is flat: it has the
// indirect readers too, so one pass is all. Attack is loud, because a node elsewhere reads it, so tell follows its edges
// and leaves the sword's row as a task. finish marks that, and goes on from there. Nothing is evaluated, and
// marking stops at a node that is stale already.

// A task is some lanes of a row that are to be marked, or whose readers are.
type task struct {
	block, row uint32
	lanes      uint64
	marked     bool
}

// Touch notes that something about some lanes is no longer the same.
func (g *Graph) Touch(b *Block, lanes uint64) {
	if b.Changed == 0 {
		g.Changed = append(g.Changed, b.ID)
	}
	b.Changed |= lanes
}

func (g *Graph) enqueue(b *Block, lanes uint64) {
	g.Touch(b, lanes)
	if !b.Queued {
		b.Queued = true
		g.Dirty = append(g.Dirty, b.ID)
	}
	g.Notice(b)
}

// Notice puts a block in the Noticed list.
func (g *Graph) Notice(b *Block) {
	if !b.Noticed {
		b.Noticed = true
		g.Noticed = append(g.Noticed, b.ID)
	}
}

// Bear gives some lanes a node that is stale.
func (g *Graph) Bear(b *Block, row uint32, lanes uint64) {
	b.Rows[row].Live |= lanes
	b.Stale.Add(row)
	if !b.Queued {
		b.Queued = true
		g.Dirty = append(g.Dirty, b.ID)
	}
}

// WillChange marks all that depends on some lanes of a row that is stored rather
// than computed. The caller writes the cells afterwards.
func (g *Graph) WillChange(b *Block, row uint32, lanes uint64) {
	// Mostly the block is listed already and nobody has to hear of it, and then one pass over the readers is all.
	readers := b.Rows[row].readers
	if lanes&(b.loud|^b.Changed) != 0 || !b.Queued || !b.Noticed || !readers.flat {
		g.markWidely(b, row, lanes)
		return
	}
	b.Stale.Join(readers.set)
	rows := b.Rows
	for _, reader := range readers.rows {
		rows[reader].Fresh &^= lanes
	}
}

func (g *Graph) markWidely(b *Block, row uint32, lanes uint64) {
	g.enqueue(b, lanes)
	g.spread(b, row, lanes)
	if len(g.work) > 0 {
		g.finish()
	}
}

// Unlink marks some lanes of a row whose inputs are no longer the same, and all that depends on them.
func (g *Graph) Unlink(b *Block, row uint32, lanes uint64) {
	r := &b.Rows[row]
	r.Own |= lanes
	r.Unlinked |= lanes
	g.Mark(b, row, lanes)
}

// Mark makes some lanes of a row stale, and all that depends on them. It touches those that were stale already too.
func (g *Graph) Mark(b *Block, row uint32, lanes uint64) {
	if b.Changed&lanes != lanes {
		g.Touch(b, lanes)
	}
	if hit := b.mark(row, lanes); hit != 0 {
		g.WillChange(b, row, hit)
	}
}

// mark returns the lanes that were fresh.
func (b *Block) mark(row uint32, lanes uint64) uint64 {
	lanes &= b.Rows[row].Fresh
	b.Rows[row].Fresh &^= lanes
	b.Stale.Add(row)
	return lanes
}

// spread marks the readers of some lanes. It stops at nodes that are stale
// already, and leaves what lies beyond the others as work, so depth is no concern.
func (g *Graph) spread(b *Block, row uint32, lanes uint64) {
	r := &b.Rows[row]
	if r.loud&lanes != 0 {
		g.tell(b, row, lanes)
	}
	if !r.readers.flat {
		for _, reader := range r.readers.rows {
			if hit := b.mark(reader, lanes); hit != 0 {
				g.work = append(g.work, task{b.ID, reader, hit, true})
			}
		}
		return
	}
	b.Stale.Join(r.readers.set)
	for _, reader := range r.readers.rows {
		r := &b.Rows[reader]
		hit := r.Fresh & lanes
		r.Fresh &^= hit
		if r.loud&hit != 0 {
			g.tell(b, reader, hit)
		}
	}
}

func (g *Graph) finish() {
	for n := len(g.work); n > 0; n = len(g.work) {
		t := g.work[n-1]
		g.work = g.work[:n-1]
		b := g.Blocks[t.block]
		if !t.marked {
			t.lanes = b.mark(t.row, t.lanes)
			if t.lanes == 0 {
				continue
			}
			g.enqueue(b, t.lanes)
		}
		g.spread(b, t.row, t.lanes)
	}
}

// tell passes a mark on to all but the row's Readers.
func (g *Graph) tell(b *Block, row uint32, lanes uint64) {
	d := b.Peek(row)
	for _, l := range d.links {
		if hit := b.mark(l.Row, l.Lanes&lanes); hit != 0 {
			g.work = append(g.work, task{b.ID, l.Row, hit, true})
		}
	}
	// Neighbours are mostly read by lanes of one row, which are then marked together.
	var run task
	for lane := range EachLane(lanes & d.read) {
		for i := d.Sides[lane].readers; i != 0; {
			e := g.edges.At(i)
			if e.block != run.block || e.row != run.row {
				if run.lanes != 0 {
					g.work = append(g.work, run)
				}
				run = task{block: e.block, row: e.row}
			}
			run.lanes |= e.lanes
			i = e.next
		}
	}
	if run.lanes != 0 {
		g.work = append(g.work, run)
	}
	if armed := lanes & d.Armed; armed != 0 {
		b.Disarm(row, armed)
		g.OnStale(b.ID, row, armed)
	}
	if alarmed := lanes & d.alarmed; alarmed != 0 {
		d.alarmed &^= alarmed
		b.noteLoud(row)
		g.OnAlarm(b.ID, row, alarmed)
	}
}

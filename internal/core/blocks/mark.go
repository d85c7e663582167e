package blocks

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
	if g.Touch(b, lanes); !b.Queued {
		b.Queued, g.Dirty = true, append(g.Dirty, b.ID)
	}
}

// Bear gives some lanes a node that is stale.
func (g *Graph) Bear(b *Block, row uint32, lanes uint64) {
	b.Rows[row].Live |= lanes
	if b.Stale[row/64] |= 1 << (row % 64); !b.Queued {
		b.Queued, g.Dirty = true, append(g.Dirty, b.ID)
	}
}

// WillChange marks all that depends on some lanes of a row that is stored rather
// than computed. The caller writes the cells afterwards.
func (g *Graph) WillChange(b *Block, row uint32, lanes uint64) {
	if b.Changed&lanes != lanes || !b.Queued {
		g.enqueue(b, lanes)
	}
	if g.spread(b, row, lanes); len(g.work) > 0 {
		g.finish()
	}
}

// Unlink marks a node whose inputs are no longer the same, and all that depends on it.
func (g *Graph) Unlink(n Node) {
	b, bit := g.Block(n.Place), n.Mask()
	b.Rows[n.Row].Own |= bit
	b.Detail(n.Row).Unlinked |= bit
	if b.mark(n.Row, bit) != 0 {
		g.WillChange(b, n.Row, bit)
	} else {
		g.Touch(b, bit)
	}
}

// Mark makes some lanes of a row stale, and all that depends on them.
func (g *Graph) Mark(b *Block, row uint32, lanes uint64) {
	if hit := b.mark(row, lanes); hit != 0 {
		g.WillChange(b, row, hit)
	}
}

// mark returns the lanes that were fresh.
func (b *Block) mark(row uint32, lanes uint64) uint64 {
	lanes &= b.Rows[row].Fresh
	b.Rows[row].Fresh &^= lanes
	b.Stale[row/64] |= 1 << (row % 64)
	return lanes
}

// spread marks the readers of some lanes. It stops at nodes that are stale
// already, and leaves what lies beyond the others as work, so depth is no concern.
func (g *Graph) spread(b *Block, row uint32, lanes uint64) {
	r := &b.Rows[row]
	if r.loud&lanes != 0 {
		g.tell(b, row, lanes)
	}
	if !r.flat {
		for _, reader := range r.Readers {
			if hit := b.mark(reader, lanes); hit != 0 {
				g.work = append(g.work, task{b.ID, reader, hit, true})
			}
		}
		return
	}
	for readers := r.Readers; ; readers = readers[1:] {
		var hit uint64
		if readers, hit = b.markQuietly(readers, lanes); hit == 0 {
			return
		}
		g.tell(b, readers[0], hit)
	}
}

// markQuietly marks some rows, up to the first that somebody has to hear of. It returns the list from there on, and the lanes to tell of.
func (b *Block) markQuietly(readers []uint32, lanes uint64) ([]uint32, uint64) {
	rows, stale := b.Rows, b.Stale
	for i, reader := range readers {
		r := &rows[reader]
		if hit := r.Fresh & lanes; hit != 0 {
			r.Fresh &^= hit
			if stale[reader/64] |= 1 << (reader % 64); r.loud&hit != 0 {
				return readers[i:], hit
			}
		}
	}
	return nil, 0
}

func (g *Graph) finish() {
	for n := len(g.work); n > 0; n = len(g.work) {
		t := g.work[n-1]
		g.work = g.work[:n-1]
		b := g.Blocks[t.block]
		if !t.marked {
			if t.lanes = b.mark(t.row, t.lanes); t.lanes == 0 {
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
	// One node may have very many readers, and neighbours in its list are mostly lanes of one row.
	var run task
	for lane := range EachLane(lanes & d.read) {
		for i := d.Sides[lane].readers; i != 0; {
			e := g.edges.At(i)
			if e.reader.Block() != run.block || e.reader.Row != run.row {
				if run.lanes != 0 {
					g.work = append(g.work, run)
				}
				run = task{block: e.reader.Block(), row: e.reader.Row}
			}
			run.lanes, i = run.lanes|e.reader.Mask(), e.next
		}
	}
	if run.lanes != 0 {
		g.work = append(g.work, run)
	}
	if armed := lanes & d.Armed; armed != 0 {
		b.Disarm(row, armed)
		g.OnStale(b.ID, row, armed)
	}
}

package blocks

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// A Detail is what a row has beyond its cells. Most rows have none.
type Detail struct {
	Sides []Side // by lane, as far as any has been used
	// Sources are the links to the rows that this one reads, and links those to the rows that read it.
	Sources []Link
	links   []Link
	laneSets
}

type laneSets struct {
	// Armed is the fresh lanes whose going stale is passed to OnStale, once.
	Armed uint64
	// alarmed is the same for OnAlarm. The two are apart because each has its own user.
	alarmed uint64
	read    uint64 // lanes with readers elsewhere
	// Package gauge keeps these here: the lanes where a write has made the attribute, where
	// a listener waits for it, and where its cycle has been reported.
	Exists, Watched, Looped uint64
}

// A Side is what one node has beyond its cell.
type Side struct {
	// Package gauge keeps these here: the node's plan, the edge that it has in place of one, and its private record.
	Plan, Edge, Note uint32
	readers          uint32 // the first edge of its list
}

// A Link is an edge between two rows of a block, in some lanes. Row is its other end.
type Link struct {
	Lanes uint64
	Row   uint32
}

// An edge is how some lanes of a row read one node.
type edge struct {
	source     Node // zero once it has vanished
	block, row uint32
	lanes      uint64
	prev, next uint32
}

func (d *Detail) copyFrom(src *Detail) {
	d.laneSets = src.laneSets
	arena.CopyList(&d.Sides, src.Sides)
	arena.CopyList(&d.Sources, src.Sources)
	arena.CopyList(&d.links, src.links)
}

// Peek returns a row's detail, to be read. It is zero if the row has none.
func (b *Block) Peek(row uint32) *Detail { return &b.details[b.Rows[row].detail] }

// Detail returns a row's detail, making it if need be. Details move when one is next made.
func (b *Block) Detail(row uint32) *Detail {
	r := &b.Rows[row]
	if r.detail == 0 {
		r.detail = uint32(len(b.details))
		b.details = append(b.details, Detail{})
		b.detailed.Add(row)
	}
	return &b.details[r.detail]
}

// PeekSide returns a node's side, or zero.
func (b *Block) PeekSide(row uint32, lane uint) Side {
	if sides := b.Peek(row).Sides; lane < uint(len(sides)) {
		return sides[lane]
	}
	return Side{}
}

// Side returns a node's side, to be written.
func (b *Block) Side(row uint32, lane uint) *Side {
	d := b.Detail(row)
	if lane >= uint(len(d.Sides)) {
		d.Sides = append(d.Sides, make([]Side, int(b.Width)-len(d.Sides))...)
	}
	return &d.Sides[lane]
}

func (b *Block) makeLoud(row uint32, lanes uint64) {
	b.Rows[row].loud |= lanes
	b.loud |= lanes
}

func (b *Block) noteLoud(row uint32) {
	d := b.Peek(row)
	loud := d.Armed | d.alarmed | d.read
	for _, l := range d.links {
		loud |= l.Lanes
	}
	b.Rows[row].loud = loud
}

// Arm asks for one call of OnStale when any of some fresh nodes goes stale.
func (b *Block) Arm(row uint32, lanes uint64) {
	b.Detail(row).Armed |= lanes
	b.makeLoud(row, lanes)
}

// Disarm undoes Arm.
func (b *Block) Disarm(row uint32, lanes uint64) {
	if d := b.Peek(row); d.Armed&lanes != 0 {
		d.Armed &^= lanes
		b.noteLoud(row)
	}
}

// Alarm asks for one call of OnAlarm when any of some fresh nodes goes stale.
func (g *Graph) Alarm(b *Block, row uint32, lanes uint64) {
	if lanes&^b.Peek(row).alarmed != 0 {
		g.Edits.Note(b.ID)
		b.Detail(row).alarmed |= lanes
		b.makeLoud(row, lanes)
	}
}

// Link has a row read another in one lane.
func (b *Block) Link(source, reader uint32, lane uint) {
	if source == 0 || source == reader {
		return
	}
	if addLane(&b.Detail(reader).Sources, source, 1<<lane) {
		addLane(&b.Detail(source).links, reader, 1<<lane)
		b.makeLoud(source, 1<<lane)
	}
}

// addLane reports whether the lane is new to the link.
func addLane(links *[]Link, row uint32, lane uint64) bool {
	for i := range *links {
		if l := &(*links)[i]; l.Row == row {
			isNew := l.Lanes&lane == 0
			l.Lanes |= lane
			return isNew
		}
	}
	*links = append(*links, Link{lane, row})
	return true
}

// ClearLinks undoes every Link of a reader in one lane.
func (b *Block) ClearLinks(reader uint32, lane uint) {
	sources := &b.Peek(reader).Sources
	for i := len(*sources) - 1; i >= 0; i-- {
		if l := (*sources)[i]; l.Lanes>>lane&1 != 0 {
			links := &b.Peek(l.Row).links
			removeLane(links, slices.IndexFunc(*links, func(l Link) bool { return l.Row == reader }), lane)
			removeLane(sources, i, lane)
			b.noteLoud(l.Row)
		}
	}
}

func removeLane(links *[]Link, at int, lane uint) {
	all := *links
	all[at].Lanes &^= 1 << lane
	if all[at].Lanes == 0 {
		all[at] = all[len(all)-1]
		*links = all[:len(all)-1]
	}
}

// recentEdges is how many of a source's newest edges a reader may join.
const recentEdges = 2

// Attach has a node read any other, and returns the number of the edge, which it may
// share with other lanes of its row. The cost is constant, however many readers the source has.
func (g *Graph) Attach(source, reader Node) uint32 {
	b := g.Block(source.Place)
	bit := reader.Mask()
	g.Edits.Note(b.ID)
	side := b.Side(source.Row, source.Lane())
	for i, tries := side.readers, recentEdges; i != 0 && tries > 0; tries-- {
		e := g.edges.At(i)
		if e.block == reader.Block() && e.row == reader.Row && e.lanes&bit == 0 {
			g.edges.Edit(i).lanes |= bit
			return i
		}
		i = e.next
	}
	i := g.edges.New()
	*g.edges.At(i) = (edge{source, reader.Block(), reader.Row, bit, 0, side.readers})
	if side.readers != 0 {
		g.edges.Edit(side.readers).prev = i
	} else {
		b.Peek(source.Row).read |= source.Mask()
		b.makeLoud(source.Row, source.Mask())
	}
	side.readers = i
	return i
}

// Edge returns the source of an edge, or the zero Node if that has vanished, and the lanes that share it.
func (g *Graph) Edge(i uint32) (source Node, lanes uint64) {
	e := g.edges.At(i)
	return e.source, e.lanes
}

// Detach undoes Attach for one lane.
func (g *Graph) Detach(i uint32, lane uint) {
	e := g.edges.Edit(i)
	e.lanes &^= 1 << (lane & 63)
	if e.lanes != 0 {
		return
	}
	g.edges.Free(i)
	if e.source.Row == 0 {
		return
	}
	if e.next != 0 {
		g.edges.Edit(e.next).prev = e.prev
	}
	if e.prev != 0 {
		g.edges.Edit(e.prev).next = e.next
		return
	}
	b := g.Block(e.source.Place)
	g.Edits.Note(b.ID)
	d := b.Peek(e.source.Row)
	d.Sides[e.source.Lane()].readers = e.next
	if e.next == 0 {
		d.read &^= e.source.Mask()
		b.noteLoud(e.source.Row)
	}
}

// Clear removes a lane's nodes, and returns how many were not in fixed rows. Their readers elsewhere go stale and
// unlinked. release is first given each node that is Own or has a Note, and must detach the node's own edges.
func (g *Graph) Clear(b *Block, lane uint, release func(Node)) (nodes int) {
	bit := uint64(1) << (lane & 63)
	read := false
	special := b.detailed
	special.Join(b.Stale)
	for row := range special.Below(len(b.Rows)) {
		r := &b.Rows[row]
		r.Fresh |= bit & r.Live
		if r.Own&bit != 0 || r.detail != 0 {
			read = b.clearNode(row, lane, release) || read
		}
	}
	extra := b.Rows[b.fixed:]
	for i := range extra {
		if r := &extra[i]; r.Live&bit != 0 {
			nodes++
			r.Live &^= bit
			r.Fresh &^= bit
		}
	}
	for row := uint32(1); read && int(row) < len(b.Rows); row++ {
		if d := b.Peek(row); d.read&bit != 0 {
			first := d.Sides[lane].readers
			d.read &^= bit
			d.Sides[lane].readers = 0
			b.noteLoud(row)
			g.cutReaders(first)
		}
	}
	b.loud &^= bit
	return nodes
}

// clearNode reports whether the node has readers elsewhere.
func (b *Block) clearNode(row uint32, lane uint, release func(Node)) (read bool) {
	r := &b.Rows[row]
	d := b.Peek(row)
	bit := uint64(1) << lane
	d.Exists &^= bit
	d.Watched &^= bit
	d.Looped &^= bit
	if d.alarmed&bit != 0 {
		d.alarmed &^= bit
		b.noteLoud(row)
	}
	b.Disarm(row, bit)
	if r.Own&bit != 0 || b.PeekSide(row, lane).Note != 0 {
		b.ClearLinks(row, lane)
		release(Node{At(b.ID, lane), row})
	}
	r.Own &^= bit
	r.Unlinked &^= bit
	r.Planned &^= bit
	return d.read&bit != 0
}

func (g *Graph) cutReaders(first uint32) {
	for i := first; i != 0; {
		e := g.edges.Edit(i)
		e.source = Node{}
		i = e.next
		g.Unlink(g.Blocks[e.block], e.row, e.lanes)
	}
}

// PrefetchDetails asks for the first details of a block.
func (b *Block) PrefetchDetails() {
	const linesEach, most = 2, 32
	if len(b.details) > 1 {
		vector.Prefetch(&b.details[1], linesEach*min(len(b.details)-1, most))
	}
}

// PrefetchLinks asks for the links of a row.
func (b *Block) PrefetchLinks(row uint32) {
	d := b.Peek(row)
	for _, links := range [...][]Link{d.Sources, d.links} {
		if len(links) > 0 {
			vector.Prefetch(&links[0], 1)
		}
	}
}

package gauge

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// Attributes is a handle to one entity's attributes, and the component that an
// ECS stores. It is small and comparable; the data lives in the engine.
//
// The zero value, and the handle of a despawned entity, read 0 and refuse
// writes with [ErrDead]. A handle never comes to mean another entity.
type Attributes struct {
	engine *Engine
	handle
}

// A handle names an entity by its first block and that block's stamp.
type handle struct{ slot, stamp uint32 }

// An entity is what the engine keeps beside a block. All but the first three
// fields are used on an entity's first block only.
type entity struct {
	exists  uint64 // the value nodes, under the empty query, of attributes that exist
	watched uint64 // value nodes that are armed or in the journal
	looped  uint64 // nodes that have ever been on a cycle

	born                    uint64
	more                    arena.Span // its other blocks, by ascending shape
	firstModifier           uint32
	firstEffect, lastEffect uint32
	firstBound              uint32 // effects that end with this entity
	modifiers, dropped      uint32
	effects, actor          uint32
}

// Flags on an entity's first block, where the hot paths look anyway.
const (
	personal  uint8 = 1 << iota // has a private record, so a new node may need a plan
	redefined                   // has a definition of its own
)

func (e *Engine) attributes(slot uint32) Attributes { return Attributes{e, e.handleOf(slot)} }

func (e *Engine) handleOf(slot uint32) handle { return handle{slot, e.graph.Blocks[slot].Stamp} }

func (e *Engine) isAlive(h handle) bool {
	return uint(h.slot) < uint(len(e.graph.Blocks)) && e.graph.Blocks[h.slot].Stamp == h.stamp
}

// Alive reports whether the entity exists.
func (a Attributes) Alive() bool { return a.engine != nil && a.engine.isAlive(a.handle) }

// Engine returns the engine the entity belongs to, or nil for the zero value.
func (a Attributes) Engine() *Engine { return a.engine }

// Index returns a small number that no other live entity of the engine has,
// for side tables. It is reused after a despawn.
func (a Attributes) Index() int { return int(a.slot) }

// Template returns the entity's template, or nil if it has none.
func (a Attributes) Template() *Template {
	if !a.Alive() {
		return nil
	}
	if t := a.engine.layoutOf(a.slot).template; t != a.engine.rules.bare {
		return t
	}
	return nil
}

// String returns the entity's owner id or, without one, its template and a number.
func (a Attributes) String() string {
	if !a.Alive() {
		return "<dead>"
	}
	return a.engine.nameOf(a.slot).String()
}

// An entityName is what an entity is called, kept without making the text.
type entityName struct {
	text string
	born uint64 // 0 if text is an owner id
}

func (e *Engine) nameOf(slot uint32) entityName {
	if owner := e.owners.of(slot); owner != "" {
		return entityName{text: owner}
	}
	return entityName{cmp.Or(e.layoutOf(slot).template.Name(), "entity"), e.entityAt(slot).born}
}

func (n entityName) String() string {
	if n.born == 0 {
		return n.text
	}
	return n.text + "#" + strconv.FormatUint(n.born, 10)
}

// writable returns the engine if the entity may be written now.
func (a Attributes) writable() (*Engine, error) {
	switch {
	case !a.Alive():
		return nil, ErrDead
	case a.engine.calling > 0:
		return nil, ErrBusy
	}
	return a.engine, nil
}

// checkEntity returns an error unless a is a live entity of this engine.
func (e *Engine) checkEntity(a Attributes) error {
	switch {
	case a.engine == e && e.isAlive(a.handle):
		return nil
	case a.engine == e || a.engine == nil:
		return ErrDead
	}
	return invalid("the entity belongs to another engine or sandbox")
}

// fail names the entity in an error.
func (a Attributes) fail(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", a, err)
}

// maxSpawn leaves room in the graph for the further blocks of live entities.
const maxSpawn = graph.MaxBlocks / 2

// Spawn makes an entity from a template, or with no attributes if t is nil.
func (e *Engine) Spawn(t *Template) (Attributes, error) {
	switch {
	case t == nil:
		t = e.rules.bare
	case t.catalog != e.rules.catalog:
		return Attributes{}, invalid(fmt.Sprintf("template %q is not from this engine", t.Name()))
	}
	if e.calling > 0 {
		return Attributes{}, ErrBusy
	}
	if e.graph.BlocksInUse()+t.layout.spawned > maxSpawn {
		return Attributes{}, &kindError{ErrLimit, "the engine holds as many entities as it can"}
	}
	slot := e.newEntity(t.layout)
	if first := len(e.unsettled); len(t.layout.pools) > 0 {
		for _, attr := range t.layout.pools {
			e.queuePool(slot, attr)
		}
		e.startPools(first)
	}
	a := e.attributes(slot)
	if e.observers.any() {
		e.armAll(slot)
		e.observers.touch(a.handle)
	}
	e.deliverReports()
	return a, nil
}

// Reserve makes room for n more entities of a template, which may be nil. It
// only saves the copying that growing step by step would do.
func (e *Engine) Reserve(t *Template, n int) {
	if t == nil {
		t = e.rules.bare
	}
	if t.catalog != e.rules.catalog || e.calling > 0 || n <= 0 || n > maxSpawn/t.layout.spawned {
		return
	}
	sizes := make([]int, t.layout.spawned)
	for i := range sizes {
		sizes[i] = t.layout.pages[i].shape.Size
	}
	e.graph.Grow(n, sizes)
	e.entities = slices.Grow(e.entities, max(cap(e.graph.Blocks)-len(e.entities), 0))
}

func (e *Engine) newEntity(l *layout) uint32 {
	slot := e.newBlock()
	e.born++
	e.alive++
	e.entities[slot].born = e.born
	e.build(handle{slot, e.nextSerial()}, l)
	return slot
}

// build gives an entity that has no nodes those of a layout's prototype.
func (e *Engine) build(h handle, l *layout) {
	g := &e.graph
	e.entities[h.slot].more = e.indexes.New(l.spawned - 1)
	for i, p := range l.pages[:l.spawned] {
		id := h.slot
		if i > 0 {
			id = e.newBlock()
			e.indexes.Of(e.entities[h.slot].more)[i-1] = id
		}
		g.Reserve(id, p.shape.Size)
		b, proto := &g.Blocks[id], &p.fresh
		b.Shape, b.Owner, b.Live, b.Fresh, b.Own = p.number, h.slot, proto.live, proto.fresh, p.foreign&proto.live
		cells := g.Cells.Items[b.Cells:]
		for bit, x := range proto.cells[:bits.Len64(proto.live)] {
			cells[bit*graph.Stride] = x
		}
		g.Details[id].Unlinked, e.entities[id].exists = b.Own, proto.exists
		if b.Stale() != 0 {
			g.Enqueue(id)
		}
	}
	g.Blocks[h.slot].Stamp = h.stamp
	if l.blueprint.rises {
		g.Blocks[h.slot].Flags |= personal
		e.resetAlarm(h.slot, becomesNode)
	}
}

func (e *Engine) newBlock() uint32 {
	id := e.graph.NewBlock()
	for int(id) >= len(e.entities) {
		e.entities = append(e.entities, entity{})
	}
	return id
}

// Despawn removes the entity. Whatever read it through an alias or a role
// now reads 0 there, and the effects that end with it end.
func (a Attributes) Despawn() error {
	e, err := a.enter()
	if err != nil {
		return err
	}
	e.despawn(a.slot)
	e.deliverReports()
	return nil
}

func (e *Engine) despawn(slot uint32) {
	h := e.handleOf(slot)
	bound := e.endAllOf(slot)
	e.empty(slot)
	e.owners.set(slot, "")
	e.entities[slot] = entity{}
	e.graph.Free(slot)
	e.alive--
	e.observers.forget(h)
	if len(e.reporter.seen) > 0 {
		delete(e.reporter.seen, slot)
	}
	for i := range e.awaited(bound) {
		e.end(i, EndRoleDied)
	}
}

// empty removes an entity's modifiers, links and nodes. It must have no effects.
func (e *Engine) empty(slot uint32) {
	for i := e.entities[slot].firstModifier; i != 0; {
		next := e.modifiers.Items[i].next
		e.modifiers.Free(i)
		i = next
	}
	e.entities[slot].firstModifier, e.entities[slot].modifiers = 0, 0
	if len(e.bySource) > 0 {
		delete(e.bySource, slot)
	}
	for id := range e.blocksOf(slot) {
		for _, x := range e.graph.Extras(id) {
			if x.Note != 0 {
				e.handles.Free(e.privates.Items[x.Note].sources)
				e.indexes.Free(e.privates.Items[x.Note].hidden)
				e.privates.Free(x.Note)
			}
		}
	}
	if i := e.entities[slot].actor; i != 0 {
		e.actors.Free(i)
		e.entities[slot].actor = 0
	}
	e.demolish(slot)
}

// demolish removes an entity's nodes, and keeps its slot.
func (e *Engine) demolish(slot uint32) {
	g := &e.graph
	for id := range e.blocksOf(slot) {
		g.Blocks[id].Armed = 0
	}
	for id := range e.blocksOf(slot) {
		extras := g.Extras(id)
		for i := range extras {
			e.dropPlan(&extras[i])
		}
		e.tunings.Free(tuningSpan(&g.Details[id]))
		g.Clear(id)
		e.entities[id].exists, e.entities[id].watched, e.entities[id].looped = 0, 0, 0
		if id != slot {
			g.Free(id)
		}
	}
	e.indexes.Free(e.entities[slot].more)
	e.entities[slot].more = arena.Span{}
}

// Entities returns all live entities: those with an owner id in the order of
// their ids, and then the others in the order they were spawned.
func (e *Engine) Entities() []Attributes { return e.handlesOf(e.sorted(e.slots())) }

// Each yields the live entities by ascending [Attributes.Index], for use with range.
// Entities spawned meanwhile may or may not be among them.
func (e *Engine) Each(yield func(Attributes) bool) {
	for slot := 0; slot < len(e.graph.Blocks); slot++ {
		if e.graph.Blocks[slot].Stamp != 0 && !yield(e.attributes(uint32(slot))) {
			return
		}
	}
}

func (e *Engine) slots() []uint32 { return e.appendSlots(make([]uint32, 0, e.alive)) }

func (e *Engine) appendSlots(slots []uint32) []uint32 {
	for slot := range e.graph.Blocks {
		if e.graph.Blocks[slot].Stamp != 0 {
			slots = append(slots, uint32(slot))
		}
	}
	return slots
}

// sorted puts slots in the order of Entities.
func (e *Engine) sorted(slots []uint32) []uint32 {
	slices.SortFunc(slots, e.compareEntities)
	return slots
}

func (e *Engine) compareEntities(a, b uint32) int {
	switch x, y := e.owners.of(a), e.owners.of(b); {
	case x == "" && y == "":
		return cmp.Compare(e.entities[a].born, e.entities[b].born)
	case x == "" || y == "":
		return cmp.Compare(y, x)
	default:
		return cmp.Compare(x, y)
	}
}

func (e *Engine) handlesOf(slots []uint32) []Attributes {
	all := make([]Attributes, len(slots))
	for i, slot := range slots {
		all[i] = e.attributes(slot)
	}
	return all
}

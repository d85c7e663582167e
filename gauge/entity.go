package gauge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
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

// A handle names an entity by its slot, and the stamp that tells it from others that have had that slot.
type handle struct{ slot, stamp uint32 }

// bits returns both halves in one word, to be compared at once.
func (h handle) bits() uint64 { return uint64(h.slot) | uint64(h.stamp)<<32 }

// A placement says where the nodes of the entity in a slot are. Its stamp is 0 if there is none.
type placement struct {
	stamp uint32
	at    blocks.Place
}

// An entity is what the engine keeps beside an entity's nodes. Whatever writes it must touch the entity.
type entity struct {
	blueprint *compile.Blueprint
	born      uint64
	// annex is its block of further nodes, and opened counts the rows that it has added to its own.
	annex, opened uint32
	aliases       uint32
	// modifiers counts those that the game has added, and dropped those that a strict template has refused.
	firstModifier, modifiers, dropped uint32
}

func (e *Engine) entityAt(slot uint32) *entity { return e.entities.At(slot) }

func (e *Engine) blueprintOf(slot uint32) *compile.Blueprint { return e.entities.At(slot).blueprint }

func (e *Engine) attributes(slot uint32) Attributes { return Attributes{e, e.handleOf(slot)} }

func (e *Engine) handleOf(slot uint32) handle { return handle{slot, e.places[slot].stamp} }

func (e *Engine) isAlive(h handle) bool {
	return uint(h.slot) < uint(len(e.places)) && e.places[h.slot].stamp == h.stamp
}

// touch notes that something about an entity has changed. Marking one of its nodes does so too.
func (e *Engine) touch(slot uint32) {
	at := e.places[slot].at
	e.graph.Touch(e.graph.Block(at), at.Mask())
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
	if t := a.engine.blueprintOf(a.slot).Template; t != a.engine.rules.Bare {
		return (*Template)(t)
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
	record := e.entityAt(slot)
	if name := record.blueprint.Template.Name(); name != "" {
		return entityName{name, record.born}
	}
	return entityName{"entity", record.born}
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
	case a.engine.inGameCode():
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
	return fault.Invalid("the entity belongs to another engine or sandbox")
}

// fail names the entity in an error.
func (a Attributes) fail(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", a, err)
}

// compare is the order of Entities.
func (n entityName) compare(o entityName) int {
	if n.born == 0 && o.born == 0 {
		return strings.Compare(n.text, o.text)
	}
	return cmp.Compare(n.born, o.born)
}

// Entities returns all live entities: those with an owner id in the order of
// their ids, and then the others in the order they were spawned.
func (e *Engine) Entities() []Attributes {
	return e.appendHandles(make([]Attributes, 0, e.entities.Len()), e.sorted(e.slots()))
}

// Each yields the live entities by ascending [Attributes.Index], for use with range.
// Entities spawned meanwhile may or may not be among them.
func (e *Engine) Each(yield func(Attributes) bool) {
	for slot := range e.eachSlot {
		if !yield(e.attributes(slot)) {
			return
		}
	}
}

func (e *Engine) eachSlot(yield func(uint32) bool) {
	for slot := 0; slot < len(e.places); slot++ {
		if e.places[slot].at != 0 && !yield(uint32(slot)) {
			return
		}
	}
}

func (e *Engine) slots() []uint32 {
	return slices.AppendSeq(make([]uint32, 0, e.entities.Len()), e.eachSlot)
}

// ordered returns the slots in the order of Entities. The caller must not change the list, or keep it.
func (e *Engine) ordered() []uint32 {
	l := &e.lookups
	if l.population != e.population {
		l.ordered = l.ordered[:0]
		l.population = e.population
		for slot := range e.eachSlot {
			l.ordered = append(l.ordered, slot)
		}
		e.sorted(l.ordered)
	}
	return l.ordered
}

// sorted puts slots in the order of Entities.
func (e *Engine) sorted(slots []uint32) []uint32 {
	if !inOrder(e, slots, e.handleOf) {
		slices.SortFunc(slots, e.compareEntities)
	}
	return slots
}

// age returns a number that orders the entities with no owner id as they were spawned. The stamp mostly will do, and spares a look at the record.
func (e *Engine) age(h handle) uint64 {
	if e.reordered {
		return e.entityAt(h.slot).born
	}
	return uint64(h.stamp)
}

// inOrder is a quick test that some entities are in the order of Entities, as they mostly are if none has an owner id.
func inOrder[T any](e *Engine, list []T, handleOf func(T) handle) bool {
	last := uint64(0)
	for _, item := range list {
		age := e.age(handleOf(item))
		if age < last {
			return false
		}
		last = age
	}
	return len(e.owners.slots) == 0 || len(list) < 2
}

func (e *Engine) compareEntities(a, b uint32) int {
	switch x, y := e.owners.of(a), e.owners.of(b); {
	case x == "" && y == "":
		return cmp.Compare(e.entityAt(a).born, e.entityAt(b).born)
	case x == "" || y == "":
		return cmp.Compare(y, x)
	default:
		return strings.Compare(x, y)
	}
}

func (e *Engine) appendHandles(all []Attributes, slots []uint32) []Attributes {
	for _, slot := range slots {
		all = append(all, e.attributes(slot))
	}
	return all
}

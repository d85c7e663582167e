package gauge

import (
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// owners holds the game's stable ids.
type owners struct {
	names []string          // by slot
	slots map[string]uint32 // the inverse
}

func (o *owners) of(slot uint32) string {
	if int(slot) < len(o.names) {
		return o.names[slot]
	}
	return ""
}

func (o *owners) set(slot uint32, name string) {
	if o.of(slot) == name {
		return
	}
	if grow := int(slot) + 1 - len(o.names); grow > 0 {
		o.names = append(o.names, make([]string, grow)...)
	}
	if o.slots == nil {
		o.slots = map[string]uint32{}
	}
	delete(o.slots, o.names[slot])
	o.names[slot] = name
	if name != "" {
		o.slots[name] = slot
	}
}

// copySlots copies the ids of some slots. An id may have moved from one of them to another, so all go before any comes.
func (o *owners) copySlots(src *owners, slots []uint32) {
	if len(o.names)+len(src.names) == 0 {
		return
	}
	for _, slot := range slots {
		if o.of(slot) != src.of(slot) {
			o.set(slot, "")
		}
	}
	for _, slot := range slots {
		o.set(slot, src.of(slot))
	}
}

// SetOwner gives the entity the game's stable id for it, by which saves find
// it again and reports name it. No two live entities may share one.
func (a Attributes) SetOwner(id string) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	id = strings.TrimSpace(id)
	if id == "" {
		return a.fail(fault.Invalid("the owner id is blank"))
	}
	if slot, taken := e.owners.slots[id]; taken && slot != a.slot {
		return a.fail(fault.Invalidf("another entity has the owner id %q", id))
	}
	e.owners.set(a.slot, id)
	e.population = e.nextRevision()
	e.touch(a.slot)
	e.renamed(a.handle)
	return nil
}

// Owner returns the id given to SetOwner, or "".
func (a Attributes) Owner() string {
	if !a.Alive() {
		return ""
	}
	return a.engine.owners.of(a.slot)
}

// ByOwner returns the live entity with an owner id.
func (e *Engine) ByOwner(id string) (Attributes, bool) {
	slot, ok := e.owners.slots[strings.TrimSpace(id)]
	if !ok {
		return Attributes{}, false
	}
	return e.attributes(slot), true
}

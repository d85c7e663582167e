package gauge

import (
	"fmt"
	"strings"
)

// owners holds the game's stable ids.
type owners struct {
	names []string          // by slot
	slots map[string]uint32 // the inverse
	// version is equal only for equal contents, so a rollback that changed no
	// id copies nothing. latest is the highest version ever handed out.
	version, latest uint64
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
	if o.names[slot] = name; name != "" {
		o.slots[name] = slot
	}
	o.latest++
	o.version = o.latest
}

// copyFrom copies the names. The inverse is only kept up where there is one.
func (o *owners) copyFrom(src *owners) {
	if o.version == src.version {
		return
	}
	if o.slots != nil {
		for slot, name := range o.names {
			if name != src.of(uint32(slot)) {
				delete(o.slots, name)
			}
		}
		for slot, name := range src.names {
			if name != "" && name != o.of(uint32(slot)) {
				o.slots[name] = uint32(slot)
			}
		}
	}
	o.names, o.version = append(o.names[:0], src.names...), src.version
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
		return a.fail(invalid("the owner id is blank"))
	}
	if slot, taken := e.owners.slots[id]; taken && slot != a.slot {
		return a.fail(invalid(fmt.Sprintf("another entity has the owner id %q", id)))
	}
	e.owners.set(a.slot, id)
	e.population = e.nextRevision()
	e.touch(a.slot)
	e.observers.list(a.handle)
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

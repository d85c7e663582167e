package gauge

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
)

// An ID stands for the name of an attribute, alias, role, parameter or clock
// in one engine. The zero ID is the blank name.
type ID uint32

// A nameTable interns names for an engine and its sandboxes. Sandboxes may run
// side by side while the engine is idle, so only the engine writes to ids,
// which can then be read without a lock.
type nameTable struct {
	ids map[string]ID
	all atomic.Pointer[[]string]

	mutex     sync.Mutex
	sandboxed map[string]ID
}

func newNameTable() *nameTable {
	t := &nameTable{ids: map[string]ID{}, sandboxed: map[string]ID{}}
	t.all.Store(&[]string{""})
	return t
}

func (t *nameTable) find(name string) (ID, bool) {
	id, ok := t.ids[name]
	if ok {
		return id, true
	}
	name = strings.TrimSpace(name)
	if id, ok = t.ids[name]; !ok && name != "" {
		t.mutex.Lock()
		id, ok = t.sandboxed[name]
		t.mutex.Unlock()
	}
	return id, ok
}

func (t *nameTable) add(name string, sandboxed bool) ID {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if id, ok := t.sandboxed[name]; ok {
		return id
	}
	name = strings.Clone(name) // it may be a slice of a whole file
	all := append(*t.all.Load(), name)
	t.all.Store(&all)
	id := ID(len(all) - 1)
	if sandboxed {
		t.sandboxed[name] = id
	} else {
		t.ids[name] = id
	}
	return id
}

func (c *compiler) intern(name string) ID {
	id, ok := c.names.find(name)
	if name = strings.TrimSpace(name); !ok && name != "" {
		id = c.names.add(name, c.sandboxed)
	}
	return id
}

func (c *catalog) name(id ID) string {
	if all := *c.names.all.Load(); uint(id) < uint(len(all)) {
		return all[id]
	}
	return ""
}

func (c *catalog) compareNames(a, b ID) int {
	if a == b {
		return 0
	}
	return strings.Compare(c.name(a), c.name(b))
}

func (c *catalog) checkID(id ID) error {
	switch {
	case id == 0:
		return invalid("the name is blank")
	case c.name(id) == "":
		return invalid(fmt.Sprintf("id %d is not from this engine", id))
	}
	return nil
}

// ID returns the id of a name, trimmed of spaces, and makes one if it is new.
// Ids are kept for the life of the engine.
func (e *Engine) ID(name string) ID { return e.rules.intern(name) }

// FindID returns the id of a name if it has one.
func (e *Engine) FindID(name string) (ID, bool) { return e.rules.names.find(name) }

// Name returns the name that an id stands for.
func (e *Engine) Name(id ID) string { return e.rules.name(id) }

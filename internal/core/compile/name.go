package compile

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A nameTable interns names for an engine and its sandboxes. Sandboxes may run
// side by side while the engine is idle, so only the engine writes to ids,
// which can then be read without a lock.
type nameTable struct {
	ids map[string]ID
	all atomic.Pointer[[]nameEntry]

	mutex     sync.Mutex
	sandboxed map[string]ID
}

type nameEntry struct {
	text string
	// known is set once the game's own code has used the name, which it may do on any goroutine.
	known *atomic.Bool
}

func newNameTable() *nameTable {
	t := &nameTable{ids: map[string]ID{}, sandboxed: map[string]ID{}}
	t.all.Store(&[]nameEntry{{known: new(atomic.Bool)}})
	return t
}

func (t *nameTable) find(name string) (ID, bool) {
	if id, found := t.ids[name]; found {
		return id, true
	}
	name = strings.TrimSpace(name)
	if id, found := t.ids[name]; found || name == "" {
		return id, found
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	id, found := t.sandboxed[name]
	return id, found
}

func (t *nameTable) add(name string, sandboxed bool) ID {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if id, found := t.sandboxed[name]; found {
		return id
	}
	name = strings.Clone(name) // It may be a slice of a whole file.
	all := append(*t.all.Load(), nameEntry{name, new(atomic.Bool)})
	t.all.Store(&all)
	id := ID(len(all) - 1)
	if sandboxed {
		t.sandboxed[name] = id
	} else {
		t.ids[name] = id
	}
	return id
}

// Intern returns the id of a name, trimmed of spaces, and makes one if it is new.
func (c *Compiler) Intern(name string) ID {
	id, found := c.names.find(name)
	name = strings.TrimSpace(name)
	if found || name == "" {
		return id
	}
	return c.names.add(name, c.sandboxed)
}

// Find returns the id of a name if it has one.
func (c *Catalog) Find(name string) (ID, bool) { return c.names.find(name) }

// Name returns the name that an id stands for, or "".
func (c *Catalog) Name(id ID) string {
	all := *c.names.all.Load()
	if uint(id) >= uint(len(all)) {
		return ""
	}
	return all[id].text
}

// Know notes that the game's own code has used a name, which so counts as defined.
func (c *Catalog) Know(name ID) {
	if !c.isKnown(name) {
		(*c.names.all.Load())[name].known.Store(true)
	}
}

func (c *Catalog) isKnown(name ID) bool { return (*c.names.all.Load())[name].known.Load() }

// CompareNames orders ids by their names, which unlike the ids are the same in every engine.
func (c *Catalog) CompareNames(a, b ID) int {
	if a == b {
		return 0
	}
	return strings.Compare(c.Name(a), c.Name(b))
}

// SortedNames returns the names of some ids, sorted.
func (c *Catalog) SortedNames(ids []ID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = c.Name(id)
	}
	slices.Sort(names)
	return names
}

// CheckID returns an error unless an id stands for a name.
func (c *Catalog) CheckID(id ID) error {
	switch {
	case id == 0:
		return fault.Invalid("the name is blank")
	case c.Name(id) == "":
		return fault.Invalidf("id %d is not from this engine", id)
	}
	return nil
}

// A nameSet is a set of ids.
type nameSet []bool

func (s nameSet) has(id ID) bool { return int(id) < len(s) && s[id] }

func (s *nameSet) add(id ID) {
	for int(id) >= len(*s) {
		*s = append(*s, false)
	}
	(*s)[id] = true
}

func (s nameSet) all(yield func(ID) bool) {
	for id, member := range s {
		if member && !yield(ID(id)) {
			return
		}
	}
}

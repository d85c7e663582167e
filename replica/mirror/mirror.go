// Package mirror is the client's side of replication: a copy of attribute
// values, kept current by the messages of a sender from package replica.
//
// A [Mirror] knows no rules, and this package imports neither the engine nor
// the formula parser, so a client that only shows values stays small.
package mirror

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/replica/internal/message"
)

// A Key names an attribute under a query.
type Key struct {
	Attribute string
	// Query is tag names joined by |, "*" for all tags, or blank for the empty
	// query. A mirror knows no tags, so it finds a query only as the sender's
	// options spell it.
	Query string
}

// A Mirror holds the values that a sender has sent, by owner id. The zero value
// is empty, and waits for a full state. Any number of goroutines may read it
// while none calls [Mirror.Apply] or [Mirror.Advance].
type Mirror struct {
	started  bool
	sequence uint64
	link     uint32

	keys       []message.Key // by number
	keyNumbers map[message.Key]uint64
	byNumber   map[uint64]*entity
	byOwner    map[string]*entity

	now   time.Duration
	names []string // of effects, abilities and clocks, by number less one
}

type entity struct {
	owner  string
	values map[uint64]float64 // by key number
	bar    message.Bar
}

// Get returns an attribute's value under the empty query, or 0 if the mirror does not have it.
func (m *Mirror) Get(owner, attribute string) float64 {
	x, _ := m.Lookup(owner, Key{Attribute: attribute})
	return x
}

// Lookup returns the value under a key, and whether the mirror has it.
func (m *Mirror) Lookup(owner string, key Key) (float64, bool) {
	e := m.entity(owner)
	number, known := m.keyNumbers[message.Key{Attribute: strings.TrimSpace(key.Attribute), Query: strings.TrimSpace(key.Query)}]
	if e == nil || !known {
		return 0, false
	}
	x, ok := e.values[number]
	return x, ok
}

// Has reports whether the mirror has an entity.
func (m *Mirror) Has(owner string) bool { return m.entity(owner) != nil }

// Owners returns the owner ids of all entities, sorted.
func (m *Mirror) Owners() []string { return slices.Sorted(maps.Keys(m.byOwner)) }

// Keys returns the keys that an entity has values for, sorted.
func (m *Mirror) Keys(owner string) (keys []Key) {
	if e := m.entity(owner); e != nil {
		for number := range e.values {
			keys = append(keys, Key(m.keys[number]))
		}
	}
	slices.SortFunc(keys, func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Query, b.Query))
	})
	return keys
}

func (m *Mirror) entity(owner string) *entity { return m.byOwner[strings.TrimSpace(owner)] }

package expr

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// Miss says that a formula asked a [Lookup] with no default for keys that it lacks.
type Miss struct {
	Lookup string
	Keys   []float64
}

// String returns the call as a formula would have it, such as base_stat(7, 2).
func (m Miss) String() string {
	keys := make([]string, len(m.Keys))
	for i, key := range m.Keys {
		keys[i] = num.Format(key)
	}
	return QuoteName(m.Lookup) + "(" + strings.Join(keys, ", ") + ")"
}

// TakeMisses returns one miss for each lookup that has had any since the last
// call, in order of name. When there is none it costs one load. Of several misses
// it keeps the lowest keys, so the answer does not depend on which goroutine came first.
func (e *Env) TakeMisses() []Miss {
	if !e.missed.Load() {
		return nil
	}
	return e.collectMisses()
}

func (e *Env) collectMisses() []Miss {
	e.missed.Store(false)
	var misses []Miss
	for name, f := range e.functions {
		if f.lookup == nil {
			continue
		}
		keys := f.lookup.lowestMiss.Swap(nil)
		if keys != nil {
			misses = append(misses, Miss{Lookup: name, Keys: *keys})
		}
	}
	slices.SortFunc(misses, func(a, b Miss) int { return cmp.Compare(a.Lookup, b.Lookup) })
	return misses
}

// A definedLookup is a table as one Env has it, with the note of what it lacked.
type definedLookup struct {
	table      Lookup
	lowestMiss atomic.Pointer[[]float64]
	missed     *atomic.Bool // the Env's
}

func (d *definedLookup) at(keys []float64) float64 {
	value, found := d.table.find(keys)
	if !found && !d.table.hasFallback {
		d.noteMiss(keys)
	}
	return value
}

func (d *definedLookup) noteMiss(keys []float64) {
	for {
		noted := d.lowestMiss.Load()
		if noted != nil && slices.Compare(*noted, keys) <= 0 {
			return
		}
		kept := slices.Clone(keys)
		if d.lowestMiss.CompareAndSwap(noted, &kept) {
			d.missed.Store(true)
			return
		}
	}
}

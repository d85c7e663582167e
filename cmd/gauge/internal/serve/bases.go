package serve

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/authoring/inspector"
)

// followPasses is how long a chain of bounds, each reading the next one's base, is followed.
const followPasses = 8

// follow moves each base that had not left its old start to its new one. The
// engine keeps bases through a reload, as a game needs, but a designer who
// changes "Strength: 20" expects to see it.
func (w *world) follow(before, oldStart, newStart bases) {
	var moving []keyedBase
	for _, b := range newStart.sorted() {
		was, old := before[b.key], oldStart[b.key]
		// Where edits had moved the bounds and the save moves them again, the new start is one for other bounds.
		if b.Base && was.base == old.base && (was.bounds == old.bounds || b.bounds == old.bounds) {
			moving = append(moving, b)
		}
	}
	// Bounds may read the other bases, so the unbounded ones go first.
	slices.SortStableFunc(moving, func(a, b keyedBase) int { return a.bounds.count() - b.bounds.count() })
	for pass, moved := 0, true; moved && pass < followPasses; pass++ {
		moved = false
		for _, b := range moving {
			a, _ := w.engine().ByOwner(b.key.owner)
			id, target := w.engine().ID(b.key.attribute), b.base
			if _, highest := a.Bounds(id); b.full() && before[b.key].full() {
				target = highest
			}
			if was := a.Base(id); was != target && a.SetBase(id, target) == nil {
				moved = moved || a.Base(id) != was
			}
		}
	}
}

// bases holds the state of every attribute in a world, at one moment.
type bases map[baseOf]baseState

type baseOf struct{ owner, attribute string }

func (k baseOf) String() string { return k.attribute + " of " + k.owner }

type baseState struct {
	inspector.Makeup
	base   float64
	bounds bounds
}

func (b baseState) full() bool { return b.Base && b.base == b.bounds.highest }

type bounds struct{ lowest, highest float64 }

func (b bounds) count() (n int) {
	for _, bound := range [...]float64{b.lowest, b.highest} {
		if math.Abs(bound) < math.MaxFloat64 {
			n++
		}
	}
	return n
}

func (w *world) bases() bases {
	all := bases{}
	for a := range w.engine().Each {
		for _, name := range a.Names() {
			id := w.engine().ID(name)
			lowest, highest := a.Bounds(id)
			all[baseOf{a.Owner(), name}] = baseState{inspector.MakeupOf(a, id), a.Base(id), bounds{lowest, highest}}
		}
	}
	return all
}

// renamed returns the bases under their present names. No chain is longer than the map.
func (all bases) renamed(to map[string]string) bases {
	out := make(bases, len(all))
	for key, b := range all {
		for range len(to) {
			if to[key.attribute] == "" {
				break
			}
			key.attribute = to[key.attribute]
		}
		out[key] = b
	}
	return out
}

type keyedBase struct {
	key baseOf
	baseState
}

func (all bases) sorted() (list []keyedBase) {
	for key, b := range all {
		list = append(list, keyedBase{key, b})
	}
	slices.SortFunc(list, func(a, b keyedBase) int {
		return cmp.Or(cmp.Compare(a.key.owner, b.key.owner), cmp.Compare(a.key.attribute, b.key.attribute))
	})
	return list
}

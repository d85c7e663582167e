package act

import (
	"maps"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// MaxLives is how many owner ids that died after rolling are remembered.
const MaxLives = 1 << 16

// lives counts how often entities with each owner id have died after rolling. The count goes
// into the keys of the next one's streams, or each life of "orc" would drop the same loot.
type lives struct {
	records arena.Pool[life]
	// The records are chained in order of their last death.
	oldest, newest uint32
	// byOwner may name a record that a rollback has since given to another id. A checkpoint does without it.
	byOwner map[string]uint32
}

type life struct {
	save.Life
	older, newer uint32
}

// find returns the record of an owner id, or 0.
func (l *lives) find(owner string) uint32 {
	i := l.byOwner[owner]
	if i == 0 || !l.records.Has(i) || l.records.At(i).Owner != owner {
		return 0
	}
	return i
}

// set gives an owner id a count, and makes it the latest to have died.
func (l *lives) set(owner string, count uint64) {
	if old := l.find(owner); old != 0 {
		l.remove(old)
	} else if l.records.Len() == MaxLives {
		l.remove(l.oldest)
	}
	i := l.records.New()
	*l.records.At(i) = life{Life: save.Life{Owner: owner, Count: count}}
	l.tie(l.newest, i)
	l.tie(i, 0)
	l.index(i)
}

func (l *lives) index(i uint32) {
	if l.byOwner == nil {
		l.byOwner = map[string]uint32{}
	}
	l.byOwner[l.records.At(i).Owner] = i
}

func (l *lives) remove(i uint32) {
	record := l.records.Edit(i)
	l.tie(record.older, record.newer)
	delete(l.byOwner, record.Owner)
	*record = life{}
	l.records.Free(i)
}

// tie makes two records neighbours. 0 stands for either end of the chain.
func (l *lives) tie(older, newer uint32) {
	if older == 0 {
		l.oldest = newer
	} else {
		l.records.Edit(older).newer = newer
	}
	if newer == 0 {
		l.newest = older
	} else {
		l.records.Edit(newer).older = older
	}
}

func (l *lives) empty() {
	for l.oldest != 0 {
		l.remove(l.oldest)
	}
}

func (l *lives) sync(d arena.Direction, copied *lives) {
	if l.records.IsSynced(&copied.records) {
		return
	}
	dst, src := arena.Ends(d, l, copied)
	dst.oldest = src.oldest
	dst.newest = src.newest
	differing := l.records.Sync(d, &copied.records, nil)
	if d == arena.Save {
		return
	}
	if len(l.byOwner) > 2*MaxLives { // Most of them died in futures that were rolled back.
		maps.DeleteFunc(l.byOwner, func(owner string, _ uint32) bool { return l.find(owner) == 0 })
	}
	for _, i := range differing {
		if l.records.Has(i) && l.records.At(i).Owner != "" {
			l.index(i)
		}
	}
}

// LivesOf returns how often entities with an owner id have died after rolling.
func (x *Executor) LivesOf(owner string) uint64 {
	if i := x.lives.find(owner); i != 0 {
		return x.lives.records.At(i).Count
	}
	if x.origin != nil {
		return x.origin.LivesOf(owner)
	}
	return 0
}

// Lives appends all the counts to a list, in the order of the last deaths.
func (x *Executor) Lives(list []save.Life) []save.Life {
	for i := x.lives.oldest; i != 0; i = x.lives.records.At(i).newer {
		list = append(list, x.lives.records.At(i).Life)
	}
	return list
}

// SetLives gives an owner id a count, as the latest to have died. With 0 it forgets the id.
func (x *Executor) SetLives(owner string, count uint64) {
	switch {
	case count == x.LivesOf(owner):
	case count > 0:
		x.lives.set(owner, count)
	case x.lives.find(owner) != 0:
		x.lives.remove(x.lives.find(owner))
	}
}

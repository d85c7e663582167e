package gauge

import (
	"cmp"
	"iter"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
)

// An aliasList is an entity's aliases, by ID.
type aliasList []aliasRecord

type aliasRecord struct {
	name    ID
	linked  bool
	sources []act.Entity // in the order they were linked
}

func (l *aliasList) copyFrom(src *aliasList) {
	*l = (*l)[:0]
	for _, from := range *src {
		to := arena.Extend((*[]aliasRecord)(l))
		to.name = from.name
		to.linked = from.linked
		to.sources = append(to.sources[:0], from.sources...)
	}
}

func (e *Engine) aliasListOf(slot uint32) aliasList {
	if i := e.entityAt(slot).aliases; i != 0 {
		return *e.aliases.At(i)
	}
	return nil
}

// find returns nil for a name that was never linked.
func (l aliasList) find(name ID) *aliasRecord {
	for len(l) > 1 {
		if half := len(l) / 2; name < l[half].name {
			l = l[:half]
		} else {
			l = l[half:]
		}
	}
	if len(l) == 0 || l[0].name != name {
		return nil
	}
	return &l[0]
}

func (e *Engine) aliasOf(slot uint32, name ID) *aliasRecord { return e.aliasListOf(slot).find(name) }

func (e *Engine) addAlias(slot uint32, name ID) *aliasRecord {
	record := e.entityAt(slot)
	if record.aliases == 0 {
		record.aliases = e.aliases.New()
		e.aliases.At(record.aliases).copyFrom(&aliasList{})
		b, lane := e.home(slot)
		b.personal |= 1 << lane
	}
	list := e.aliases.Edit(record.aliases)
	at, _ := slices.BinarySearchFunc(*list, name, func(own aliasRecord, name ID) int { return cmp.Compare(own.name, name) })
	room := arena.Extend((*[]aliasRecord)(list)).sources
	copy((*list)[at+1:], (*list)[at:])
	(*list)[at] = aliasRecord{name: name, sources: room[:0]}
	return &(*list)[at]
}

func (e *Engine) aliasesOf(slot uint32) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		if i := e.entityAt(slot).aliases; i != 0 {
			for _, alias := range *e.aliases.At(i) {
				if alias.linked && !yield(alias.name) {
					return
				}
			}
		}
	}
}

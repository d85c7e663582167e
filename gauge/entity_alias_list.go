package gauge

import (
	"iter"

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

// place returns where a name is, or would be.
func (l aliasList) place(name ID) (at int) {
	for end := len(l); at < end; {
		if middle := (at + end) / 2; l[middle].name < name {
			at = middle + 1
		} else {
			end = middle
		}
	}
	return at
}

func (e *Engine) aliasListOf(slot uint32) aliasList {
	if i := e.entityAt(slot).aliases; i != 0 {
		return *e.aliases.At(i)
	}
	return nil
}

// aliasOf returns nil for a name that was never linked.
func (e *Engine) aliasOf(slot uint32, name ID) *aliasRecord {
	list := e.aliasListOf(slot)
	at := 0
	if len(list) > searchAliases {
		at = list.place(name)
	}
	for ; at < len(list) && list[at].name <= name; at++ {
		if list[at].name == name {
			return &list[at]
		}
	}
	return nil
}

// searchAliases is the longest list that is quicker to go through than to halve.
const searchAliases = 8

func (e *Engine) addAlias(slot uint32, name ID) *aliasRecord {
	record := e.entityAt(slot)
	if record.aliases == 0 {
		record.aliases = e.aliases.New()
		e.aliases.At(record.aliases).copyFrom(&aliasList{})
		b, lane := e.home(slot)
		b.personal |= 1 << lane
	}
	list := e.aliases.Edit(record.aliases)
	at := list.place(name)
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

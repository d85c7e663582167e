package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// valuesSeam is the engine as the executor sees it. Its methods are all that the executor can do to the values,
// and are documented with [act.Values].
type valuesSeam Engine

func (s *valuesSeam) Value(slot uint32, attr ID) float64 {
	e := (*Engine)(s)
	at := e.places[slot].at
	b := e.blocks[at.Block()]
	if q := b.quickEntry(attr); q.defined == attr && b.Rows[q.value].Fresh&at.Mask() != 0 {
		e.usedRows.note(q.value)
		return *b.Cell(q.value, at.Lane())
	}
	return s.Read(slot, attr, 0, false)
}

func (s *valuesSeam) Read(slot uint32, attr ID, query tags.Mask, isBase bool) float64 {
	e := (*Engine)(s)
	if isBase {
		return e.valueOf(slot, key{attr: attr, kind: baseNode})
	}
	b, lane := e.home(slot)
	var row uint32
	if q := b.quickEntry(attr); query == 0 && q.defined == attr {
		row = q.value
	} else {
		row = b.find(key{attr: attr, query: query})
	}
	switch r := &b.Rows[row]; {
	case r.Live>>(lane&63)&1 == 0:
		return e.valueOf(slot, key{attr: attr, query: query})
	case r.Fresh>>(lane&63)&1 != 0:
	case e.inGameCode():
		return e.valueOf(slot, key{attr: attr, query: query})
	default:
		e.refreshAny(b, row, lane, 0) // What a line reads has mostly just been written, so its inputs are fresh and there is no path to go down.
	}
	return *b.Cell(row, lane)
}

func (s *valuesSeam) Locate(slot uint32, attr ID, query tags.Mask) (cell act.Cell, exists bool) {
	e := (*Engine)(s)
	n := e.locate(slot, key{attr: attr, query: query})
	if n.Row == 0 {
		return act.Cell{}, false
	}
	b := e.blockOf(n)
	return act.Cell{Value: b.Cell(n.Row, n.Lane()), Fresh: &b.Rows[n.Row].Fresh, Lane: n.Mask()}, true
}

func (s *valuesSeam) Sources(slot uint32, alias ID) (sources []act.Entity, isAlias bool) {
	if own := (*Engine)(s).aliasOf(slot, alias); own != nil {
		return own.sources, own.linked
	}
	return nil, false
}

func (s *valuesSeam) Wake(entity act.Entity) { (*Engine)(s).wake(handleFor(entity), false) }

func (s *valuesSeam) Spare(slot uint32, attr ID) float64 {
	e := (*Engine)(s)
	base, limits := e.baseToPayFrom(slot, attr)
	if num.Finite(limits.Min) && limits.Min <= limits.Max { // Crossed bounds are ignored.
		return base - limits.Min
	}
	return base
}

func (s *valuesSeam) Commit(writes []act.Write) error { return (*Engine)(s).commit(writes) }

// The modifiers of an instance are a list of their own, which only comes and goes as a whole.
func (s *valuesSeam) AddModifiers(slot, instance uint32, rule *compile.EffectRule, enabled, isNew bool) (list uint32) {
	e := (*Engine)(s)
	strict := e.blueprintOf(slot).Strict
	for i := range rule.Clauses {
		clause := &rule.Clauses[i]
		if strict && !e.exists(slot, clause.Attr) {
			if isNew { // A load or a reload has counted it already.
				e.countDropped(slot)
			}
			continue
		}
		index, m := e.newModifier(clause, rule.Spec.Name, instance, !enabled)
		m.next = list
		list = index
		e.putOnAttribute(slot, index, m)
	}
	return list
}

func (s *valuesSeam) RemoveModifiers(list uint32) {
	e := (*Engine)(s)
	for list != 0 {
		next := e.modifiers.At(list).next
		e.takeOffAttribute(list)
		list = next
	}
}

func (s *valuesSeam) EnableModifiers(list uint32, enabled bool) {
	e := (*Engine)(s)
	for i := list; i != 0; i = e.modifiers.At(i).next {
		e.enable(i, enabled)
	}
}

func (s *valuesSeam) ScopeChanged(list uint32) {
	e := (*Engine)(s)
	for i := list; i != 0; i = e.modifiers.At(i).next {
		if m := e.modifiers.At(i); m.ReadsScope() {
			e.modifierChanged(m, e.privates.Edit(m.private))
		}
	}
}

func (s *valuesSeam) RemoveSource(slot uint32, name ID) int {
	e := (*Engine)(s)
	if e.entityAt(slot).modifiers == 0 {
		return 0
	}
	return e.removeSource(slot, e.rules.Name(name))
}

func (s *valuesSeam) StacksChanged(slot uint32, name ID, stacks float64) {
	e := (*Engine)(s)
	if b, _ := e.home(slot); b.stacksRead.mayHave(name) {
		e.storeStacks(slot, name, stacks)
	}
}

func (s *valuesSeam) Alarm(slot uint32, ref *compile.Reference, query tags.Mask, throughAlias bool) {
	e := (*Engine)(s)
	k := keyOf(ref, query)
	if !throughAlias {
		k = k.atSource()
	}
	n := e.materialise(slot, k)
	e.current(n)
	e.graph.Alarm(e.graph.Block(n.Place), n.Row, n.Mask())
}

func (s *valuesSeam) Pending() (pools, conditions bool) {
	return len(s.unsettled) > 0, len(s.graph.Noticed)+len(s.sentries) > 0
}

func (s *valuesSeam) IsInCrowd(slot uint32) bool {
	b, _ := (*Engine)(s).home(slot)
	return severalOf(b.used)
}

func (s *valuesSeam) PostSentry(slot uint32) { (*Engine)(s).postSentry(slot) }

func (s *valuesSeam) CheckSentries() { (*Engine)(s).checkSentries() }

func (s *valuesSeam) SettlePools() { (*Engine)(s).settlePools() }

func (s *valuesSeam) CheckConditions() { (*Engine)(s).checkConditions() }

func (s *valuesSeam) Truth(slot uint32, condition int) bool {
	b, lane := (*Engine)(s).home(slot)
	return b.truths[condition]>>lane&1 != 0
}

func (s *valuesSeam) SetTruth(slot uint32, condition int, truth bool) {
	(*Engine)(s).setTruth(slot, condition, truth)
}

func (s *valuesSeam) Touch(slot uint32) { (*Engine)(s).touch(slot) }

func (s *valuesSeam) EffectsChanged(slot uint32) {
	e := (*Engine)(s)
	for _, w := range e.observers.watches {
		if w.effects {
			w.add(e.handleOf(slot))
		}
	}
}

func (s *valuesSeam) Identity(slot uint32) (owner string, born uint64) {
	return s.owners.of(slot), s.entities.At(slot).born
}

func (s *valuesSeam) Rank(entity act.Entity) (rank uint64, ok bool) {
	e := (*Engine)(s)
	return e.age(handleFor(entity)), len(e.owners.slots) == 0 && !e.takesNoShortcuts
}

func (s *valuesSeam) Compare(a, b act.Entity) int {
	return (*Engine)(s).compareEntities(a.Slot(), b.Slot())
}

func (s *valuesSeam) Prefetch(slots [5]uint32) act.Entity { return (*Engine)(s).prefetchActing(slots) }

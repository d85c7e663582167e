package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A migration moves entities and running effects to the current rules, keeping
// all handles. Values that this moves are reported like any other change.
type migration struct {
	*Engine
	decoder
	image entityImage
	// verbatim is set if the rules are as they were, and the entities only change places.
	verbatim bool
}

// migrate rebuilds the entities whose template has changed, and refits the instances whose effect has. It leaves all others alone.
func (e *Engine) migrate() {
	var slots, retired []uint32
	if e.templateEdition != e.rules.TemplateEdition {
		e.templateEdition = e.rules.TemplateEdition
		for slot := range e.eachSlot {
			if b := e.blueprintOf(slot); b.Template.Retired() {
				retired = append(retired, slot)
			} else if b != b.Template.Blueprint() {
				slots = append(slots, slot)
			}
		}
	}
	// Nothing may run while rules and entities are of different versions, so what ends with a retired entity just goes.
	for _, slot := range retired {
		e.despawn(slot, false)
	}
	e.rebuild(slots, false)
}

// rebuild builds some entities anew, and refits their effects and all that are outdated.
func (e *Engine) rebuild(slots []uint32, verbatim bool) {
	m := &migration{Engine: e, decoder: decoder{Compiler: &e.rules}, verbatim: verbatim}
	isRebuilt := make(map[uint32]bool, len(slots))
	for _, slot := range slots {
		isRebuilt[slot] = true
		e.journalWatched(slot)
	}
	effects := e.exec.Suspend(func(slot uint32) bool { return isRebuilt[slot] }, m.patchEffect)
	e.observers.rebuilding = true
	for _, slot := range slots {
		m.rebuildEntity(slot)
	}
	e.observers.rebuilding = false
	e.moveJournal(isRebuilt, m.rename)
	e.exec.Resume(effects)
	if !verbatim {
		e.endNewOrphans(effects)
	}
	e.startPools()
	e.observe(slots)
	e.reportNotes(m.notes)
	if len(slots) > 0 {
		e.findRoom(true)
	}
}

// endNewOrphans takes off the effects that a reload has made end with a role which is dead already, as a load would.
func (e *Engine) endNewOrphans(refitted []*act.EffectImage) {
	var slots []uint32
	for _, image := range refitted {
		slots = append(slots, image.On.Slot())
	}
	slices.Sort(slots)
	e.exec.EndOrphans(slices.Compact(slots), nil, false)
}

func (m *migration) rebuildEntity(slot uint32) {
	image := &m.image
	old := m.blueprintOf(slot)
	m.capture(slot, image)
	if m.verbatim {
		m.redevelop(slot, old)
		return
	}
	now := old.Template.Blueprint()
	// What only the old template gave goes with it.
	image.attributes = slices.DeleteFunc(image.attributes, func(a attributeImage) bool {
		return old.Has(a.attr) && isNone(a.base) && a.def == nil && len(a.hidden) == 0
	})
	for i := range image.attributes {
		m.followDefault(&image.attributes[i], old, now)
	}
	wasPool := map[ID]bool{}
	for _, a := range image.attributes {
		if en := m.layoutOf(slot).entry(a.attr); !isNone(a.base) && (!isNone(a.lastMax) || a.def != nil || en != nil && en.def != nil && en.def.Pool != calc.NoPool) {
			wasPool[m.rename(a.attr)] = true
		}
	}
	m.patchImage(image)
	image.attributes = slices.DeleteFunc(image.attributes, func(a attributeImage) bool {
		return !now.Has(a.attr) && isNone(a.base) && a.def == nil && old.Has(a.attr)
	})
	for i := range image.attributes {
		a := &image.attributes[i]
		if isNone(a.base) {
			a.lastMax = none()
		} else if old.Has(a.attr) {
			m.noteOrphan(now, a.attr)
		}
	}
	m.redevelop(slot, now)
	for _, attr := range m.poolsOf(slot) {
		// A pool without a base starts over: a default that it gets now is meant for the new max.
		if !wasPool[attr] {
			m.writer.starting = append(m.writer.starting, startingPool{baseKey: baseKey{slot, attr}})
		}
	}
}

// redevelop builds an entity anew from m.image.
func (m *migration) redevelop(slot uint32, b *compile.Blueprint) {
	m.exec.ForgetActor(m.handleOf(slot).entity())
	m.strip(slot)
	m.build(slot, b)
	m.developEntity(slot, &m.image, func(same act.Entity) act.Entity { return same })
}

// followDefault lets a base that is its default move with it, if the template asks for that.
func (m *migration) followDefault(a *attributeImage, old, now *compile.Blueprint) {
	if i, known := now.Index[m.rename(a.attr)]; known && now.FollowDefaults && a.base == old.DefaultOf(a.attr) &&
		a.def == nil && now.Rows[i].Def.Pool == calc.NoPool {
		a.base = none()
		a.isDefault = false
	}
}

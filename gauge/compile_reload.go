package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// A migration moves entities and running effects to the current rules, keeping
// all handles. Values that this moves are reported like any other change.
type migration struct {
	*Engine
	decoder
	moving  map[uint32]bool // the entities that are rebuilt
	effects []*effectImage
	image   entityImage
	// verbatim is set if the rules are as they were, and the entities only change places.
	verbatim bool
}

// migrate rebuilds the entities whose template has changed, and refits the instances whose effect has. It leaves all others alone.
func (e *Engine) migrate() {
	e.recountCasts()
	var slots, retired []uint32
	if e.templateEdition != e.rules.templateEdition {
		e.templateEdition = e.rules.templateEdition
		for slot := range e.eachSlot {
			if b := e.blueprintOf(slot); b.template.retired {
				retired = append(retired, slot)
			} else if b != b.template.blueprint {
				slots = append(slots, slot)
			}
		}
	}
	// Nothing may run while rules and entities are of different versions, so what ends with a retired entity just goes.
	for _, slot := range retired {
		for record := e.entityAt(slot); record.firstBound != 0; {
			e.announceEnd(record.firstBound, e.instances.At(record.firstBound), EndRoleDied)
			e.discard(record.firstBound)
		}
		e.despawn(slot)
	}
	e.rebuild(slots, false)
}

// rebuild builds some entities anew, and refits their effects and all that are outdated.
func (e *Engine) rebuild(slots []uint32, verbatim bool) {
	m := &migration{Engine: e, decoder: decoder{compiler: &e.rules}, moving: make(map[uint32]bool, len(slots)), verbatim: verbatim}
	for _, slot := range slots {
		m.moving[slot] = true
		for b, n := range e.watchedNodes(slot) {
			if b.Peek(n.Row).Armed&n.Mask() != 0 {
				b.Disarm(n.Row, n.Mask())
				e.journalNodes(b, n.Row, n.Mask(), false)
			}
		}
	}
	m.suspendEffects()
	e.observers.rebuilding = true
	for _, slot := range slots {
		m.rebuildEntity(slot)
	}
	e.observers.rebuilding = false
	m.moveJournal()
	e.resume(m.effects)
	e.startPools()
	for i := 0; i < len(slots) && e.observers.any(); i++ {
		e.armAll(slots[i])
		e.observers.list(e.handleOf(slots[i]))
	}
	if e.reportNotes(m.notes); len(slots) > 0 {
		e.findRoom(true)
	}
}

// suspendEffects takes the effects that have to be refitted off their entities, and keeps their images.
func (m *migration) suspendEffects() {
	var others []uint32
	retakes := false
	for i, in := range m.instances.All {
		switch {
		case in.rule == nil:
		case in.rule != in.rule.effect.rule || in.rule.isRetired() || m.moving[in.target]:
			retakes = m.suspend(i, in) || retakes
		default:
			others = append(others, i)
		}
	}
	// What a new version takes anew, it takes from the state with no effects on, whichever entities are rebuilt.
	for i := 0; retakes && i < len(others); i++ {
		m.suspend(others[i], m.instances.At(others[i]))
	}
	slices.SortFunc(m.effects, compareAges)
}

func (r *effectRule) isRetired() bool {
	return r.effect.retired || r.ability != nil && r.ability.retired
}

// suspend reports whether the instance has to evaluate something to fit its effect's present version.
func (m *migration) suspend(i uint32, in *instance) (retakes bool) {
	old, image := in.rule, &effectImage{}
	m.captureEffect(i, in, image)
	if old.isRetired() {
		m.announceEnd(i, in, EndRemoved)
		m.discard(i)
		return false
	}
	m.deactivate(i, in)
	image.effect, m.effects = old.effect.rule.effect, append(m.effects, image)
	if saved := (save.Entity{Effects: []save.Effect{image.Effect}}); m.patching() && m.patches.Entity(&saved, m.notes.hear) && len(saved.Effects) > 0 {
		image.Effect = saved.Effects[0]
	}
	r := image.effect.rule
	if r == old {
		return false
	}
	m.noteLostParameters(image)
	return len(r.formulas) > 0 || len(r.numbers.all) > len(r.defaults) || r.clock != old.clock || r.every.given != old.every.given
}

func (m *migration) rebuildEntity(slot uint32) {
	image, old := &m.image, m.blueprintOf(slot)
	m.capture(slot, image)
	if m.verbatim {
		m.redevelop(slot, old)
		return
	}
	now := old.template.blueprint
	// What only the old template gave goes with it.
	image.attributes = slices.DeleteFunc(image.attributes, func(a attributeImage) bool {
		return old.has(a.attr) && isNone(a.base) && a.def == nil && len(a.hidden) == 0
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
		return !now.has(a.attr) && isNone(a.base) && a.def == nil && old.has(a.attr)
	})
	for i := range image.attributes {
		a := &image.attributes[i]
		if isNone(a.base) {
			a.lastMax = none()
		} else if old.has(a.attr) {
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
func (m *migration) redevelop(slot uint32, b *blueprint) {
	m.strip(slot)
	m.build(slot, b)
	m.developEntity(slot, &m.image, func(h handle) handle { return h })
}

// followDefault lets a base that is its default move with it, if the template asks for that.
func (m *migration) followDefault(a *attributeImage, old, now *blueprint) {
	if i, known := now.index[m.rename(a.attr)]; known && now.followDefaults && a.base == old.defaultOf(a.attr) &&
		a.def == nil && now.rows[i].def.Pool == calc.NoPool {
		a.base, a.isDefault = none(), false
	}
}

// moveJournal points the waiting changes of the entities that were rebuilt at their new nodes.
func (m *migration) moveJournal() {
	for i := range len(m.journal.entries) {
		entry := m.journal.entries[i]
		if !m.isLive(&entry) || !m.moving[entry.slot] {
			continue
		}
		m.journal.entries[i].slot = 0
		if run := m.journal.runs[entry.run]; m.rename(run.Attribute) != 0 {
			if n := m.materialise(entry.slot, key{attr: m.rename(run.Attribute), query: run.Query}); m.startWatching(n) {
				m.journalNodes(m.blockOf(n), n.Row, n.Mask(), run.created)
				moved := &m.journal.entries[len(m.journal.entries)-1]
				moved.old, moved.oldBase = entry.old, entry.oldBase
			}
		}
	}
}

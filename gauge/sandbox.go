package gauge

import (
	"slices"
	"sync"
	"weak"
)

// A Sandbox answers "what if": it holds private copies of entities, on which
// any call works as on the real ones, with their modifiers' and effects' handles
// too, and leaves no trace on them. No listener hears of it, no pool loses
// anything, and its reports are dropped.
//
// Make one for each question, and let it go afterwards. While the engine is idle, any
// number of goroutines can each make and use their own. A sandbox follows a hot reload.
type Sandbox struct{ engine *Engine }

// An origin ties a sandbox's engine to the real one.
type origin struct {
	engine   *Engine
	copies   map[handle]handle     // by the real entity
	entities map[handle]Attributes // by their copies
	asleep   []handle              // the stand-ins that may not have been woken, oldest first
}

// A sandboxList is the sandboxes of an engine that may still be in use.
type sandboxList struct {
	mutex sync.Mutex
	all   []weak.Pointer[Engine]
}

// Sandbox returns an empty sandbox that shares the engine's rules and ids.
func (e *Engine) Sandbox() *Sandbox {
	box := newEngine(e.rules.catalog)
	box.origin = &origin{engine: e, copies: map[handle]handle{}, entities: map[handle]Attributes{}}
	box.serial = e.serial + 1<<31 // copies keep their serials, and nothing new may share one
	box.seed, box.clock.now, box.templateEdition, box.rules.sandboxed = e.seed, e.clock.now, e.rules.templateEdition, true
	box.borrowWidening()
	box.SetReportHandler(func(Report) {})

	list := &e.sandboxes
	list.mutex.Lock()
	defer list.mutex.Unlock()
	if len(list.all) == cap(list.all) {
		list.all = slices.DeleteFunc(list.all, func(p weak.Pointer[Engine]) bool { return p.Value() == nil })
		list.all = slices.Grow(slices.Clone(list.all), len(list.all)+8)
	}
	list.all = append(list.all, weak.Make(box))
	return &Sandbox{box}
}

func (e *Engine) borrowWidening() {
	w := e.origin.engine.rules.widening
	w.added, w.borrowed = slices.Clip(w.added), true
	e.rules.widening = w
}

// updateSandboxes has the sandboxes follow a load of rules.
func (e *Engine) updateSandboxes(replaced bool) {
	for _, p := range e.sandboxes.all {
		if box := p.Value(); box != nil {
			if box.rules.compiled = (compiled{}); replaced {
				box.migrate()
			}
			box.updateSandboxes(replaced)
		}
	}
}

// nearby is how many entities around the one that is asked for are copied with it.
const nearby = 8

// Of returns the sandbox's copy of an entity. The first call copies it as it is then,
// with the nearest few that its values can read through aliases and roles. Any other is
// copied as it is when a question first touches it, so the cost follows the question
// and not the size of the world. An Update or a Despawn touches all that can be reached. A dead entity gives the zero value.
func (s *Sandbox) Of(a Attributes) Attributes {
	e := s.engine
	if a.engine == e {
		return a
	}
	if a.engine != e.origin.engine || !a.Alive() {
		return Attributes{}
	}
	root := e.standIn(a.handle)
	queue := []handle{root}
	for i := 0; i < len(queue) && i <= nearby; i++ {
		if h := queue[i]; e.isAlive(h) && e.places[h.slot].at == 0 {
			e.wake(h, true)
			queue = e.appendRead(queue, h.slot)
		}
	}
	return Attributes{e, root}
}

// appendRead appends the entities that the values of one can read.
func (e *Engine) appendRead(queue []handle, slot uint32) []handle {
	for alias := range e.aliasesOf(slot) {
		queue = append(queue, e.sourcesOf(slot, alias)...)
	}
	for _, in := range e.effectsOf(slot) {
		for _, c := range in.rule.clauses {
			for _, f := range [...]*formula{c.value, c.rarely().when} {
				for r := range f.references {
					if r.alias != 0 && in.roles[r.index].slot != 0 {
						queue = append(queue, in.roles[r.index])
					}
				}
			}
		}
	}
	return queue
}

// standIn returns the handle of a real entity's copy. Until that is woken, it is alive but has no nodes.
func (e *Engine) standIn(real handle) handle {
	o := e.origin
	h, known := o.copies[real]
	if known {
		return h
	}
	if h = deadRole(len(o.copies)); o.engine.isAlive(real) {
		h = e.handleOf(e.newSlot())
		o.entities[h], o.asleep = Attributes{o.engine, real}, append(o.asleep, h)
	}
	o.copies[real] = h
	return h
}

// reach reports whether an entity is alive. In a sandbox it has the entity copied, if that is yet to be done.
func (e *Engine) reach(h handle) bool {
	return e.isAlive(h) && (e.places[h.slot].at != 0 || e.wake(h, false))
}

// wakeAll copies, in a sandbox, every entity that its copies can reach. Time and a despawn act on those whether or not they are read.
func (e *Engine) wakeAll() {
	for o := e.origin; o != nil && len(o.asleep) > 0; {
		h := o.asleep[0]
		if o.asleep = o.asleep[1:]; e.isAlive(h) && e.places[h.slot].at == 0 {
			e.wake(h, true)
		}
	}
}

// wake copies a real entity into its stand-in. It only adds blocks, so it can be done in the middle of an evaluation, unless it is to act.
func (e *Engine) wake(h handle, act bool) (alive bool) {
	source, real := e.origin.engine, e.origin.entities[h].handle
	images := []entityImage{{template: e.rules.bare}} // one that has died since reads 0
	if source.reach(real) {
		source.capture(real.slot, &images[0])
	}
	image := &images[0]
	if _, taken := e.owners.slots[image.owner]; taken {
		image.owner = ""
	}
	for i := range image.modifiers {
		image.modifiers[i].index = 0
	}
	e.born, e.clock.applied = max(e.born, source.born), max(e.clock.applied, source.clock.applied)
	e.entityAt(h.slot).born, e.population, e.reordered = image.born, e.nextRevision(), true
	e.build(h.slot, image.template.blueprint)
	rebuilding := e.observers.rebuilding
	e.observers.rebuilding = true
	e.develop([]uint32{h.slot}, images, e.standIn)
	e.observers.rebuilding = rebuilding
	e.endOrphans(h.slot, act)
	return true
}

// endOrphans ends the effects of a new copy that end with a copy which was despawned before it was made.
func (e *Engine) endOrphans(slot uint32, act bool) {
	var orphans []instanceRef
	for i, in := range e.effectsOf(slot) {
		if role := in.rule.endsWith; role >= 0 && in.boundTo == 0 && in.roles[role] != (handle{}) {
			orphans = append(orphans, e.refTo(i))
		}
	}
	for _, ref := range orphans {
		if e.running(ref) != nil && act {
			e.end(ref.index, EndRoleDied)
		} else if e.running(ref) != nil {
			e.discard(ref.index)
		}
	}
}

// copyOfModifier lets a real modifier's handle name its copy.
func (e *Engine) copyOfModifier(slot uint32, h Handle) Handle {
	for i := e.entityAt(slot).firstModifier; i != 0; i = e.modifiers.At(i).next {
		if e.modifiers.At(i).serial == h.serial {
			h.index = i
		}
	}
	return h
}

// copyOfInstance lets a real effect's handle name its copy.
func (e *Engine) copyOfInstance(slot uint32, in instanceRef) instanceRef {
	for i := e.entityAt(slot).firstEffect; i != 0; i = e.instances.At(i).next {
		if e.instances.At(i).serial == in.serial {
			in.index = i
		}
	}
	return in
}

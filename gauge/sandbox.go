package gauge

import (
	"maps"
	"slices"
	"sync"
	"weak"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A Sandbox answers "what if": it holds private copies of entities, on which
// any call works as on the real ones, with their modifiers' and effects' handles
// too, and leaves no trace on them. No listener hears of it, no pool loses
// anything, its reports are dropped, and only safe trigger functions are called.
//
// Make one for each question, and let it go afterwards. While the engine is idle, any
// number of goroutines can each make and use their own. A sandbox follows a hot reload.
type Sandbox struct{ engine *Engine }

// An origin ties a sandbox's engine to the real one.
type origin struct {
	engine   *Engine
	copies   map[act.Entity]act.Entity // by the real entity
	entities map[handle]Attributes     // by their copies
	asleep   []handle                  // the stand-ins that may not have been woken, oldest first
}

func (o *origin) clone() *origin {
	return &origin{engine: o.engine, copies: maps.Clone(o.copies), entities: maps.Clone(o.entities), asleep: slices.Clone(o.asleep)}
}

// A sandboxList is the sandboxes of an engine that may still be in use.
type sandboxList struct {
	mutex sync.Mutex
	all   []weak.Pointer[Engine]
}

// Sandbox returns an empty sandbox that shares the engine's rules and ids.
func (e *Engine) Sandbox() *Sandbox {
	box := newEngine(e.rules.ForSandbox())
	box.origin = &origin{engine: e, copies: map[act.Entity]act.Entity{}, entities: map[handle]Attributes{}}
	box.serial = e.serial + 1<<31 // Copies keep their serials, and nothing new may share one.
	box.templateEdition = e.rules.TemplateEdition
	box.exec.Follow(&e.exec)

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

// updateSandboxes has the sandboxes follow a load of rules.
func (e *Engine) updateSandboxes(replaced bool) {
	for _, p := range e.sandboxes.all {
		if box := p.Value(); box != nil {
			box.rules.DropCaches()
			if replaced {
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
	root := e.standIn(a.entity())
	queue := []act.Entity{root}
	for i := 0; i < len(queue) && i <= nearby; i++ {
		if h := handleFor(queue[i]); e.isAlive(h) && e.places[h.slot].at == 0 {
			e.wake(h, true)
			queue = e.appendRead(queue, h.slot)
		}
	}
	return e.attributesFor(root)
}

// appendRead appends the entities that the values of one can read.
func (e *Engine) appendRead(queue []act.Entity, slot uint32) []act.Entity {
	for alias := range e.aliasesOf(slot) {
		queue = append(queue, e.sourcesOf(slot, alias)...)
	}
	e.exec.EachEffect(slot, func(running act.Info) bool {
		for _, c := range running.Rule.Clauses {
			queue = appendRoles(queue, c.Value, running.Roles)
			queue = appendRoles(queue, c.Rarely().When, running.Roles)
		}
		return true
	})
	return queue
}

// appendRoles appends those of an effect's roles that a formula reads.
func appendRoles(queue []act.Entity, f *compile.Formula, roles []act.Entity) []act.Entity {
	for ref := range f.References {
		if ref.Alias != 0 && roles[ref.Index].Slot() != 0 {
			queue = append(queue, roles[ref.Index])
		}
	}
	return queue
}

// standIn returns a real entity's copy. Until that is woken, it is alive but has no nodes.
func (e *Engine) standIn(real act.Entity) act.Entity {
	o := e.origin
	copied, known := o.copies[real]
	if known {
		return copied
	}
	copied = act.Nobody(len(o.copies))
	if o.engine.exec.Alive(real) {
		h := e.handleOf(e.newSlot())
		copied = h.entity()
		e.exec.Seat(copied, nil)
		o.entities[h] = o.engine.attributesFor(real)
		o.asleep = append(o.asleep, h)
	}
	o.copies[real] = copied
	return copied
}

// wakeAll copies, in a sandbox, every entity that its copies can reach. Time and a despawn act on those whether or not they are read.
func (e *Engine) wakeAll() {
	for o := e.origin; o != nil && len(o.asleep) > 0; {
		h := o.asleep[0]
		o.asleep = o.asleep[1:]
		if e.isAlive(h) && e.places[h.slot].at == 0 {
			e.wake(h, true)
		}
	}
}

// wake copies a real entity into its stand-in. It only adds blocks, so it can be done in the middle of an evaluation, unless it runs rules.
func (e *Engine) wake(h handle, runsRules bool) {
	source := e.origin.engine
	real := e.origin.entities[h].handle
	images := []entityImage{{template: e.rules.Bare}} // One that has died since reads 0.
	if source.reach(real.entity()) {
		source.capture(real.slot, &images[0])
	}
	image := &images[0]
	if _, taken := e.owners.slots[image.owner]; taken {
		image.owner = ""
	}
	for i := range image.modifiers {
		image.modifiers[i].index = 0
	}
	e.born = max(e.born, source.born)
	e.entityAt(h.slot).born = image.born
	e.population = e.nextRevision()
	e.reordered = true
	e.build(h.slot, image.template.Blueprint())
	outsiders := e.outsidersOf(image)
	rebuilding := e.observers.rebuilding
	e.observers.rebuilding = true
	e.develop([]uint32{h.slot}, images, e.standIn)
	e.observers.rebuilding = rebuilding
	// What an effect ends with may have been despawned before this was copied.
	e.exec.EndOrphans([]uint32{h.slot}, func(dead act.Entity) bool { return !slices.Contains(outsiders, dead) }, runsRules)
}

// outsidersOf returns the stand-ins for those roles of an image that never were in the real engine.
// [Engine.Overwrite] lets an effect that ends with one of those run on, so a sandbox does too.
func (e *Engine) outsidersOf(image *entityImage) (outsiders []act.Entity) {
	for i := range image.Effects {
		for _, role := range image.Effects[i].GivenRoles {
			if role.Entity.Slot() == 0 {
				outsiders = append(outsiders, e.standIn(role.Entity))
			}
		}
	}
	return outsiders
}

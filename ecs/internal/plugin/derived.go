package plugin

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/archegauge/arche-gauge/derive"
	"github.com/archegauge/arche-gauge/gauge"
)

// A syncer keeps one type of derived component current. Entities are given by id.
type syncer interface {
	bound(id uint32)
	refresh(id uint32)
	writeBack()
	readChanged()
}

type derivations struct {
	derived []syncer
	// loaded holds, by Attributes.Index, what was loaded since the last Update.
	// Owners are looked up later, since the game may yet have to Adopt.
	loaded     []gauge.Attributes
	hearsLoads bool
}

func (d *derivations) noteLoad(loaded []gauge.Attributes) {
	for _, a := range loaded {
		*at(&d.loaded, a.Index()) = a
	}
}

// refreshLoaded keeps fields from before a load from being written over it. What has no owner stays in the list.
func (c *Core[E]) refreshLoaded() {
	for i := 0; i < len(c.loaded); i++ {
		if id := c.ownerOf(c.loaded[i]); id != 0 {
			c.loaded[i] = gauge.Attributes{}
			for _, d := range c.derived {
				d.refresh(id)
			}
		}
	}
}

// Derived syncs the components of type T.
type Derived[E Entity, T any] struct {
	core    *Core[E]
	binding *derive.Binding[T]
	get     func(E) *T
	watch   *gauge.Watch // nil if T reads nothing

	// simple is set if T has neither write fields nor hooks, so that entities can be read together.
	simple bool
	single [1]gauge.Attributes

	// queue lists the entities to read whether or not the watch does.
	queue  []uint32
	queued []bool
	// synced is by entity id, and empty unless T writes.
	synced []synced[T]
}

type synced[T any] struct {
	value T
	// present is false once the entity is known not to have the component.
	present bool
}

// Derive starts to sync T. lookup registers T with the ECS, and returns a
// function that gives a live entity's component or nil. The adapter must call
// [Derived.Gained] for each component that is added from now on.
func Derive[T any, E Entity](c *Core[E], lookup func() func(E) *T) (*Derived[E, T], error) {
	if err := c.CanCreate(); err != nil {
		return nil, err
	}
	for _, d := range c.derived {
		if _, again := d.(*Derived[E, T]); again {
			return nil, fmt.Errorf("%w derived component %s: it is already registered", gauge.ErrInvalid, reflect.TypeFor[T]())
		}
	}
	binding, err := derive.Bind[T](c.engine)
	if err != nil {
		return nil, err
	}
	d := &Derived[E, T]{core: c, binding: binding, get: lookup()}
	_, hooked := any(new(T)).(derive.Reader)
	d.simple = !hooked && !binding.Writes()
	if keys := binding.Keys(); len(keys) > 0 {
		d.watch = c.engine.Watch(keys...)
		d.watch.AddBases(binding.Bases()...)
	}
	// A load listener makes every Restore list the entities, so only games that write back pay for one.
	if binding.Writes() && !c.hearsLoads {
		c.hearsLoads = true
		c.engine.OnLoad(c.noteLoad)
	}
	for id, p := range c.byID {
		if p.attributes.Engine() != nil {
			d.bound(uint32(id))
		}
	}
	c.derived = append(c.derived, d)
	return d, nil
}

// Gained notes a new component. It counts as synced at its zero value, so
// what the game put in its write fields is written, and the rest is filled.
func (d *Derived[E, T]) Gained(entity E) {
	id := entity.ID()
	if d.binding.Writes() {
		*at(&d.synced, int(id)) = synced[T]{present: true}
	}
	d.enqueue(id)
}

func (d *Derived[E, T]) bound(id uint32) {
	if d.binding.Writes() {
		at(&d.synced, int(id)).present = true
	}
	d.enqueue(id)
}

func (d *Derived[E, T]) enqueue(id uint32) {
	if queued := at(&d.queued, int(id)); !*queued {
		*queued, d.queue = true, append(d.queue, id)
	}
}

// find returns a nil component unless the entity has one and owns attributes.
// The pointer is good only until game code runs, which may move the entity.
func (d *Derived[E, T]) find(id uint32) (gauge.Attributes, *T) {
	if int(id) < len(d.core.byID) && d.core.world.Installed() { // a hook may have reset the world
		if p := &d.core.byID[id]; p.attributes.Engine() != nil {
			return p.attributes, d.get(p.entity)
		}
	}
	return gauge.Attributes{}, nil
}

// writeBack has to look at every component, since no ECS here tells of a write to a field.
func (d *Derived[E, T]) writeBack() {
	for id := range uint32(len(d.synced)) {
		if d.synced[id].present && d.write(id) {
			d.enqueue(id) // the write may have been clamped to no change, or refused
		}
	}
}

func (d *Derived[E, T]) write(id uint32) bool {
	a, component := d.find(id)
	if component == nil {
		d.synced[id].present = false
	}
	if component == nil || !a.Alive() {
		return false
	}
	moved, err := d.binding.Write(a, component, &d.synced[id].value)
	if err != nil {
		d.report(a, err)
	}
	return moved
}

func (d *Derived[E, T]) readChanged() {
	due := len(d.queue) // what is queued from here on waits for the next Update
	var changed []gauge.Attributes
	if d.watch != nil {
		changed = d.watch.Take()
	}
	if due > 0 {
		changed = slices.DeleteFunc(changed, func(a gauge.Attributes) bool {
			id := d.core.ownerOf(a)
			return id == 0 || d.queued[id]
		})
	}
	if d.simple {
		_ = d.binding.ReadEach(changed, d.locate) // only hooks fail
	}
	for i := 0; !d.simple && i < len(changed); i++ {
		if id := d.core.ownerOf(changed[i]); id != 0 {
			d.sync(id)
		}
	}
	for i := range due {
		id := d.queue[i]
		d.queued[id] = false
		d.sync(id)
	}
	d.queue = append(d.queue[:0], d.queue[due:]...)
}

func (d *Derived[E, T]) sync(id uint32) {
	// A listener may have moved a field since the write-back. What is then read
	// is newer than the watch knows, and could be undone unseen, so look again next time.
	if d.binding.Writes() && d.write(id) {
		d.enqueue(id)
	}
	d.refresh(id)
}

func (d *Derived[E, T]) locate(entities []gauge.Attributes, components []*T) {
	clear(components)
	if !d.core.world.Installed() {
		return
	}
	for i, a := range entities {
		if id := d.core.ownerOf(a); id != 0 {
			components[i] = d.get(d.core.byID[id].entity)
		}
	}
}

func (d *Derived[E, T]) refresh(id uint32) {
	if int(id) >= len(d.core.byID) || d.core.byID[id].attributes.Engine() == nil {
		return
	}
	a := d.core.byID[id].attributes
	d.single[0] = a
	err := d.binding.ReadEach(d.single[:], d.locate)
	if d.binding.Writes() {
		if _, component := d.find(id); component != nil {
			d.synced[id].value = *component
		}
	}
	if err != nil {
		d.report(a, err)
	}
}

func (d *Derived[E, T]) report(a gauge.Attributes, err error) {
	d.core.engine.Report(gauge.Report{Entity: a, Subject: a.String(), Err: err})
}

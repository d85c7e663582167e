package plugin

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/archegauge/arche-gauge/derive"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/bitset"
)

// A syncer keeps one type of derived component current. Entities are given by id.
type syncer interface {
	bound(id uint32)
	revert(id uint32)
	writeBack()
	readChanged()
	compact()
}

// Derived syncs the components of type T.
type Derived[E Entity, T any] struct {
	core    *Core[E]
	binding *derive.Binding[T]
	column  Column[E, T]
	watch   *gauge.Watch // nil if T reads nothing

	// simple is set if T has neither write fields nor hooks, so that entities can be read together.
	simple bool
	single [1]gauge.Attributes
	found  [1]*T

	// queue lists the entities to read whether or not the watch does.
	queue  []uint32
	queued bitset.Set
	// If T writes, present has the entities that may have the component, and synced, by id, what it held at the last sync.
	present bitset.Set
	synced  []T
}

// A Column is what a Derived needs of the components of one type.
type Column[E Entity, T any] struct {
	// Locate points each element of components at the component of the entity
	// that owns those attributes (see [Core.Owner]), or at nil.
	Locate func(attributes []gauge.Attributes, components []*T)
	// Holders lists the entities that have the component.
	Holders func() []E
}

// Derive starts to sync T. register makes T known to the ECS. The adapter
// must call [Derived.Gained] for each component that is added from now on.
func Derive[T any, E Entity](c *Core[E], register func() Column[E, T]) (*Derived[E, T], error) {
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
	d := &Derived[E, T]{core: c, binding: binding, column: register()}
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
		*at(&d.synced, int(id)) = *new(T)
		d.binding.Forget(d.core.ownedBy(entity))
	}
	d.bound(id)
}

func (d *Derived[E, T]) bound(id uint32) {
	if d.binding.Writes() {
		at(&d.synced, int(id))
		d.present.Add(int(id))
	}
	d.enqueue(id)
}

func (d *Derived[E, T]) enqueue(id uint32) {
	if !d.queued.Has(int(id)) {
		d.queued.Add(int(id))
		d.queue = append(d.queue, id)
	}
}

// find returns a nil component unless the entity has one and owns attributes.
// The pointer is good only until game code runs, which may move the entity.
func (d *Derived[E, T]) find(id uint32) (gauge.Attributes, *T) {
	if int(id) >= len(d.core.byID) {
		return gauge.Attributes{}, nil
	}
	d.single[0] = d.core.byID[id].attributes
	d.locate(d.single[:], d.found[:])
	return d.single[0], d.found[0]
}

// writeBack has to look at every component, since no ECS here tells of a write to a field.
func (d *Derived[E, T]) writeBack() {
	for id := d.present.Next(0); id >= 0; id = d.present.Next(id + 1) {
		if d.write(uint32(id)) {
			d.enqueue(uint32(id)) // the write may have been clamped to no change, or refused
		}
	}
}

func (d *Derived[E, T]) write(id uint32) bool {
	a, component := d.find(id)
	if component == nil {
		d.present.Remove(int(id))
	}
	if component == nil || !a.Alive() {
		return false
	}
	moved, err := d.binding.Write(a, component, &d.synced[id])
	if err != nil {
		d.report(a, err)
	}
	return moved
}

// revert fills the component again if it has anything to write back.
func (d *Derived[E, T]) revert(id uint32) {
	if !d.present.Has(int(id)) {
		return
	}
	if _, component := d.find(id); component != nil && d.binding.Moved(component, &d.synced[id]) {
		d.refresh(id)
	}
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
			return id == 0 || d.queued.Has(int(id))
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
		d.queued.Remove(int(id))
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
	if d.core.world.Installed() { // a hook may have reset the world
		d.column.Locate(entities, components)
	} else {
		clear(components)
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
			d.synced[id] = *component
		}
	}
	if err != nil {
		d.report(a, err)
	}
}

// compact forgets the ids past the last entity that owns attributes, or that
// lost only them: what its component held must not count as a write at the next Attach.
func (d *Derived[E, T]) compact() {
	end := len(d.core.byID)
	for id := d.present.Next(end); id >= 0; id = d.present.Next(id + 1) {
		d.present.Remove(id)
	}
	for _, entity := range d.column.Holders() {
		end = max(end, int(entity.ID())+1)
	}
	d.synced = append([]T(nil), d.synced[:min(end, len(d.synced))]...)
	d.queue = append([]uint32(nil), d.queue...)
	d.binding.Compact()
	d.present.Compact()
	d.queued.Compact()
}

func (d *Derived[E, T]) report(a gauge.Attributes, err error) {
	d.core.engine.Report(gauge.Report{Entity: a, Subject: a.String(), Err: err})
}

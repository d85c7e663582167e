package gaugeark

import (
	"reflect"
	"slices"
	"weak"

	"github.com/mlange-42/ark/ecs"

	"github.com/archegauge/arche-gauge/gauge"
)

// observe registers the game's observers between those that store a new
// entity's attributes and those that despawn them. again says that the world
// had a plugin before a Reset.
func (p *Plugin) observe(game []*ecs.Observer, again bool) {
	world, component := p.host.world, ecs.C[gauge.Attributes]()
	// The count wraps below zero if the game unregisters an observer that outlived a Reset.
	earlier := max(int(int32(world.Stats().Observers)), 0)

	// This one serves whichever plugin the world has. If it outlives a Reset, it
	// is still ahead of those of the game's observers that do too.
	resource := p.host.resource
	ecs.Observe(ecs.OnCreateEntity).With(component).Do(func(entity ecs.Entity) {
		if current, installed := world.Resources().Get(resource).(*Plugin); installed {
			current.created(entity)
		}
	}).Register(world)

	for _, o := range game {
		if !again || !isRegistered(o) {
			o.Register(world)
		}
	}
	if earlier > 0 { // otherwise the plugin's is the first, which never moves
		keepOrder(world, ecs.OnCreateEntity, earlier+len(game))
	}

	ecs.Observe(ecs.OnRemoveEntity).With(component).Do(p.whileInstalled((*Plugin).removing)).Register(world)
	keepOrder(world, ecs.OnRemoveEntity, earlier+len(game))
	// Removing an entity does not count as removing its components.
	ecs.Observe(ecs.OnRemoveComponents).For(component).Do(p.whileInstalled((*Plugin).release)).Register(world)
	keepOrder(world, ecs.OnRemoveComponents, earlier+len(game))
	// Only a game that has such an observer gets another, since with one Ark's Reset drops none.
	if slices.ContainsFunc(game, isForRemovedRelations) {
		p.leaving = map[ecs.Entity]bool{}
		ecs.Observe(ecs.OnRemoveRelations).With(component).Do(p.whileInstalled((*Plugin).lostRelations)).Register(world)
		keepOrder(world, ecs.OnRemoveRelations, earlier+len(game))
	}
}

// keepOrder lets count observers of an event go without a change in the order of
// the rest. Unregister moves the last one into the gap, so it adds that many to be the last. They match no entity.
func keepOrder(world *ecs.World, event ecs.EventType, count int) {
	component := ecs.C[gauge.Attributes]()
	for range count {
		ecs.Observe(event).With(component).Without(component).Do(func(ecs.Entity) {}).Register(world)
	}
}

// whileInstalled makes an observer's callback that neither acts for the plugin nor keeps it in memory after a Reset.
func (p *Plugin) whileInstalled(fn func(*Plugin, ecs.Entity)) func(ecs.Entity) {
	self := weak.Make(p)
	return func(entity ecs.Entity) {
		if p := self.Value(); p != nil && p.host.Installed() {
			fn(p, entity)
		}
	}
}

// isRegistered asks by a call that changes nothing, and that Ark refuses for a registered observer.
func isRegistered(o *ecs.Observer) (registered bool) {
	defer func() { registered = recover() != nil }()
	o.For()
	return false
}

// isForRemovedRelations reads the observer's event, for which Ark has no getter.
func isForRemovedRelations(o *ecs.Observer) bool {
	event := reflect.ValueOf(o).Elem().FieldByName("event")
	return event.CanUint() && event.Uint() == uint64(ecs.OnRemoveRelations)
}

func (p *Plugin) created(entity ecs.Entity) {
	if a := p.spawning; a.Engine() != nil {
		p.spawning = gauge.Attributes{}
		*p.host.attributes.GetUnchecked(entity) = a
		p.core.Bind(entity, a)
	}
}

func (p *Plugin) release(entity ecs.Entity) { p.core.Release(entity) }

// removing puts off the despawn if OnRemoveRelations is still to come for the entity.
func (p *Plugin) removing(entity ecs.Entity) {
	if p.leaving != nil && p.host.hasRelation(entity) {
		p.leaving[entity] = true
	} else {
		p.release(entity)
	}
}

func (p *Plugin) lostRelations(entity ecs.Entity) {
	if p.leaving[entity] {
		delete(p.leaving, entity)
		p.release(entity)
	}
}

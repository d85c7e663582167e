package gaugeark

import (
	"github.com/mlange-42/ark/ecs"

	"github.com/archegauge/arche-gauge/ecs/internal/plugin"
	"github.com/archegauge/arche-gauge/gauge"
)

// host is an Ark world as the shared core sees it.
type host struct {
	world        *ecs.World
	plugin       *Plugin
	resource     ecs.ResID
	id           ecs.ID
	attributes   *ecs.Map[gauge.Attributes]
	requirements *ecs.Map[gauge.Requirement]
}

func newHost(world *ecs.World, p *Plugin) host {
	return host{
		world:        world,
		plugin:       p,
		resource:     ecs.ResourceID[Plugin](world),
		id:           ecs.ComponentID[gauge.Attributes](world),
		attributes:   ecs.NewMap[gauge.Attributes](world),
		requirements: ecs.NewMap[gauge.Requirement](world),
	}
}

func (h *host) Installed() bool { return h.world.Resources().Get(h.resource) == any(h.plugin) }

// Alive asks for a component first, which panics on an id that the world never
// had. World.Alive checks no bounds, and would read past its table.
func (h *host) Alive(e ecs.Entity) bool {
	h.attributes.HasUnchecked(e)
	return h.world.Alive(e)
}

func (h *host) Locked() bool                                { return h.world.IsLocked() }
func (h *host) Attributes(e ecs.Entity) *gauge.Attributes   { return h.attributes.Get(e) }
func (h *host) Requirement(e ecs.Entity) *gauge.Requirement { return h.requirements.Get(e) }
func (h *host) Add(e ecs.Entity, a gauge.Attributes)        { h.attributes.Add(e, &a) }
func (h *host) Remove(e ecs.Entity)                         { h.attributes.Remove(e) }
func (h *host) RemoveEntity(e ecs.Entity)                   { h.world.RemoveEntity(e) }
func (h *host) Holders() []ecs.Entity                       { return having[gauge.Attributes](h.world) }
func (h *host) Requirers() []ecs.Entity                     { return having[gauge.Requirement](h.world) }

func (h *host) hasRelation(e ecs.Entity) bool {
	ids := h.world.Unsafe().IDs(e)
	for i := range ids.Len() {
		if info, _ := ecs.ComponentInfo(h.world, ids.Get(i)); info.IsRelation {
			return true
		}
	}
	return false
}

func column[T any](p *Plugin) plugin.Column[ecs.Entity, T] {
	all := ecs.NewMap[T](p.host.world)
	return plugin.Column[ecs.Entity, T]{
		Holders: func() []ecs.Entity { return having[T](p.host.world) },
		Locate: func(attributes []gauge.Attributes, components []*T) {
			for i, a := range attributes {
				if entity := p.core.Owner(a); !entity.IsZero() {
					components[i] = all.GetUnchecked(entity)
				} else {
					components[i] = nil
				}
			}
		},
	}
}

func having[T any](world *ecs.World) (entities []ecs.Entity) {
	query := ecs.NewFilter1[T](world).Query()
	for query.NextTable() {
		entities = append(entities, query.Entities()...)
	}
	return entities
}

func matching(filter *ecs.Filter1[gauge.Attributes], list []gauge.Attributes) []gauge.Attributes {
	query := filter.Query()
	for query.NextTable() {
		list = append(list, query.GetColumns()...)
	}
	return list
}

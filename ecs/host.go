package gaugeecs

import (
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archegauge/arche-gauge/ecs/internal/plugin"
	"github.com/archegauge/arche-gauge/gauge"
)

// host is an arche world as the shared core sees it.
type host struct {
	world        *ecs.World
	plugin       *Plugin
	resource     ecs.ResID
	attributes   generic.Map[gauge.Attributes]
	requirements generic.Map[gauge.Requirement]
}

func (h *host) Installed() bool {
	p, _ := h.world.Resources().Get(h.resource).(*Plugin)
	return p == h.plugin
}

func (h *host) Locked() bool                                { return h.world.IsLocked() }
func (h *host) Alive(e ecs.Entity) bool                     { return h.world.Alive(e) }
func (h *host) Attributes(e ecs.Entity) *gauge.Attributes   { return h.attributes.Get(e) }
func (h *host) Requirement(e ecs.Entity) *gauge.Requirement { return h.requirements.Get(e) }
func (h *host) Holders() []ecs.Entity                       { return h.having(h.attributes.ID()) }
func (h *host) Requirers() []ecs.Entity                     { return h.having(h.requirements.ID()) }

func (h *host) Remove(e ecs.Entity)       { h.world.Remove(e, h.attributes.ID()) }
func (h *host) RemoveEntity(e ecs.Entity) { h.world.RemoveEntity(e) }

func (h *host) Add(e ecs.Entity, a gauge.Attributes) {
	h.world.AddFn(e, func(e ecs.Entity) { *h.attributes.Get(e) = a }, h.attributes.ID())
}

func (h *host) having(component ecs.ID) (entities []ecs.Entity) {
	query := h.world.Query(ecs.All(component))
	for query.Next() {
		entities = append(entities, query.Entity())
	}
	return entities
}

func column[T any](p *Plugin, id ecs.ID) plugin.Column[ecs.Entity, T] {
	return plugin.Column[ecs.Entity, T]{
		Holders: func() []ecs.Entity { return p.host.having(id) },
		Locate:  func(attributes []gauge.Attributes, components []*T) { locate(p, id, attributes, components) },
	}
}

func locate[T any](p *Plugin, id ecs.ID, attributes []gauge.Attributes, components []*T) {
	world, core := p.host.world, p.core
	for i, a := range attributes {
		// An owner is dead if its removal went unheard, because the game took the listener slot.
		if entity := core.Owner(a); !entity.IsZero() && world.Alive(entity) {
			components[i] = (*T)(world.GetUnchecked(entity, id))
		} else {
			components[i] = nil
		}
	}
}

// matching appends each matched entity's attributes, or the zero value.
func (h *host) matching(filter ecs.Filter, list []gauge.Attributes) []gauge.Attributes {
	id, query := h.attributes.ID(), h.world.Query(filter)
	for query.Next() {
		var a gauge.Attributes
		if component := (*gauge.Attributes)(query.Get(id)); component != nil {
			a = *component
		}
		list = append(list, a)
	}
	return list
}

package plugin_test

import (
	"reflect"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	"github.com/archegauge/arche-gauge/gauge"
)

type arche struct {
	*gaugeecs.Plugin
	calls[ecs.Entity, ecs.ID]
	world   *ecs.World
	holders ecs.Filter
}

func newArche(h *hooks) adapter {
	world := ecs.NewWorld()
	l := listener.NewCallback(func(_ *ecs.World, e ecs.EntityEvent) {
		if e.Contains(event.EntityCreated) && h.created != nil {
			h.created(e.Entity)
		} else if e.Contains(event.EntityRemoved) && h.removed != nil {
			h.removed(e.Entity)
		}
	}, event.Entities)
	return installArche(&world, &l)
}

func installArche(world *ecs.World, listeners ...ecs.Listener) *arche {
	p := gaugeecs.Install(world, listeners...)
	id := func(t reflect.Type) ecs.ID { return ecs.TypeID(world, t) }
	return &arche{p, calls[ecs.Entity, ecs.ID]{id, p}, world, ecs.All(id(is[gauge.Attributes]()))}
}

func (a *arche) engine() *gauge.Engine               { return a.Engine }
func (a *arche) newEntity(ts ...reflect.Type) entity { return a.world.NewEntity(a.ids(ts)...) }
func (a *arche) removeEntity(e entity)               { a.world.RemoveEntity(e.(ecs.Entity)) }
func (a *arche) add(e entity, t reflect.Type)        { a.world.Add(e.(ecs.Entity), a.id(t)) }
func (a *arche) remove(e entity, t reflect.Type)     { a.world.Remove(e.(ecs.Entity), a.id(t)) }
func (a *arche) removeEntities()                     { a.world.Batch().RemoveEntities(a.holders) }
func (a *arche) removeAttributes()                   { a.world.Batch().Remove(a.holders, a.id(is[gauge.Attributes]())) }
func (a *arche) addLife()                            { a.world.Batch().Add(a.holders, a.id(is[Life]())) }
func (a *arche) reset()                              { a.world.Reset() }
func (a *arche) install() adapter                    { return installArche(a.world) }

func (a *arche) setBases(attr gauge.ID, values []float64) error {
	return a.SetBasesWhere(a.holders, attr, values)
}

func (a *arche) getAll(attr gauge.ID, values []float64) []float64 {
	return a.ValuesWhere(a.holders, attr, 0, values)
}

func (a *arche) component(e entity, t reflect.Type) any {
	return reflect.NewAt(t, a.world.Get(e.(ecs.Entity), a.id(t))).Interface()
}

func (a *arche) each(fn func(entity, gauge.Attributes)) {
	id, query := a.id(is[gauge.Attributes]()), a.world.Query(a.holders)
	for query.Next() {
		fn(query.Entity(), *(*gauge.Attributes)(query.Get(id)))
	}
}

func (a *arche) blankCopy() adapter {
	world, dump := ecs.NewWorld(), a.world.DumpEntities()
	other := installArche(&world)
	world.LoadEntities(&dump)
	for query := a.world.Query(ecs.All()); query.Next(); {
		for _, id := range query.Ids() {
			info, _ := ecs.ComponentInfo(a.world, id)
			other.add(query.Entity(), info.Type)
		}
	}
	return other
}

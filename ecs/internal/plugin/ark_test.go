package plugin_test

import (
	"reflect"

	"github.com/mlange-42/ark/ecs"

	gaugeark "github.com/archegauge/arche-gauge/ecs/ark"
	"github.com/archegauge/arche-gauge/gauge"
)

type ark struct {
	*gaugeark.Plugin
	calls[ecs.Entity, ecs.ID]
	world   *ecs.World
	holders *ecs.Filter1[gauge.Attributes]
}

func newArk(h *hooks) adapter {
	observe := func(event ecs.EventType, hook *func(entity)) *ecs.Observer {
		return ecs.Observe(event).Do(func(e ecs.Entity) {
			if *hook != nil {
				(*hook)(e)
			}
		})
	}
	return installArk(ecs.NewWorld(), observe(ecs.OnCreateEntity, &h.created), observe(ecs.OnRemoveEntity, &h.removed))
}

func installArk(world *ecs.World, observers ...*ecs.Observer) *ark {
	p := gaugeark.Install(world, observers...)
	id := func(t reflect.Type) ecs.ID { return ecs.TypeID(world, t) }
	return &ark{p, calls[ecs.Entity, ecs.ID]{id, p}, world, ecs.NewFilter1[gauge.Attributes](world)}
}

func (a *ark) engine() *gauge.Engine           { return a.Engine }
func (a *ark) removeEntity(e entity)           { a.world.RemoveEntity(e.(ecs.Entity)) }
func (a *ark) add(e entity, t reflect.Type)    { a.world.Unsafe().Add(e.(ecs.Entity), a.id(t)) }
func (a *ark) remove(e entity, t reflect.Type) { a.world.Unsafe().Remove(e.(ecs.Entity), a.id(t)) }
func (a *ark) removeEntities()                 { a.world.RemoveEntities(a.holders.Batch(), nil) }
func (a *ark) removeAttributes() {
	ecs.NewMap[gauge.Attributes](a.world).RemoveBatch(a.holders.Batch(), nil)
}
func (a *ark) addLife()         { ecs.NewMap[Life](a.world).AddBatch(a.holders.Batch(), &Life{}) }
func (a *ark) reset()           { a.world.Reset() }
func (a *ark) install() adapter { return installArk(a.world) }

func (a *ark) newEntity(types ...reflect.Type) entity {
	return a.world.Unsafe().NewEntity(a.ids(types)...)
}

func (a *ark) setBases(attr gauge.ID, values []float64) error {
	return a.SetBasesWhere(a.holders, attr, values)
}

func (a *ark) getAll(attr gauge.ID, values []float64) []float64 {
	return a.ValuesWhere(a.holders, attr, 0, values)
}

func (a *ark) component(e entity, t reflect.Type) any {
	return reflect.NewAt(t, a.world.Unsafe().Get(e.(ecs.Entity), a.id(t))).Interface()
}

func (a *ark) each(fn func(entity, gauge.Attributes)) {
	for query := a.holders.Query(); query.Next(); {
		fn(query.Entity(), *query.Get())
	}
}

func (a *ark) blankCopy() adapter {
	other, dump := installArk(ecs.NewWorld()), a.world.Unsafe().DumpEntities()
	other.world.Unsafe().LoadEntities(&dump)
	for query := ecs.NewUnsafeFilter(a.world).Query(); query.Next(); {
		ids := query.IDs()
		for i := range ids.Len() {
			info, _ := ecs.ComponentInfo(a.world, ids.Get(i))
			other.add(query.Entity(), info.Type)
		}
	}
	return other
}

package gaugeecs

import (
	"fmt"
	"slices"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archegauge/arche-gauge/ecs/internal/plugin"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// Errors of the plugin, beside the engine's, for [errors.Is].
var (
	// ErrLocked is for a call that would add an entity or a component while the world is locked.
	ErrLocked = plugin.ErrLocked
	// ErrReset is for a plugin that was installed before the last World.Reset.
	ErrReset = plugin.ErrReset
)

// A Plugin is an engine tied to one world, of which it is a resource.
type Plugin struct {
	*gauge.Engine

	core   *plugin.Core[ecs.Entity]
	host   host
	events events
	ids    []ecs.ID // reused by Spawn
}

// Install adds a new engine to the world. The plugin takes the world's one
// listener slot, and passes events on to the given listeners.
//
// Call it once, and again after each World.Reset. It panics if the world already has a plugin.
func Install(world *ecs.World, listeners ...ecs.Listener) *Plugin {
	resource := ecs.ResourceID[Plugin](world)
	if world.Resources().Has(resource) {
		panic("gaugeecs: the world already has a plugin; get it with ecs.GetResource[gaugeecs.Plugin]")
	}
	p := &Plugin{Engine: gauge.New()}
	p.host = host{world, p, resource, generic.NewMap[gauge.Attributes](world), generic.NewMap[gauge.Requirement](world)}
	p.core = plugin.New[ecs.Entity](p.Engine, &p.host)
	p.events = newEvents(p)
	for _, l := range listeners {
		p.AddListener(l)
	}
	// The resource is also what keeps the engine alive: arche moves components
	// as raw bytes, so the collector cannot be trusted to see their pointers.
	world.Resources().Add(resource, p)
	world.SetListener(&p.events)
	return p
}

// Spawn creates an entity with attributes from the template, which may be nil,
// and with the other components at their zero values; a relation has no target yet. Listeners find the attributes in place.
func (p *Plugin) Spawn(template *gauge.Template, components ...ecs.ID) (ecs.Entity, gauge.Attributes, error) {
	return p.SpawnWith(template, gauge.Birth{}, components...)
}

// SpawnWith is [Plugin.Spawn] with an owner id, bases and links, which are in
// place before any trigger or any listener of the world sees the entity. On an error it creates nothing.
func (p *Plugin) SpawnWith(template *gauge.Template, birth gauge.Birth, components ...ecs.ID) (ecs.Entity, gauge.Attributes, error) {
	ids, err := p.withAttributes(p.ids, components)
	if err != nil {
		return ecs.Entity{}, gauge.Attributes{}, err
	}
	a, err := p.core.SpawnWith(template, birth)
	if err != nil {
		return ecs.Entity{}, a, err
	}
	p.ids = nil // a listener may spawn too
	entity := p.host.world.NewEntityFn(func(entity ecs.Entity) {
		*p.host.attributes.GetUnchecked(entity) = a
		p.core.Bind(entity, a)
	}, ids...)
	p.ids = ids
	return entity, a, nil
}

// SpawnBatch is [Plugin.Spawn] for count entities, at most 2²⁴. On an error it creates none.
func (p *Plugin) SpawnBatch(template *gauge.Template, count int, components ...ecs.ID) ([]ecs.Entity, []gauge.Attributes, error) {
	ids, err := p.withAttributes(nil, components)
	if err != nil {
		return nil, nil, err
	}
	batch, err := p.core.SpawnBatch(template, count)
	if len(batch) == 0 {
		return nil, nil, err
	}
	entities := make([]ecs.Entity, count)
	query := ecs.NewBuilder(p.host.world, ids...).NewBatchQ(count)
	for i := 0; query.Next(); i++ {
		entities[i] = query.Entity()
		*(*gauge.Attributes)(query.Get(p.host.attributes.ID())) = batch[i]
		p.core.Bind(entities[i], batch[i])
	}
	return entities, batch, nil
}

// withAttributes lists each component once, and refuses what else arche would panic on.
func (p *Plugin) withAttributes(buffer, components []ecs.ID) ([]ecs.ID, error) {
	ids, related := append(buffer[:0], p.host.attributes.ID()), false
	for i, id := range components {
		switch info, known := ecs.ComponentInfo(p.host.world, id); {
		case !known:
			return nil, plugin.UnknownComponent(i)
		case slices.Contains(ids, id):
		case info.IsRelation && related:
			return nil, fmt.Errorf("%w component %s: an arche entity can have only one relation", gauge.ErrInvalid, info.Type)
		default:
			ids, related = append(ids, id), related || info.IsRelation
		}
	}
	return ids, nil
}

// Reserve is [gauge.Engine.Reserve], and makes room in the plugin's own tables too.
func (p *Plugin) Reserve(template *gauge.Template, count int) { p.core.Reserve(template, count) }

// Attach gives an existing entity attributes from the template. It adds the
// component, or fills one that is zero, dead or a copy. It is an error if the
// entity already owns live attributes.
func (p *Plugin) Attach(entity ecs.Entity, template *gauge.Template) (gauge.Attributes, error) {
	return p.core.Attach(entity, template)
}

// Adopt is [Plugin.Attach] for attributes that exist and that no entity owns,
// such as those that Import, LoadSnapshot or Restore brought in.
func (p *Plugin) Adopt(entity ecs.Entity, a gauge.Attributes) error { return p.core.Adopt(entity, a) }

// Of returns the entity's attributes, or the zero value if it has none or is not alive.
func (p *Plugin) Of(entity ecs.Entity) gauge.Attributes { return p.core.Of(entity) }

// EntityOf returns the entity that owns the attributes, even if they were despawned through the engine.
func (p *Plugin) EntityOf(a gauge.Attributes) (ecs.Entity, bool) { return p.core.EntityOf(a) }

// Update writes back the derived fields that moved, runs [gauge.Engine.Update],
// and then fills the derived components that are new or whose attributes
// changed. It returns the number of nodes that the engine recomputed.
func (p *Plugin) Update(dt time.Duration) (int, error) { return p.core.Update(dt) }

// Restore is [gauge.Engine.Restore], and refreshes derived components before it
// returns, so that systems can use them in the first tick of a replay.
func (p *Plugin) Restore(checkpoint *gauge.Checkpoint) error { return p.core.Restore(checkpoint) }

// Preview is [gauge.Engine.Preview]. Afterwards it removes the entities that fn
// spawned through the plugin, and takes back its Attach and Adopt calls. Derived
// components take no part. An entity that fn removes from the world is gone for good.
func (p *Plugin) Preview(fn func() error) (gauge.Forecast, error) { return p.core.Preview(fn) }

// Compact is [gauge.Engine.Compact], and gives back the plugin's own room for removed entities too.
func (p *Plugin) Compact() error { return p.core.Compact() }

// SetBasesWhere writes one base on every entity that the filter matches:
// values has one number for each, in the order of a query. Entities without
// live attributes are skipped. If any write would fail, none is made.
func (p *Plugin) SetBasesWhere(filter ecs.Filter, attr gauge.ID, values []float64) error {
	return p.core.SetBases(p.host.matching(filter, p.core.Buffer()), attr, values)
}

// ValuesWhere appends to values the value of an attribute for every entity
// that the filter matches, in the order of a query. Entities without live attributes read 0.
func (p *Plugin) ValuesWhere(filter ecs.Filter, attr gauge.ID, query tags.Mask, values []float64) []float64 {
	return p.core.Values(p.host.matching(filter, p.core.Buffer()), attr, query, values)
}

// Derive makes T a derived component: [Plugin.Update] keeps it in step with the
// attributes that its entity owns, as its tags and methods say (see package
// [github.com/archegauge/arche-gauge/derive]). A bad tag is an error here;
// a failed write or a hook's panic goes to the engine's report handler.
//
// A new component is filled at the next Update, after any write field that is
// not zero was written. Read fields cost nothing until an attribute changes.
// Write fields are compared on every component of type T in each Update.
func Derive[T any](p *Plugin) error {
	var id ecs.ID
	derived, err := plugin.Derive(p.core, func() plugin.Column[ecs.Entity, T] {
		id = ecs.ComponentID[T](p.host.world)
		return column[T](p, id)
	})
	if err == nil {
		p.events.onAdd(id, derived.Gained)
	}
	return err
}

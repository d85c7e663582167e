package gaugeark

import (
	"reflect"
	"slices"
	"time"

	"github.com/mlange-42/ark/ecs"

	"github.com/archegauge/arche-gauge/ecs/internal/plugin"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// Errors of the plugin, beside the engine's, for [errors.Is].
var (
	// ErrLocked means that an entity or a component would be added while the world is locked.
	ErrLocked = plugin.ErrLocked
	// ErrReset means that World.Reset was called since the plugin was installed.
	ErrReset = plugin.ErrReset
)

// A Plugin is an engine tied to one world, of which it is a resource.
type Plugin struct {
	*gauge.Engine

	core  *plugin.Core[ecs.Entity]
	host  host
	parts parts // reused by Spawn
	// spawning is the handle of the entity that Spawn is in the middle of creating.
	spawning gauge.Attributes
	// leaving has the entities that are being removed, and whose relations
	// have yet to be. It is nil unless the game observes those.
	leaving map[ecs.Entity]bool
	// gained tells each type of derived component of a new one.
	gained []func(ecs.Entity)
}

// Install adds a new engine to the world, and registers the given observers so
// that they find an entity's attributes alive both when it is created and when
// it is removed. An observer that is registered later runs after the despawn.
//
// Call it once, and again after each World.Reset. It panics if the world already has a plugin.
func Install(world *ecs.World, observers ...*ecs.Observer) *Plugin {
	again := slices.ContainsFunc(ecs.ResourceIDs(world), func(id ecs.ResID) bool {
		t, _ := ecs.ResourceType(world, id)
		return t == reflect.TypeFor[Plugin]()
	})
	resource := ecs.NewResource[Plugin](world)
	if resource.Has() {
		panic("gaugeark: the world already has a plugin; get it with ecs.GetResource[gaugeark.Plugin]")
	}
	p := &Plugin{Engine: gauge.New()}
	p.host = newHost(world, p)
	p.core = plugin.New[ecs.Entity](p.Engine, &p.host)
	resource.Add(p)
	p.observe(observers, again)
	return p
}

// Spawn creates an entity with attributes from the template, which may be nil,
// and with the other components at their zero values. A relation's target is the zero entity.
func (p *Plugin) Spawn(template *gauge.Template, components ...ecs.ID) (ecs.Entity, gauge.Attributes, error) {
	return p.SpawnWith(template, gauge.Birth{}, components...)
}

// SpawnWith is [Plugin.Spawn] with an owner id, bases and links, which are in
// place before any trigger or any listener of the world sees the entity. On an error it creates nothing.
func (p *Plugin) SpawnWith(template *gauge.Template, birth gauge.Birth, components ...ecs.ID) (ecs.Entity, gauge.Attributes, error) {
	parts := p.parts
	p.parts.ids, p.parts.relations = nil, nil // an observer may spawn too
	defer func() { p.parts = parts }()
	if err := parts.set(&p.host, components); err != nil {
		return ecs.Entity{}, gauge.Attributes{}, err
	}
	a, err := p.core.SpawnWith(template, birth)
	if err != nil {
		return ecs.Entity{}, a, err
	}
	var entity [1]ecs.Entity
	p.create(entity[:], []gauge.Attributes{a}, parts)
	return entity[0], a, nil
}

// SpawnBatch is [Plugin.Spawn] for count entities, at most 2²⁴. On an error it creates none.
func (p *Plugin) SpawnBatch(template *gauge.Template, count int, components ...ecs.ID) ([]ecs.Entity, []gauge.Attributes, error) {
	var parts parts
	if err := parts.set(&p.host, components); err != nil {
		return nil, nil, err
	}
	batch, err := p.core.SpawnBatch(template, count)
	if len(batch) == 0 {
		return nil, nil, err
	}
	entities := make([]ecs.Entity, count)
	p.create(entities, batch, parts)
	return entities, batch, nil
}

// parts are the components of a new entity, as Ark wants them: each once, and each relation with a target.
type parts struct {
	ids       []ecs.ID
	relations []ecs.Relation
}

func (p *parts) set(h *host, components []ecs.ID) error {
	p.ids, p.relations = append(p.ids[:0], h.id), p.relations[:0]
	for i, id := range components {
		switch info, known := ecs.ComponentInfo(h.world, id); {
		case !known:
			return plugin.UnknownComponent(i)
		case slices.Contains(p.ids, id):
		case info.IsRelation:
			p.ids, p.relations = append(p.ids, id), append(p.relations, ecs.RelID(id, ecs.Entity{}))
		default:
			p.ids = append(p.ids, id)
		}
	}
	return nil
}

// create makes the entities one by one, since Ark makes batches only of types that are
// known when compiling. It leaves each handle for the plugin's own observer to store,
// which is the only way to set a value before other observers run.
func (p *Plugin) create(entities []ecs.Entity, batch []gauge.Attributes, parts parts) {
	outer, made := p.spawning, 0 // an observer that runs before the plugin's may spawn too
	defer func() {
		p.spawning = outer
		p.core.Abandon(batch[made:]...) // if an observer panicked
	}()
	for ; made < len(batch); made++ {
		p.spawning = batch[made]
		entities[made] = p.host.world.Unsafe().NewEntityRel(parts.ids, parts.relations...)
	}
}

// Reserve is [gauge.Engine.Reserve], and makes room in the plugin's own tables too.
func (p *Plugin) Reserve(template *gauge.Template, count int) { p.core.Reserve(template, count) }

// Attach gives an existing entity attributes from the template, in a new
// component or in one that is zero, dead or a copy. An entity that already owns live attributes is refused.
func (p *Plugin) Attach(entity ecs.Entity, template *gauge.Template) (gauge.Attributes, error) {
	return p.core.Attach(entity, template)
}

// Adopt is [Plugin.Attach] for live attributes without an owner, as after Import, LoadSnapshot or Restore.
func (p *Plugin) Adopt(entity ecs.Entity, a gauge.Attributes) error { return p.core.Adopt(entity, a) }

// Of returns the entity's attributes, or the zero value if it has none or is not alive.
func (p *Plugin) Of(entity ecs.Entity) gauge.Attributes { return p.core.Of(entity) }

// EntityOf returns the entity that owns the attributes, even if they were despawned through the engine.
func (p *Plugin) EntityOf(a gauge.Attributes) (ecs.Entity, bool) { return p.core.EntityOf(a) }

// Update is [gauge.Engine.Update] with the write-back of derived components before it, and their reads after it.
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

// SetBasesWhere gives the i-th entity of the filter's query values[i] as a
// base. It skips entities without live attributes. If any write would fail, none is made.
func (p *Plugin) SetBasesWhere(filter *ecs.Filter1[gauge.Attributes], attr gauge.ID, values []float64) error {
	return p.core.SetBases(matching(filter, p.core.Buffer()), attr, values)
}

// ValuesWhere appends to values an attribute's value for each entity of the filter's query, in order.
func (p *Plugin) ValuesWhere(filter *ecs.Filter1[gauge.Attributes], attr gauge.ID, query tags.Mask, values []float64) []float64 {
	return p.core.Values(matching(filter, p.core.Buffer()), attr, query, values)
}

// Derive has [Plugin.Update] keep components of type T in step with their
// entities' attributes, by the rules of [github.com/archegauge/arche-gauge/ecs.Derive].
// Package [github.com/archegauge/arche-gauge/derive] describes the tags.
func Derive[T any](p *Plugin) error {
	world := p.host.world
	derived, err := plugin.Derive(p.core, func() plugin.Column[ecs.Entity, T] { return column[T](p) })
	if err != nil {
		return err
	}
	i := len(p.gained) // the observers must not hold on to derived, and so to the engine
	p.gained = append(p.gained, derived.Gained)
	gained := p.whileInstalled(func(p *Plugin, entity ecs.Entity) { p.gained[i](entity) })
	ecs.Observe(ecs.OnCreateEntity).With(ecs.C[T]()).Do(gained).Register(world)
	ecs.Observe(ecs.OnAddComponents).For(ecs.C[T]()).Do(gained).Register(world)
	return nil
}

package plugin_test

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	gaugeecs "github.com/archegauge/arche-gauge/ecs"
	gaugeark "github.com/archegauge/arche-gauge/ecs/ark"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

// The tests of this package are the conformance suite: each runs against both
// plugins, through their public calls, on a real world.

type entity interface{ ID() uint32 }

// An adapter is a plugin and its world, with components named by type.
type adapter interface {
	json.Marshaler
	json.Unmarshaler
	Update(time.Duration) (int, error)
	Restore(*gauge.Checkpoint) error
	Compact() error
	Checkpoint(*gauge.Checkpoint) error
	SaveSnapshot(io.Writer) error
	SaveBases(io.Writer) error
	Export(io.Writer, ...gauge.Attributes) error
	Reserve(*gauge.Template, int)
	Preview(func() error) (gauge.Forecast, error)

	engine() *gauge.Engine
	spawn(*gauge.Template, ...reflect.Type) (entity, gauge.Attributes, error)
	spawnWith(*gauge.Template, gauge.Birth, ...reflect.Type) (entity, gauge.Attributes, error)
	spawnBatch(*gauge.Template, int, ...reflect.Type) ([]entity, []gauge.Attributes, error)
	attach(entity, *gauge.Template) (gauge.Attributes, error)
	adopt(entity, gauge.Attributes) error
	of(entity) gauge.Attributes
	entityOf(gauge.Attributes) (entity, bool)
	setBases(gauge.ID, []float64) error
	getAll(gauge.ID, []float64) []float64

	newEntity(...reflect.Type) entity
	removeEntity(entity)
	add(entity, reflect.Type)
	remove(entity, reflect.Type)
	component(entity, reflect.Type) any
	// each queries the entities with attributes; the world is locked meanwhile.
	each(func(entity, gauge.Attributes))
	// These three are batch operations on the entities with attributes.
	removeEntities()
	removeAttributes()
	addLife()
	reset()
	// install installs another plugin in the same world.
	install() adapter
	// blankCopy is a new world with the same entities, and their components at zero values.
	blankCopy() adapter
}

// hooks are the game's own listeners, given to Install.
type hooks struct{ created, removed func(entity) }

// Life reads one attribute and writes another.
type Life struct {
	Max     float64 `gauge:"read=MaxHealth"`
	Current float64 `gauge:"write=Health"`
	Note    int
}

type Position struct{ X, Y float64 }

const testRules = `
tags: [FIRE]
templates:
  hero:
    attributes:
      Strength: 10
      MaxHealth: Strength * 10
      Health: {base: 100, min: 0, max: MaxHealth}
    modifiers: ["Damage{FIRE} += Strength / 2"]
  sword:
    attributes: {Damage: 5 + Strength@Wielder}
  statue: {strict: true, attributes: {Weight: 9}}
effects:
  burn: {duration: 3s, every: 1s, do: [Health -= 5]}
`

type game struct {
	adapter
	*testing.T
	stats       *gauge.Engine
	hero, sword *gauge.Template
	reports     []gauge.Report
	hooks       *hooks
}

func conform(t *testing.T, test func(*game)) {
	for name, install := range map[string]func(*hooks) adapter{"arche": newArche, "ark": newArk} {
		t.Run(name, func(t *testing.T) {
			h := &hooks{}
			g := newGame(t, install(h))
			g.hooks = h
			test(g)
			require.Empty(t, g.reports)
		})
	}
}

func newGame(t *testing.T, a adapter) *game {
	g := &game{adapter: a, T: t, stats: a.engine()}
	g.stats.SetReportHandler(func(r gauge.Report) { g.reports = append(g.reports, r) })
	require.NoError(t, rules.Load(g.stats, rules.Reader("test.yaml", strings.NewReader(testRules))))
	g.hero, _ = g.stats.Template("hero")
	g.sword, _ = g.stats.Template("sword")
	return g
}

func is[T any]() reflect.Type { return reflect.TypeFor[T]() }

func get[T any](g *game, e entity) *T { return g.component(e, is[T]()).(*T) }

func derive[T any](g *game) error {
	if a, ok := g.adapter.(*arche); ok {
		return gaugeecs.Derive[T](a.Plugin)
	}
	return gaugeark.Derive[T](g.adapter.(*ark).Plugin)
}

func (g *game) ok(err error) {
	g.Helper()
	require.NoError(g, err)
}

func (g *game) must(t *gauge.Template, components ...reflect.Type) (entity, gauge.Attributes) {
	g.Helper()
	e, a, err := g.spawn(t, components...)
	g.ok(err)
	return e, a
}

func (g *game) tick() {
	if _, err := g.Update(time.Second); err != nil {
		g.Fatal(err)
	}
}

// onlyReport returns the error of the one report since the last call.
func (g *game) onlyReport() error {
	g.Helper()
	require.Len(g, g.reports, 1)
	err := g.reports[0].Err
	g.reports = nil
	return err
}

func (g *game) owns(e entity, a gauge.Attributes) {
	g.Helper()
	owner, ok := g.entityOf(a)
	require.True(g, ok && owner == e, "the owner of %s is %v, not %v", a, owner, e)
	require.True(g, g.of(e) == a && *get[gauge.Attributes](g, e) == a, "%v does not hold %s", e, a)
}

func (g *game) unowned(a gauge.Attributes) {
	g.Helper()
	_, ok := g.entityOf(a)
	require.False(g, ok)
}

// calls gives the methods that both plugins have a common entity type.
type calls[E entity, ID any] struct {
	id     func(reflect.Type) ID
	plugin interface {
		Spawn(*gauge.Template, ...ID) (E, gauge.Attributes, error)
		SpawnWith(*gauge.Template, gauge.Birth, ...ID) (E, gauge.Attributes, error)
		SpawnBatch(*gauge.Template, int, ...ID) ([]E, []gauge.Attributes, error)
		Attach(E, *gauge.Template) (gauge.Attributes, error)
		Adopt(E, gauge.Attributes) error
		Of(E) gauge.Attributes
		EntityOf(gauge.Attributes) (E, bool)
	}
}

func (c calls[E, ID]) ids(types []reflect.Type) (ids []ID) {
	for _, t := range types {
		ids = append(ids, c.id(t))
	}
	return ids
}

func (c calls[E, ID]) spawn(t *gauge.Template, types ...reflect.Type) (entity, gauge.Attributes, error) {
	return c.plugin.Spawn(t, c.ids(types)...)
}

func (c calls[E, ID]) spawnWith(t *gauge.Template, birth gauge.Birth, types ...reflect.Type) (entity, gauge.Attributes, error) {
	return c.plugin.SpawnWith(t, birth, c.ids(types)...)
}

func (c calls[E, ID]) spawnBatch(t *gauge.Template, n int, types ...reflect.Type) (all []entity, _ []gauge.Attributes, _ error) {
	entities, batch, err := c.plugin.SpawnBatch(t, n, c.ids(types)...)
	for _, e := range entities {
		all = append(all, e)
	}
	return all, batch, err
}

func (c calls[E, ID]) attach(e entity, t *gauge.Template) (gauge.Attributes, error) {
	return c.plugin.Attach(e.(E), t)
}

func (c calls[E, ID]) adopt(e entity, a gauge.Attributes) error   { return c.plugin.Adopt(e.(E), a) }
func (c calls[E, ID]) of(e entity) gauge.Attributes               { return c.plugin.Of(e.(E)) }
func (c calls[E, ID]) entityOf(a gauge.Attributes) (entity, bool) { return c.plugin.EntityOf(a) }

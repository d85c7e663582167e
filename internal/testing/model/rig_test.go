package model_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
	"github.com/archegauge/arche-gauge/tags"
)

// A rig is an engine and a model that are given the same calls.
type rig struct {
	*random.Script
	style   random.Style
	rules   gauge.Rules
	outside float64 // game state that Go functions read
	world   *model.World
	engine  *gauge.Engine
	ids     map[string]gauge.ID
	cast
	audience
	pending   *pendingInstant
	memories  []*memory
	ballast   []gauge.Attributes
	inSandbox bool
	logged    bool
}

// A cast pairs the model's entities and handles with the engine's. Operations
// pick entities by slot, so that they keep their meaning while a run shrinks.
type cast struct {
	slots     []model.Entity
	sheets    map[model.Entity]gauge.Attributes
	handles   map[model.Handle]gauge.Handle
	instances map[model.Handle]gauge.Instance
}

func (c cast) clone() cast {
	return cast{slices.Clone(c.slots), maps.Clone(c.sheets), maps.Clone(c.handles), maps.Clone(c.instances)}
}

func newRig(script *random.Script, s random.Style, rules gauge.Rules) *rig {
	r := &rig{Script: script, style: s, rules: rules, cast: cast{
		sheets:    map[model.Entity]gauge.Attributes{},
		handles:   map[model.Handle]gauge.Handle{},
		instances: map[model.Handle]gauge.Instance{},
	}}
	r.Logf("%v\nscript: |", random.RuleFile(rules))
	r.startEngine(random.NewDice(s, 0, 0))
	var err error
	r.world, err = s.NewModel(rules, &r.outside)
	r.Must(err)
	r.world.GiveUp = script.Stop
	return r
}

// startEngine replaces the engine with an empty one that has the same rules.
func (r *rig) startEngine(d random.Dice) {
	e, ids, err := d.NewEngine(r.rules, &r.outside)
	r.Must(err)
	r.engine, r.ids, r.pending = e, ids, nil
	r.audience = audience{seen: map[spot]model.Sight{}, lapsed: map[spot]bool{}}
	r.followHappenings(d)
}

// agree fails unless both calls succeeded or both failed alike, and reports which.
func (r *rig) agree(got, want error) bool {
	if (got == nil) != (want == nil) || errors.Is(got, gauge.ErrCancelled) != errors.Is(want, model.ErrCancelled) {
		r.Fatalf("error: engine %v, model %v", got, want)
	}
	return got == nil
}

func same[T comparable](r *rig, what string, got, want T) {
	if got != want {
		r.Fatalf("%s: engine %+v, model %+v", what, got, want)
	}
}

func sameList[T comparable](r *rig, what string, got, want []T) {
	if !slices.Equal(got, want) {
		r.Fatalf("%s:\n%s", what, random.Difference("engine", got, "model", want))
	}
}

// A spot is an attribute of an entity under a query.
type spot struct {
	entity      model.Entity
	name, query string
}

func (s spot) String() string { return fmt.Sprintf("%v %s{%s}", s.entity, s.name, s.query) }

func (r *rig) sameBits(what string, at spot, got, want float64) {
	if math.Float64bits(got) != math.Float64bits(want) {
		r.Fatalf("%s of %v: engine %v, model %v", what, at, got, want)
	}
}

// masks returns a query as the engine and the model number its tags.
func (r *rig) masks(query string) (engine, naive tags.Mask) {
	if query == random.EveryTag {
		return tags.All, tags.All
	}
	engine, err := r.engine.Tags().Parse(query)
	r.Must(err)
	return engine, r.world.Mask(query)
}

// entity picks an entity, which may be dead.
func (r *rig) entity(d random.Dice) (model.Entity, gauge.Attributes) {
	e := random.Pick(d, r.slots...)
	if !r.world.Alive(e) {
		e = random.Pick(d, r.slots...)
	}
	return e, r.sheets[e]
}

// entityOf returns the model's number for an entity of the engine.
func (r *rig) entityOf(a gauge.Attributes) model.Entity {
	for e, sheet := range r.sheets {
		if sheet == a {
			return e
		}
	}
	r.Fatalf("the engine named an entity that was never spawned")
	return 0
}

func (r *rig) spawn(template, owner string) model.Entity {
	t, _ := r.engine.Template(template)
	a, err := r.engine.Spawn(t)
	r.Must(err)
	r.Must(a.SetOwner(owner))
	e := r.world.Spawn(template, owner)
	r.sheets[e] = a
	r.lookAt(e)
	return e
}

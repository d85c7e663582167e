package model_test

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/tags"
)

// A tester is a *rapid.T or a *testing.T.
type tester interface {
	Helper()
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// A rig is an engine and a model that are given the same calls.
type rig struct {
	tester
	style   style
	rules   gauge.Rules
	outside float64 // game state that Go functions read
	world   *model.World
	engine  *gauge.Engine
	ids     map[string]gauge.ID
	cast
	audience
	pending *pendingInstant
	memory  *memory
	ballast []gauge.Attributes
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

func newRig(t tester, s style, rules gauge.Rules) *rig {
	r := &rig{tester: t, style: s, rules: rules, world: model.New(), cast: cast{
		sheets:    map[model.Entity]gauge.Attributes{},
		handles:   map[model.Handle]gauge.Handle{},
		instances: map[model.Handle]gauge.Instance{},
	}}
	r.must(r.world.DefineFunc("touchy", 1, touchy))
	r.world.DefineReducer("weighted", weighted)
	for _, kind := range funcKinds() {
		for _, name := range s.names {
			r.world.DefineModifierFunc(kind+" "+name, modifierFunc(kind, name, &r.outside))
		}
	}
	r.Logf("%v", describedRules(rules))
	r.must(r.world.Load(rules))
	r.startEngine(newDice(s, 0, 0))
	return r
}

// startEngine replaces the engine with an empty one that has the same rules.
// The dice decide the order in which it meets names and tags.
func (r *rig) startEngine(d dice) {
	e, ids := gauge.New(), map[string]gauge.ID{}
	e.SetReportHandler(func(gauge.Report) {})
	names := append(r.attributeNames(), "Up", "Peers", "caster", "p", "turn")
	for _, i := range d.Perm(len(names)) {
		ids[names[i]] = e.ID(names[i])
	}
	r.must(e.DefineFunc("touchy", 1, touchy))
	r.must(e.DefineReducer("weighted", weighted))
	for _, kind := range funcKinds() {
		for _, name := range r.style.names {
			fn := modifierFunc(kind, name, &r.outside)
			r.must(e.DefineModifierFunc(kind+" "+name, func(in *gauge.Reader) float64 { return fn(engineReader{in, ids}) }))
		}
	}
	rules := r.rules
	rules.Tags = slices.Clone(rules.Tags)
	d.Shuffle(len(rules.Tags), func(i, j int) { rules.Tags[i], rules.Tags[j] = rules.Tags[j], rules.Tags[i] })
	r.must(e.LoadRules(rules))
	r.engine, r.ids, r.pending = e, ids, nil
	r.audience = audience{seen: map[spot]model.Sight{}, lapsed: map[spot]bool{}}
	e.OnEffect(func(event gauge.EffectEvent) { r.effectEvents = append(r.effectEvents, event) })
}

// attributeNames returns every attribute that a run may touch.
func (r *rig) attributeNames() []string {
	names := append(slices.Clone(r.style.names), switchName)
	for i := range r.style.filler {
		if !slices.Contains(names, fillerName(i)) {
			names = append(names, fillerName(i))
		}
	}
	return names
}

func (r *rig) must(err error) {
	if err != nil {
		r.Helper()
		r.Fatalf("unexpected error: %v", err)
	}
}

// agree fails unless both calls succeeded or both failed, and reports which.
func (r *rig) agree(got, want error) bool {
	if (got == nil) != (want == nil) {
		r.Helper()
		r.Fatalf("error: engine %v, model %v", got, want)
	}
	return got == nil
}

func same[T comparable](r *rig, what string, got, want T) {
	if got != want {
		r.Helper()
		r.Fatalf("%s: engine %+v, model %+v", what, got, want)
	}
}

func sameList[T comparable](r *rig, what string, got, want []T) {
	if !slices.Equal(got, want) {
		r.Helper()
		r.Fatalf("%s:\nengine %+v\nmodel  %+v", what, got, want)
	}
}

// A spot is an attribute of an entity under a query.
type spot struct {
	entity      model.Entity
	name, query string
}

func (s spot) String() string { return fmt.Sprintf("#%d %s{%s}", s.entity, s.name, s.query) }

func (r *rig) sameBits(what string, at spot, got, want float64) {
	if math.Float64bits(got) != math.Float64bits(want) {
		r.Helper()
		r.Fatalf("%s of %v: engine %v, model %v", what, at, got, want)
	}
}

// masks returns a query as the engine and the model number its tags.
func (r *rig) masks(query string) (engine, naive tags.Mask) {
	if query == everyTag {
		return tags.All, tags.All
	}
	engine, err := r.engine.Tags().Parse(query)
	r.must(err)
	return engine, r.world.Mask(query)
}

// entity picks an entity, which may be dead.
func (r *rig) entity(d dice) (model.Entity, gauge.Attributes) {
	e := pick(d, r.slots...)
	if !r.world.Alive(e) {
		e = pick(d, r.slots...)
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
	r.must(err)
	r.must(a.SetOwner(owner))
	e := r.world.Spawn(template, owner)
	r.sheets[e] = a
	r.lookAt(e)
	return e
}

// describedRules prints rules for a failing run.
type describedRules gauge.Rules

func (set describedRules) String() string {
	text := "rules:"
	for _, t := range set.Templates {
		if len(t.Attributes)+len(t.Modifiers) == 0 && !t.Strict {
			continue
		}
		text += fmt.Sprintf("\n template %s strict=%v modifiers=%q", t.Name, t.Strict, t.Modifiers)
		for _, a := range t.Attributes {
			text += "\n  " + describedRow(a).String()
		}
	}
	for _, e := range set.Effects {
		if e.Duration.String() != "" || e.Stacking != "" || e.Every.String() != "" || len(e.Modifiers) > 0 {
			text += fmt.Sprintf("\n effect %+v", e)
		}
	}
	return text
}

type describedRow gauge.Attribute

func (a describedRow) String() string {
	text := a.Name + ":"
	for _, field := range [][2]string{{"base", a.Base.String()}, {"formula", a.Formula}, {"reduce", string(a.Reduce)},
		{"min", a.Min.String()}, {"max", a.Max.String()}, {"round", string(a.Round)}, {"pool", string(a.Pool)}} {
		if field[1] != "" {
			text += " " + field[0] + "=" + field[1]
		}
	}
	if a.Parts != nil {
		text += fmt.Sprint(" parts=", a.Parts)
	}
	return text
}

package replica_test

import (
	"math"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
	"github.com/archegauge/arche-gauge/tags"
)

// rules returns the test rules. Each edition has another formula, and the odd ones have Luck.
func rules(edition int) gauge.Rules {
	attributes := []gauge.Attribute{
		{Name: "Strength", Base: gauge.Number(10)},
		{Name: "MaxHealth", Formula: "Strength * " + gauge.Number(float64(10+edition)).String()},
		{Name: "Health", Min: gauge.Number(0), Max: gauge.Formula("MaxHealth"), Pool: gauge.PoolRatio},
		{Name: "Damage", Formula: "Strength / 3 + Strength@Leader"},
	}
	if edition%2 == 1 {
		attributes = append(attributes, gauge.Attribute{Name: "Luck", Formula: "Gold / 8"})
	}
	return gauge.Rules{
		Tags: []gauge.Tag{{Name: "ELEMENTAL"}, {Name: "FIRE", Implies: []string{"ELEMENTAL"}}, {Name: "MELEE"}},
		Templates: []gauge.TemplateSpec{{Name: "unit", Attributes: attributes, Modifiers: []gauge.Modifier{
			{Attribute: "Damage", Tags: "ELEMENTAL", Op: gauge.More, Value: gauge.Number(0.5)},
		}}},
		Effects: []gauge.EffectSpec{{
			Name: "poison", Duration: gauge.Number(3), Every: gauge.Number(1), Do: []string{"Health -= 2.5"},
			Modifiers: []gauge.Modifier{gauge.Flat("Strength", -1), gauge.Flat("Nausea", 1)},
		}, {
			Name: "rage", Duration: gauge.Number(10), DurationRate: "Strength / 5", Stacking: gauge.StackingStack, MaxStacks: 3,
		}, {
			Name: "ring", Stacking: gauge.StackingStrongest, Rank: gauge.Formula("Strength"),
		}, {
			Name: "daze", Duration: gauge.Number(3), Clock: "turn", Stacking: gauge.StackingExtend,
		}},
		Abilities: []gauge.AbilitySpec{{Name: "bash", Cooldown: gauge.Number(6), Cast: gauge.Number(1), Charges: 2}},
		Instants:  []gauge.InstantSpec{{Name: "hurry", Lines: []string{"remaining(bash) -= 1", "stacks(rage) -= 1"}}},
	}
}

// A world is an engine under the test rules.
type world struct {
	*gauge.Engine
	t require.TestingT
}

func newWorld(t require.TestingT) world {
	w := world{gauge.New(), t}
	w.SetReportHandler(func(gauge.Report) {})
	require.NoError(t, w.LoadRules(rules(0)))
	return w
}

func (w world) spawn(owner string) gauge.Attributes {
	unit, _ := w.Template("unit")
	a, err := w.Spawn(unit)
	require.NoError(w.t, err)
	if owner != "" {
		require.NoError(w.t, a.SetOwner(owner))
	}
	return a
}

func (w world) set(a gauge.Attributes, name string, x float64) {
	require.NoError(w.t, a.SetBaseByName(name, x))
}

func (w world) update() {
	_, err := w.Update(0)
	require.NoError(w.t, err)
}

// A stream is a sender with one mirror that has joined.
type stream struct {
	world
	*replica.Sender
	options replica.Options
	mirror  *mirror.Mirror
}

func (w world) stream(options replica.Options) *stream {
	sender, err := replica.NewSender(w.Engine, options)
	require.NoError(w.t, err)
	s := &stream{w, sender, options, &mirror.Mirror{}}
	s.apply(s.Full())
	return s
}

func (s *stream) apply(data []byte) []string {
	if data == nil {
		return nil
	}
	changed, err := s.mirror.Apply(data)
	require.NoError(s.t, err)
	return changed
}

// sync runs a tick, checks that the mirror then equals the engine, and returns who changed.
func (s *stream) sync() []string {
	s.update()
	changed := s.apply(s.Delta())
	require.Equal(s.t, s.want(), contents(s.mirror))
	return changed
}

// A table has the bits of each value, by owner id and key.
type table map[string]map[mirror.Key]uint64

// want reads from the engine what the mirror should hold.
func (s *stream) want() table {
	all := table{}
	for _, a := range s.Entities() {
		if a.Owner() == "" || s.options.Include != nil && !s.options.Include(a) {
			continue
		}
		keys := slices.Clone(s.options.Keys)
		if keys == nil {
			for _, name := range a.Names() {
				keys = append(keys, mirror.Key{Attribute: name})
			}
		}
		all[a.Owner()] = map[mirror.Key]uint64{}
		for _, k := range keys {
			query := tags.All
			if k.Query != "*" {
				query, _ = s.Tags().Parse(k.Query)
			}
			if x, ok := a.Lookup(k.Attribute, query); ok {
				all[a.Owner()][k] = math.Float64bits(x)
			}
		}
	}
	return all
}

func contents(m *mirror.Mirror) table {
	all := table{}
	for _, owner := range m.Owners() {
		all[owner] = map[mirror.Key]uint64{}
		for _, k := range m.Keys(owner) {
			x, _ := m.Lookup(owner, k)
			all[owner][k] = math.Float64bits(x)
		}
	}
	return all
}

func chosenKeys() []mirror.Key {
	return []mirror.Key{
		{Attribute: "Health"}, {Attribute: "Strength"}, {Attribute: "Luck"}, {Attribute: "Gold"}, {Attribute: "Gold", Query: "MELEE"},
		{Attribute: "Damage", Query: "melee|FIRE"}, {Attribute: "Damage", Query: "*"},
	}
}

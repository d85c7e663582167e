package misspelt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/derive"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

type game struct {
	*gauge.Engine
	t       *testing.T
	reports []string
}

func newGame(t *testing.T) *game {
	g := &game{Engine: gauge.New(), t: t}
	g.SetReportHandler(func(r gauge.Report) {
		assert.ErrorIs(t, r.Err, gauge.ErrInvalid)
		g.reports = append(g.reports, r.String())
	})
	return g
}

// start makes the rules in Go, and spawns a hero.
func (g *game) start() gauge.Attributes {
	g.MustInstant(gauge.InstantSpec{Name: "loot", Lines: []string{"Gold += 5"}})
	g.MustEffect(gauge.EffectSpec{Name: "rage", Modifiers: []gauge.Modifier{gauge.Flat("Fury", 1)}})
	hero, err := g.Spawn(g.MustTemplate(gauge.TemplateSpec{Name: "hero", Attributes: []gauge.Attribute{
		{Name: "Health", Base: gauge.Number(100)},
		{Name: "Evasion", Formula: "Velocity / 2"},
	}}))
	require.NoError(g.t, err)
	return hero
}

func (g *game) tick() {
	_, err := g.Update(0)
	require.NoError(g.t, err)
}

func (g *game) send(attributes ...string) {
	var options replica.Options
	for _, name := range attributes {
		options.Keys = append(options.Keys, mirror.Key{Attribute: name})
	}
	_, err := replica.NewSender(g.Engine, options)
	require.NoError(g.t, err)
}

func bind[T any](g *game) {
	_, err := derive.Bind[T](g.Engine)
	require.NoError(g.t, err)
}

type Typos struct {
	Read    float64 `gauge:"read=Helth"`
	Written float64 `gauge:"write=Evasoin"`
}

func (*Typos) Inputs() []string                { return []string{"Charisma"} }
func (*Typos) ReadAttributes(gauge.Attributes) {}

func TestANameThatNoRuleKnowsIsReportedOnce(t *testing.T) {
	g := newGame(t)
	bind[Typos](g)
	g.send("Health", "Helth")
	g.tick()
	assert.Empty(t, g.reports, "the rules are yet to come")

	g.start()
	g.tick()
	g.send("Helth")
	g.tick()
	const remedy = "; if it is meant, give it to a template"
	assert.Equal(t, []string{
		"derived component misspelt_test.Typos: Helth: invalid name: no rule knows it (did you mean Health?)" + remedy,
		"derived component misspelt_test.Typos: Evasoin: invalid name: no rule knows it (did you mean Evasion?)" + remedy,
		"derived component misspelt_test.Typos: Charisma: invalid name: no rule knows it" + remedy,
		"replica key: Helth: invalid name: no rule knows it (did you mean Health?)" + remedy,
	}, g.reports)

	g.send("Mana")
	g.tick()
	assert.Len(t, g.reports, 5, "a later sender is checked too")
}

func TestNamesThatARuleOrTheGameCreatesAreNotReported(t *testing.T) {
	type Sheet struct {
		Gold     float64 `gauge:"read=Gold"`
		Fury     float64 `gauge:"read=Fury"`
		Score    float64 `gauge:"read=Score"`
		Velocity float64 `gauge:"write=Velocity"`
		Altitude float64 `gauge:"write=Altitude"`
	}
	g := newGame(t)
	hero := g.start()
	bind[Sheet](g)
	g.send("Gold", "Fury", "Score", "Velocity", "Altitude")
	require.NoError(t, hero.SetBaseByName("Score", 1))
	g.tick()
	assert.Empty(t, g.reports)
}

func TestAGameWithoutTemplatesMayUseAnyName(t *testing.T) {
	g := newGame(t)
	bind[Typos](g)
	_, err := g.Spawn(nil)
	require.NoError(t, err)
	g.tick()
	assert.Empty(t, g.reports)
}

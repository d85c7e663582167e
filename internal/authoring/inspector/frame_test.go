package inspector

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAFrameHasValuesBoundsAndEffects(t *testing.T) {
	g := newGame(t, Config{})
	ada := g.spawn("hero", "ada")
	burn, _ := g.e.Effect("burn")
	instance, err := ada.Apply(burn)
	require.NoError(t, err)
	_, err = g.e.Update(1500 * time.Millisecond)
	require.NoError(t, err)

	f := g.look("owner=ada&attribute=Damage")
	zero, full := 0.0, 150.0
	assert.Equal(t, []attribute{
		{Name: "Health", Value: 150, Base: 150, Min: &zero, Max: &full},
		{Name: "MaxHealth", Value: 150, NoBase: true},
		{Name: "Might", Value: 165, NoBase: true},
		{Name: "Strength", Value: 15, Base: 20},
	}, f.Entity.Attributes)
	assert.Equal(t, []effect{{Instance: g.ids.instance(instance), Rate: 1, Name: "burn", Stacks: 1, Left: 4.5, Params: map[string]float64{"power": 5}}}, f.Entity.Effects)
	assert.Nil(t, f.Breakdown, "a hero has no Damage")
}

func TestLookingUnderTagsLeavesNoTrace(t *testing.T) {
	g := newGame(t, Config{})
	require.NoError(t, g.spawn("sword", "blade").Link(g.e.ID("Wielder"), g.spawn("hero", "ada")))
	g.update()
	stats, sum := g.e.Stats(), g.e.Checksum()
	for tags, want := range map[string]float64{"": 5, "PHYSICAL": 15, "fire": 8, "FIRE|PHYSICAL": 18, "*": 18} {
		f := g.look("owner=blade&attribute=Damage&tags=" + tags)
		assert.Equal(t, want, f.Entity.Attributes[0].Value, tags)
		assert.Equal(t, want, f.Breakdown.Steps[len(f.Breakdown.Steps)-1].Total, tags)
		g.look("owner=ada&attribute=Health&tags=" + tags)
	}
	g.look("owner=ada&attribute=Unheard")
	_, interned := g.e.FindID("Unheard")
	assert.False(t, interned)
	assert.Equal(t, stats, g.e.Stats())
	assert.Equal(t, sum, g.e.Checksum())
}

func arrows(b *breakdown) (all []string) {
	for _, e := range b.Edges {
		from, to := b.Nodes[e.From], b.Nodes[e.To]
		all = append(all, fmt.Sprintf("%s%s@%s > %s", from.Attribute, from.Source, e.Alias, to.Attribute))
	}
	return all
}

func TestTheGraphHasOneNodeForEachValue(t *testing.T) {
	g := newGame(t, Config{})
	ada := g.spawn("hero", "ada")
	require.NoError(t, g.spawn("sword", "blade").Link(g.e.ID("Wielder"), ada))
	_, err := ada.Add("belt", gauge.Flat("Strength", 5))
	require.NoError(t, err)

	might := g.look("owner=ada&attribute=Might").Breakdown
	assert.Len(t, might.Nodes, 4)
	assert.ElementsMatch(t, []string{"Strength@ > Might", "MaxHealth@ > Might", "Strength@ > MaxHealth", "belt@ > Strength"}, arrows(might))
	damage := g.look("owner=blade&attribute=Damage&tags=PHYSICAL").Breakdown
	assert.Equal(t, []string{"Strength@Wielder > Damage", "belt@ > Strength"}, arrows(damage))
	assert.Equal(t, "ada", damage.Nodes[1].Entity.Name)
	assert.Equal(t, string(gauge.ReasonTags), damage.LeftOut[0].Reason)
}

func TestAFrameIsBoundedAndCountsWhatItLeavesOut(t *testing.T) {
	g := newGame(t, Config{})
	blade := g.spawn("sword", "blade")
	var wielders []gauge.Attributes
	for i := range 2000 {
		wielders = append(wielders, g.spawn("hero", ""))
		require.NoError(t, blade.SetBaseByName(fmt.Sprint("Rune", i), 1))
		_, err := blade.Add("gem", gauge.Modifier{Attribute: "Damage", Op: gauge.More, Value: gauge.Number(0)})
		require.NoError(t, err)
	}
	require.NoError(t, blade.Link(g.e.ID("Wielder"), wielders...))

	f := g.look("owner=blade&attribute=Damage&tags=PHYSICAL")
	assert.Len(t, f.Entity.Attributes, maxAttributes)
	assert.Equal(t, 2001-maxAttributes, f.Entity.MoreAttributes)
	assert.Equal(t, 2000-maxSources, f.Entity.Aliases[0].More)
	assert.Equal(t, 2002-maxSteps, f.Breakdown.MoreSteps)
	assert.Equal(t, 2000-maxInputs, f.Breakdown.Steps[1].MoreInputs)
	assert.Len(t, f.Breakdown.Nodes, maxNodes)
	assert.True(t, f.Breakdown.Nodes[0].Cut)
}

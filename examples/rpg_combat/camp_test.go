package main

import (
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSwordScalesWithWhoeverHoldsIt(t *testing.T) {
	g := newGame()
	sword, damage := g.stats.Of(g.sword), g.stats.ID("Damage")
	expect := func(strength, intelligence float64) {
		t.Helper()
		assert.InDelta(t, 25*(1+strength/200), sword.Query(damage, g.physical), 1e-9)
		assert.InDelta(t, 10*(1+intelligence/300), sword.Query(damage, g.fire), 1e-9)
	}
	require.True(t, g.equip(g.warrior, g.sword))
	expect(50, 10)
	require.False(t, g.equip(g.squire, g.sword))
	expect(50, 10)
	require.True(t, g.equip(g.mage, g.sword))
	expect(15, 60)
	assert.Equal(t, ecs.Entity{}, g.fighters.Get(g.warrior).Weapon)
	g.World.RemoveEntity(g.mage)
	expect(0, 0)
}

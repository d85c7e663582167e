package gauge_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestEffectEventsThatWaitHaveALimit(t *testing.T) {
	s := newScene(t, "effects: {hex: {duration: 0.000000001, on_end: apply self hex}}")
	heard := 0
	s.OnEffect(func(gauge.EffectEvent) { heard++ })
	s.give(s.a("unit"), "hex")
	s.tick(510 * time.Microsecond)
	require.LessOrEqual(t, heard, 1_000_000)
	s.reported(gauge.ErrLimit)
}

func TestManyPoisonsRunAllTheirPeriods(t *testing.T) {
	s := newScene(t, "effects: {poison: {every: 1s, do: Taken += 1}}")
	boss := s.a("unit")
	for range 12_800 {
		s.give(boss, "poison")
	}
	s.tick(100 * time.Second)
	s.expect(boss, "Taken", 1_280_000)
}

func TestAskingForReadinessKeepsTheWritesOfARun(t *testing.T) {
	s := newScene(t, "abilities: {bolt: {cost: {Mana: 5}}}\ninstants: {hit: Health -= 30}")
	a := s.a("unit")
	writes := s.run(a, "hit")
	s.readiness(a, "bolt")
	require.Equal(t, 30.0, writes[0].Amount)
}

func TestARunThatNeverHappenedHasNoAfter(t *testing.T) {
	s := newScene(t, "templates: {hero: {triggers: [{after: hit, as: attacker, do: Hits += 1}]}}\ninstants: {hit: Health -= 1}")
	require.NoError(t, s.DefineTriggerFunc("vanish", func(f *gauge.Firing) { f.Entity().Despawn() }))
	s.load("templates: {ghost: {triggers: [{before: hit, do: vanish}]}}")
	hero := s.a("hero")
	s.run(s.a("ghost"), "hit", s.role("attacker", hero))
	s.expect(hero, "Hits", 0)
}

func TestWritesThroughAnAliasCountTowardsTheLimitOfAChain(t *testing.T) {
	again := "    - do self fork $n=$n+1 when $n < 6\n"
	s := newScene(t, "instants:\n  fork:\n"+strings.Repeat("    - Mana@Crowd += 1\n", 50)+again+again)
	a, crowd := s.a("unit"), make([]gauge.Attributes, 1000)
	for i := range crowd {
		crowd[i] = s.a("unit")
	}
	s.link(a, "Crowd", crowd...)
	logged := 0
	s.OnRun(func(r gauge.Run) { logged += len(r.Writes) })
	s.run(a, "fork", s.param("n", 1))
	s.DeliverRuns()
	require.Less(t, logged, 2_000_000)
	s.reported(gauge.ErrLimit)
}

package gauge_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// These tests are for the places where features meet: Go code in the middle of a run, previews, sandboxes and checkpoints.

// sceneCalling returns a scene whose rules can call a Go function by the name go.
func sceneCalling(t *testing.T, rules string, fn func(s *scene, f *gauge.Firing)) *scene {
	s := newScene(t, "")
	require.NoError(t, s.DefineTriggerFunc("go", func(f *gauge.Firing) { fn(s, f) }))
	s.load(rules)
	return s
}

const plainUnit = "templates: {unit: {attributes: {A: 5, Z: 0}}}\n"

func TestALineOverAnAliasStopsWhenItsOwnEntityIsDespawned(t *testing.T) {
	var boss gauge.Attributes
	s := sceneCalling(t, plainUnit+"effects: {ward: {on_end: go}}\ninstants: {purge: remove Foes ward random 1}", func(*scene, *gauge.Firing) {
		require.NoError(t, boss.Despawn())
	})
	boss = s.a("unit")
	first, second := s.a("unit"), s.a("unit")
	s.link(boss, "Foes", first, second)
	s.give(first, "ward")
	s.give(second, "ward")
	s.run(boss, "purge")
	require.Len(t, second.Effects(), 1)
	heir, other := s.a("unit"), s.a("unit")
	require.Equal(t, s.export(other).Len(), s.export(heir).Len(), "the heir to the slot has the rolls of the dead")
}

func TestRoundsAreCountedForEachEntityAndNotForItsSlot(t *testing.T) {
	deaths := 0
	s := sceneCalling(t, "templates: {unit: {attributes: {Health: 1}, triggers: [{becomes: Health <= 0, do: go}]}}", func(s *scene, f *gauge.Firing) {
		require.NoError(t, f.Entity().Despawn())
		deaths++
		if deaths < 300 {
			s.set(s.a("unit"), "Health", 0)
		}
	})
	s.set(s.a("unit"), "Health", 0)
	s.tick(0)
	require.Equal(t, 300, deaths)
}

func TestAReportHandlerMayCompactAtTheEndOfADo(t *testing.T) {
	s := newScene(t, plainUnit+"instants: {half: [A += 1, then A /= Z]}")
	results := []error{}
	s.SetReportHandler(func(gauge.Report) { results = append(results, s.Compact()) })
	require.Len(t, s.run(s.a("unit"), "half"), 1)
	require.Equal(t, []error{nil}, results)
}

func TestASandboxKeepsItsCopiesThroughItsOwnPreviewsAndRollbacks(t *testing.T) {
	s := newScene(t, plainUnit+"effects: {growth: {every: 1s, do: A += 1}}")
	leader, stranger, band := s.a("unit"), s.a("unit"), s.crowd("unit", 20)
	for _, member := range band {
		s.give(member, "growth")
	}
	s.link(leader, "Band", band...)
	box := s.Sandbox()
	copies := box.Of(leader).Engine()
	var start gauge.Checkpoint
	require.NoError(t, copies.Checkpoint(&start))
	for range 2 {
		_, err := copies.Update(time.Second)
		require.NoError(t, err)
		s.expect(box.Of(leader), "A@Band", 120)
		require.NoError(t, copies.Restore(&start))
	}
	_, err := copies.Preview(func() error { return box.Of(stranger).SetBaseByName("A", 1) })
	require.NoError(t, err)
	s.expect(box.Of(stranger), "A", 5)
}

func TestTheLogStartsAtTheNextMomentForAListenerThatATriggerAdds(t *testing.T) {
	heard := 0
	s := sceneCalling(t, plainUnit+"effects: {fuse: {duration: 1s, on_end: go}, growth: {every: 1s, do: A += 1}}", func(s *scene, _ *gauge.Firing) {
		s.OnRun(func(gauge.Run) { heard++ })
	})
	a := s.a("unit")
	s.give(a, "fuse")
	s.give(a, "growth")
	s.tick(10 * time.Second)
	require.Equal(t, 9, heard)
}

func TestWhatATriggerDoesSilentlyIsNotLogged(t *testing.T) {
	s := sceneCalling(t, plainUnit+"instants: {outer: go, inner: A += 1}", func(s *scene, f *gauge.Firing) {
		s.Silently(func() { s.run(f.Entity(), "inner") })
	})
	var names []string
	s.OnRun(func(run gauge.Run) { names = append(names, run.Name) })
	s.run(s.a("unit"), "outer")
	s.tick(0)
	require.Equal(t, []string{"outer"}, names)
}

func TestAnEffectThatOverwriteLeavesRunningRunsInSandboxesAndSnapshotsToo(t *testing.T) {
	const rules = plainUnit + "effects: {aura: {ends_with: caster, modifiers: A += 1, on_end: A -= 3}}"
	server, client := newScene(t, rules), newScene(t, rules)
	hero := server.named("hero", "unit")
	server.give(hero, "aura", server.role("caster", server.a("unit")))
	copies, err := client.Overwrite(server.export(hero))
	require.NoError(t, err)
	client.expect(client.Sandbox().Of(copies[0]), "A", 6)
	var snapshot bytes.Buffer
	require.NoError(t, client.SaveSnapshot(&snapshot))
	client.loadSnapshot(snapshot.Bytes())
	client.expect(copies[0], "A", 6)
}

func TestReadinessHasTheErrorOfAUsePerSeveralEntities(t *testing.T) {
	s := newScene(t, plainUnit+"abilities: {taunt: {per: victim, cooldown: 1s}}")
	a := s.a("unit")
	s.link(a, "victim", s.a("unit"), s.a("unit"))
	_, err := a.Readiness(s.ability("taunt"))
	require.ErrorIs(t, err, gauge.ErrInvalid)
	require.EqualError(t, a.Use(s.ability("taunt")), err.Error())
}

func TestWhatAReportHandlerDoesOutlastsThePreviewThatFoundTheFault(t *testing.T) {
	s := newScene(t, "templates: {unit: {attributes: {Q: 1, A: log(Q)}}}")
	all := s.crowd("unit", 1000)
	s.tick(0)
	s.SetReportHandler(func(r gauge.Report) { require.NoError(t, r.Entity.Despawn()) })
	for i, a := range all {
		s.set(a, "Q", float64(2*i))
	}
	_, err := s.Preview(func() error { return nil })
	require.NoError(t, err)
	require.False(t, all[0].Alive())
}

func TestAPreviewKeepsTheListenersOfAnEntityThatItDespawns(t *testing.T) {
	s := newScene(t, plainUnit)
	a, heard := s.a("unit"), 0
	var earlier gauge.Checkpoint
	require.NoError(t, s.Checkpoint(&earlier))
	a.OnChange(func(gauge.Change) { heard++ })
	_, err := s.Preview(func() error {
		require.NoError(t, a.Despawn())
		return s.Restore(&earlier)
	})
	require.NoError(t, err)
	s.set(a, "A", 1)
	s.tick(0)
	require.Equal(t, 1, heard)
}

func TestARunningEffectIsDescribedWithTheStacksThatItCanReach(t *testing.T) {
	s := newScene(t, plainUnit+`effects: {rage: {stacking: stack, max_stacks: A, text: "up to {max_stacks}"}}`)
	a := s.a("unit")
	rage := s.give(a, "rage")
	s.set(a, "A", 9)
	text, err := a.Describe(rage)
	require.NoError(t, err)
	require.Equal(t, "up to 5", text)
}

func TestADespawnedHolderHasNoAliasesForItsFunctionToFind(t *testing.T) {
	calls := 0
	s := sceneCalling(t, plainUnit+"instants: {die: go}", func(s *scene, f *gauge.Firing) {
		require.NoError(t, f.Entity().Despawn())
		s.link(s.a("unit"), "Ally", s.a("unit"))
		require.Zero(t, f.Role(s.ID("Ally")))
		calls++
	})
	s.run(s.a("unit"), "die")
	require.Equal(t, 1, calls)
}

func TestALineFollowsAReloadOfOnlyTheInstantThatItRuns(t *testing.T) {
	s := newScene(t, plainUnit+"instants: {outer: do self inner $p=2, inner: A = $p}")
	a := s.a("unit")
	s.run(a, "outer")
	s.load("instants: {inner: [$q = 10, A = $q + $p]}")
	s.run(a, "outer")
	s.expect(a, "A", 12)
}

func TestAnExplanationShowsTheNamesOfEnums(t *testing.T) {
	s := newScene(t, plainUnit)
	require.NoError(t, s.LoadRules(gauge.Rules{Enums: []gauge.Enum{{Name: "Metal", Members: []string{"iron"}}}}))
	a := s.a("unit")
	s.do(a, "A = Metal.iron")
	require.Contains(t, a.Explain(s.ID("A"), 0, 0).String(), "is Metal.iron\n  base Metal.iron")
}

package gauge_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const previewRules = `
templates:
  knight: {extends: pawn, attributes: {Armor: 40 + Rank * 4, Morale: Armor@Foes}}
instants:
  flurry: do victim take $amount=roll(1, 1000) / 100 times 3
effects:
  ward: {duration: 5s, modifiers: Rank += 3}
`

func (w *world) describe(changes []gauge.Change) (texts []string) {
	for _, c := range changes {
		texts = append(texts, fmt.Sprintf("%s %s %v -> %v", c.Entity.Owner(), w.Name(c.Attribute), c.Old, c.New))
	}
	return texts
}

func TestAPreviewGivesTheRunsThatWillHappen(t *testing.T) {
	s := newStory(t, previewRules)
	amounts := func(runs []gauge.Run) (all []float64) {
		for _, run := range runs {
			for _, write := range run.Writes {
				all = append(all, write.Amount)
			}
		}
		return all
	}
	flurry := func() { s.run(s.byOwner("a"), "flurry", s.role("victim", s.byOwner("x"))) }
	var foreseen, real []float64
	s.leavesNoTrace(func() { foreseen = amounts(s.preview(flurry).Runs) })
	require.Len(t, foreseen, 3)
	s.OnRun(func(run gauge.Run) { real = append(real, amounts([]gauge.Run{run})...) })
	flurry()
	s.tick(0)
	require.Equal(t, real, foreseen)
}

func TestAPreviewListsEachValueThatWouldChangeAndNoOther(t *testing.T) {
	s := newStory(t, previewRules)
	s.play("spawn k knight", "spawn squire knight", "link squire Foes k", "tick", "base k Mana 7", "base squire Rank 1")
	forecast := s.preview(func() { s.play("apply k ward", "do x: Health -= 1; then Health += 1") })
	require.Equal(t, []string{"k Armor 40 -> 52", "k Rank 0 -> 3", "squire Morale 40 -> 52"}, s.describe(forecast.Changes))

	forecast = s.preview(func() { s.play("apply k ward", "base k Mana 8", "tick 1m") })
	require.Equal(t, []string{"k Mana 7 -> 8"}, s.describe(forecast.Changes), "over an update")
	require.Empty(t, s.preview(func() {}).Changes)
}

func TestNoListenerHearsOfAPreviewAndWhatWaitedStillDoes(t *testing.T) {
	play := func(previews bool) []string {
		s := newScene(t, levelRules)
		heard := s.listen()
		s.OnRun(func(run gauge.Run) { *heard = append(*heard, fmt.Sprint("run ", run.Number, run.Name)) })
		s.OnUpdate(func() { *heard = append(*heard, "update") })
		s.OnLoad(func([]gauge.Attributes) { *heard = append(*heard, "load") })
		s.play("spawn ada hero", "spawn bo hero", "tick", "base ada XP 100")
		ada := s.byOwner("ada")
		s.use(ada, "pray")
		tracker := s.Track(gauge.Key{Attribute: s.ID("Level")})
		if previews {
			s.preview(func() {
				s.play("apply ada blessed", "base bo XP 900", "use bo pray", "do ada ping", "tick 1m", "despawn ada", "spawn cy hero")
			})
		}
		s.run(ada, "ping")
		s.tick(0)
		return append(*heard, s.describe(tracker.Changes())...)
	}
	require.Equal(t, play(false), play(true))
}

func TestAPreviewIsUndoneThoughItsFunctionFailsOrPanics(t *testing.T) {
	s := newStory(t, previewRules)
	a, failure := s.byOwner("a"), errors.New("no")
	var ghost gauge.Attributes
	s.leavesNoTrace(func() {
		_, err := s.Preview(func() error {
			ghost = s.a("knight")
			require.NoError(t, a.Despawn())
			return failure
		})
		require.ErrorIs(t, err, failure)
		func() {
			defer func() { _ = recover() }()
			_, _ = s.Preview(func() error {
				s.give(a, "ward")
				panic(failure)
			})
		}()
	})
	s.a("knight")
	require.True(t, a.Alive())
	require.False(t, ghost.Alive())
	require.False(t, s.Previewing())
	s.give(a, "ward")
	s.expect(a, "Rank", 3)
}

func TestAPreviewLeavesCheckpointsGood(t *testing.T) {
	s := newStory(t, previewRules)
	var outer, inner gauge.Checkpoint
	require.NoError(t, s.Checkpoint(&outer))
	start := s.Checksum()
	s.play("apply a ward", "tick 1s")
	s.leavesNoTrace(func() {
		s.preview(func() {
			s.play("apply x ward")
			require.NoError(t, s.Checkpoint(&inner))
			s.play("apply x ward")
			require.NoError(t, s.Restore(&inner))
			s.play("expect x Rank is 4")
		})
	})
	require.NoError(t, s.Restore(&outer))
	require.Equal(t, start, s.Checksum())
}

// rewardScene has a rat whose death calls two Go functions, of which one is safe for sandboxes.
func rewardScene(t *testing.T) (s *scene, calls *[]string) {
	s, calls = newStage(t, ""), &[]string{}
	require.NoError(t, s.DefineTriggerFunc("reward", func(*gauge.Firing) { *calls = append(*calls, "reward") }))
	require.NoError(t, s.DefineSafeTriggerFunc("mourn", func(f *gauge.Firing) {
		*calls = append(*calls, fmt.Sprint("mourn ", f.InSandbox()))
		require.NoError(t, f.Entity().SetBaseByName("Seen", 1))
	}))
	s.load(`
templates:
  rat: {extends: pawn, triggers: [{becomes: Health <= 0, do: reward}, {after: take, do: [reward, else Count = 9, mourn, Count += 1]}]}
`)
	s.named("rat", "rat")
	return s, calls
}

func skippedIn(runs []gauge.Run) (skipped []string) {
	for _, run := range runs {
		skipped = append(skipped, run.Skipped...)
	}
	return skipped
}

func TestOnlySafeTriggerFunctionsAreCalledInASandboxOrAPreview(t *testing.T) {
	s, calls := rewardScene(t)
	rat, take, amount := s.byOwner("rat"), s.instant("take"), s.param("amount", 100)
	s.leavesNoTrace(func() {
		copied := s.Sandbox().Of(rat)
		var skipped []string
		copied.Engine().OnRun(func(run gauge.Run) { skipped = append(skipped, run.Skipped...) })
		_, err := copied.Do(take, amount)
		require.NoError(t, err)
		copied.Engine().DeliverRuns()
		require.Equal(t, []string{"reward", "reward"}, skipped)
		require.Equal(t, 2.0, copied.GetByName("Seen")+copied.GetByName("Count"))

		forecast := s.preview(func() { s.run(rat, "take", amount) })
		require.Equal(t, []string{"reward", "reward"}, skippedIn(forecast.Runs))
	})
	require.Equal(t, []string{"mourn true", "mourn true"}, *calls)
	*calls = nil
	s.run(rat, "take", amount)
	require.Equal(t, []string{"reward", "mourn false", "reward"}, *calls)
}

func TestWhatIsDoneSilentlyHappensAndOnlyItsNetChangesAreHeard(t *testing.T) {
	s := newScene(t, levelRules)
	s.play("spawn ada hero", "base ada Health 0", "tick")
	heard := s.listen()
	s.OnRun(func(run gauge.Run) { *heard = append(*heard, run.Name) })
	s.Silently(func() {
		s.play("base ada XP 100", "apply ada blessed", "use ada pray", "do ada ping", "tick 2s", "base ada XP 300", "tick")
	})
	require.Empty(t, *heard)
	require.Equal(t, 2*time.Second, s.Now())
	s.tick(0)
	require.Equal(t, []string{"ada Level 0 3 0 0 false"}, *heard)

	s, calls := rewardScene(t)
	s.Silently(func() { s.play("do rat take $amount=100") })
	s.play("tick", "expect rat Health + Seen is 1")
	require.Equal(t, []string{"mourn true"}, *calls)
}

func TestAPreviewFindsAChangeOfAValueThatNobodyHasReadYet(t *testing.T) {
	for _, before := range []string{"", "tick\nbase k Rank 1\nbase k Rank 0", "tick\nlink squire Foes x\nlink squire Foes k"} {
		s := newStory(t, previewRules)
		s.play("spawn k knight", "spawn squire knight", "link squire Foes k", before)
		for range 2 {
			forecast := s.preview(func() { s.play("apply k ward") })
			require.Equal(t, []string{"k Armor 40 -> 52", "k Rank 0 -> 3", "squire Morale 40 -> 52"}, s.describe(forecast.Changes), before)
		}
	}
}

func TestAnyCallButALoadOfRulesAndCompactCanBePreviewed(t *testing.T) {
	calls := map[string]func(s *scene, early *gauge.Checkpoint, save []byte) error{
		"Seed":    func(s *scene, _ *gauge.Checkpoint, _ []byte) error { return s.Seed(9) },
		"Restore": func(s *scene, early *gauge.Checkpoint, _ []byte) error { return s.Restore(early) },
		"LoadSnapshot": func(s *scene, _ *gauge.Checkpoint, save []byte) error {
			_, err := s.LoadSnapshot(bytes.NewReader(save))
			return err
		},
		"LoadBases": func(s *scene, _ *gauge.Checkpoint, _ []byte) error {
			save := savedBases(s.world)
			s.play("base m Gold 5")
			_, err := s.LoadBases(bytes.NewReader(save))
			return err
		},
		"Import": func(s *scene, _ *gauge.Checkpoint, _ []byte) error {
			save := s.export(s.byOwner("m"))
			s.play("despawn m")
			_, err := s.Import(save)
			return err
		},
		"Overwrite": func(s *scene, _ *gauge.Checkpoint, _ []byte) error {
			save := s.export(s.byOwner("m"), s.byOwner("x"))
			s.tick(time.Second)
			_, err := s.Overwrite(save)
			return err
		},
		"SetOwner": func(s *scene, _ *gauge.Checkpoint, _ []byte) error { return s.byOwner("m").SetOwner("n") },
		"Define": func(s *scene, _ *gauge.Checkpoint, _ []byte) error {
			return s.byOwner("x").Define(pool("Health", "Mana", gauge.PoolRatio))
		},
		"Reserve and Spawn": func(s *scene, _ *gauge.Checkpoint, _ []byte) error {
			s.Reserve(s.byOwner("x").Template(), 3000)
			s.crowd("pawn", 2000)
			return nil
		},
	}
	for name, call := range calls {
		t.Run(name, func(t *testing.T) {
			s, twin := newDecidingScene(t), newDecidingScene(t)
			var early gauge.Checkpoint
			require.NoError(t, s.Checkpoint(&early))
			save := snapshot(s.world)
			s.tick(5 * time.Second)
			s.leavesNoTrace(func() {
				s.preview(func() {
					require.NoError(t, call(s, &early, save))
					s.tick(3 * time.Second)
				})
			})
			s.tick(5 * time.Second)
			twin.tick(10 * time.Second)
			require.Equal(t, twin.Checksum(), s.Checksum())
		})
	}
	s := newStory(t, "")
	s.preview(func() {
		require.ErrorIs(t, s.LoadRules(gauge.Rules{Constants: []gauge.Constant{{Name: "Pi", Value: gauge.Number(3)}}}), gauge.ErrBusy)
		require.ErrorIs(t, s.Compact(), gauge.ErrBusy)
	})
	require.False(t, s.Defines("Pi"))
}

func TestAListenerCanRefreshATooltipWithAPreview(t *testing.T) {
	s := newStory(t, previewRules)
	s.play("spawn k knight", "spawn l knight", "tick")
	var tooltips []string
	refresh := func(a gauge.Attributes) {
		tooltips = append(tooltips, s.describe(s.preview(func() { s.give(a, "ward") }).Changes)[0])
	}
	s.OnChange(func(c gauge.Change) { refresh(c.Entity) }, gauge.Key{Attribute: s.ID("Armor")})
	s.OnEffect(func(event gauge.EffectEvent) { refresh(event.Entity) })
	s.play("apply k ward", "apply l ward", "tick", "tick")
	require.Equal(t, []string{"k Armor 52 -> 64", "l Armor 52 -> 64", "k Armor 52 -> 64", "l Armor 52 -> 64"}, tooltips)
}

func TestAPreviewWorksInASandbox(t *testing.T) {
	s := newStory(t, previewRules)
	s.play("spawn k knight", "link k Foes a")
	copied := s.Sandbox().Of(s.byOwner("k"))
	inside := &scene{world: &world{Engine: copied.Engine(), t: t}}
	forecast := inside.preview(func() { inside.do(copied, "apply self ward; Health@Foes -= 1") })
	require.Equal(t, []string{"a Health 100 -> 99", "k Armor 40 -> 52", "k Rank 0 -> 3"}, inside.describe(forecast.Changes))
	inside.expect(copied, "Armor + Health@Foes", 140)
}

func TestWhatAGoFunctionWritesToItsEffectIsRolledBack(t *testing.T) {
	s := newStory(t, "")
	require.NoError(t, s.DefineSafeTriggerFunc("grow", func(f *gauge.Firing) {
		require.NoError(t, f.SetParam(s.ID("power"), f.Param(s.ID("power"))+1))
	}))
	s.load("effects: {seed: {params: {power: 1}, modifiers: Rank += $power, triggers: [{after: ping, do: [grow, Seen = $power]}]}}")
	s.play("apply a seed")
	for range 3 {
		s.leavesNoTrace(func() { s.preview(func() { s.play("do a ping", "expect a Rank * 10 + Seen is 22") }) })
	}
}

package gauge_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func (w *world) export(entities ...gauge.Attributes) *bytes.Reader {
	w.t.Helper()
	var save bytes.Buffer
	require.NoError(w.t, w.Export(&save, entities...))
	return bytes.NewReader(save.Bytes())
}

// loot is the next roll of an entity.
func (w *world) loot(a gauge.Attributes) float64 {
	w.t.Helper()
	return w.do(a, "Gold = roll(1, 1e12)")[0].After
}

func TestEverySnapshotHoldsTheCountOfSpawns(t *testing.T) {
	for _, seed := range []uint64{0, 7} {
		for _, spawns := range []struct{ host, kept, guest int }{{0, 0, 0}, {0, 0, 3}, {1, 1, 0}, {4, 1, 9}, {4, 0, 1}} {
			host, guest := newScene(t, ""), newScene(t, "")
			require.NoError(t, host.Seed(seed))
			for _, a := range host.crowd("unit", spawns.host)[spawns.kept:] {
				require.NoError(t, a.Despawn())
			}
			guest.crowd("unit", spawns.guest)
			guest.loadSnapshot(snapshot(host.world))
			require.Equal(t, host.loot(host.a("unit")), guest.loot(guest.a("unit")), "seed %d, %+v", seed, spawns)
			require.Equal(t, host.Hash(), guest.Hash())
		}
	}
}

const levelRules = `
templates:
  hero: {attributes: {XP: 0, Level: floor(XP / 100), Damage: 5, Health: {min: 0, max: 50 + XP, pool: ratio}}}
effects:
  blessed: {duration: 1s, modifiers: "Damage{FIRE} += Level"}
instants:
  earn: Gold += 1
abilities:
  pray: {cooldown: 1s}
`

// listen returns all that the listeners of a scene with levelRules hear from now on.
func (s *scene) listen() *[]string {
	var heard []string
	keys := []gauge.Key{{Attribute: s.ID("Level")}, {Attribute: s.ID("Health")}, {Attribute: s.ID("Gold")}, {Attribute: s.ID("Damage"), Query: s.mask("FIRE")}}
	s.OnChange(func(c gauge.Change) {
		heard = append(heard, fmt.Sprint(c.Entity.Owner(), " ", s.Name(c.Attribute), " ", c.Old, c.New, c.OldBase, c.Base, c.Created))
	}, keys...)
	s.OnEffect(func(e gauge.EffectEvent) {
		heard = append(heard, fmt.Sprint(e.Entity.Owner(), " ", e.Effect.Name(), " ", e.Kind))
	})
	s.OnAbility(func(e gauge.AbilityEvent) {
		heard = append(heard, fmt.Sprint(e.Entity.Owner(), " ", e.Ability.Name(), " ", e.Kind))
	})
	return &heard
}

func TestWhatWaitsForAnUpdateSurvivesASave(t *testing.T) {
	s := newScene(t, levelRules)
	want := s.listen()
	s.play("spawn ada hero", "spawn bo hero", "expect ada Damage{FIRE} is 5", "tick")
	s.play("base ada XP 100", "base ada XP 250", "base ada Gold 3", "apply ada blessed", "use ada pray", "base bo XP 100", "base bo XP 0")
	*want = nil
	saved, exported := snapshot(s.world), s.export(s.Entities()...)
	checksum, hash := s.Checksum(), s.Hash()
	s.tick(0)
	require.Contains(t, *want, "ada Level 0 2 0 0 false")

	loaded := newScene(t, levelRules)
	heard := loaded.listen()
	loaded.loadSnapshot(saved)
	require.Equal(t, []uint64{checksum, hash}, []uint64{loaded.Checksum(), loaded.Hash()})
	loaded.loadSnapshot(snapshot(loaded.world))
	loaded.tick(0)
	loaded.tick(0)
	require.Equal(t, *want, *heard, "after a snapshot")

	late := newScene(t, levelRules)
	late.loadSnapshot(saved)
	heard = late.listen()
	late.tick(0)
	require.Equal(t, *want, *heard, "for listeners that come after the load")

	zone := newScene(t, levelRules)
	heard = zone.listen()
	_, err := zone.Import(exported)
	require.NoError(t, err)
	zone.tick(0)
	require.Equal(t, *want, *heard, "after an export")
}

func TestChangesThatWaitStayOutOfTheChecksumAndTheHash(t *testing.T) {
	s := newScene(t, levelRules)
	s.listen()
	s.play("spawn ada hero", "tick", "base ada Damage 9", "apply ada blessed")
	checksum, hash := s.Checksum(), s.Hash()
	s.tick(0)
	require.Equal(t, []uint64{checksum, hash}, []uint64{s.Checksum(), s.Hash()})
}

func TestASaveOfBasesSaysWhatEachBaseIs(t *testing.T) {
	const number, formula = "MaxHealth: 100", "MaxHealth: Vitality * 12"
	for name, c := range map[string]struct {
		before, after, write string
		want                 float64
		noted                bool
	}{
		"a default becomes a formula":      {number, formula, "", 120, true},
		"a written base becomes a formula": {number, formula, "base ada MaxHealth 130", 120 + 130, true},
		"an offset stays an offset":        {"MaxHealth: Vitality * 10", formula, "base ada MaxHealth 7", 127, false},
		"an offset outlives its formula":   {formula, number, "base ada MaxHealth 7", 107, true},
		"a written base stays":             {number, "MaxHealth: 110", "base ada MaxHealth 130", 130, false},
	} {
		t.Run(name, func(t *testing.T) {
			old := newScene(t, "templates: {hero: {attributes: {Vitality: 10, "+c.before+"}}}")
			old.play("spawn ada hero", c.write)
			save := savedBases(old.world)

			s := newScene(t, "templates: {hero: {attributes: {Vitality: 10, "+c.after+"}}}")
			s.play("spawn ada hero")
			foreseen, err := s.CheckSave(bytes.NewReader(save))
			require.NoError(t, err)
			result, err := s.LoadBases(bytes.NewReader(save))
			require.NoError(t, err)
			s.expect(s.byOwner("ada"), "MaxHealth", c.want)
			require.Equal(t, c.noted, len(result.Notes) > 0, result.Notes)
			require.Equal(t, foreseen, result.Notes)
			s.reports = nil
		})
	}
}

func TestABaseOfVersion1ThatBecameAnOffsetStaysAndIsNoted(t *testing.T) {
	s := newScene(t, "templates: {hero: {attributes: {Vitality: 10, MaxHealth: Vitality * 12}}}")
	s.play("spawn ada hero")
	const save = `{"format": "gauge bases", "version": 1, "owners": [{"id": "ada", "bases": [{"name": "MaxHealth", "value": 100}]}]}`
	result, err := s.LoadBases(bytes.NewReader([]byte(save)))
	require.NoError(t, err)
	s.expect(s.byOwner("ada"), "MaxHealth", 220)
	require.Len(t, result.Notes, 1)
	require.Equal(t, "MaxHealth", result.Notes[0].Name)
	s.reports = nil
}

func TestSavingBasesIsAnErrorIfNoEntityHasAnOwner(t *testing.T) {
	s := newScene(t, "")
	var save bytes.Buffer
	require.NoError(t, s.SaveBases(&save), "an empty world loses nothing")
	s.a("unit")
	save.Reset()
	require.ErrorContains(t, s.SaveBases(&save), "SetOwner")
	require.Zero(t, save.Len())
	s.named("ada", "unit")
	require.NoError(t, s.SaveBases(&save))
}

func TestAnEffectThatCannotGoAlongInAnExportArrivesAndEnds(t *testing.T) {
	const rules = `
effects:
  curse: {duration: 5s, ends_with: caster, params: {n: 4}, on_apply: Mana -= $n, on_end: Mana += $n, on_expire: Count += 1, modifiers: Rank += 9}
  ear: {triggers: [{after: end curse, do: Seen += 1}]}
`
	s, zone := newStory(t, rules), newStage(t, rules)
	s.play("apply a ear", "apply a curse caster=x $n=7", "apply a curse caster=y")
	var reasons []gauge.EndReason
	zone.OnEffect(func(event gauge.EffectEvent) {
		if event.Kind == gauge.EffectEnded {
			reasons = append(reasons, event.Reason)
		}
	})
	s.unchanged(func() {
		_, err := zone.Import(s.export(s.byOwner("a"), s.byOwner("y")))
		require.NoError(t, err)
	})
	zone.play("expect a Mana is 46", "expect a Rank is 9", "expect a Count is 0", "expect a Seen is 1", "tick")
	require.Equal(t, []gauge.EndReason{gauge.EndRoleDied}, reasons)
}

func TestEachLifeOfAnOwnerHasItsOwnLuck(t *testing.T) {
	s := newScene(t, "")
	live := func(s *scene) float64 {
		orc := s.named("orc", "unit")
		gold := s.loot(orc)
		require.NoError(t, orc.Despawn())
		return gold
	}
	require.NoError(t, s.named("orc", "unit").Despawn(), "a life without a roll does not count")
	empty := s.Checksum()
	first, second := live(s), live(s)
	require.Equal(t, live(newScene(t, "")), first)
	require.NotEqual(t, first, second)
	require.Equal(t, empty, s.Checksum())

	var checkpoint gauge.Checkpoint
	require.NoError(t, s.Checkpoint(&checkpoint))
	saved := snapshot(s.world)
	var previewed float64
	s.preview(func() { previewed = live(s) })
	third := live(s)
	require.NotContains(t, []float64{first, second}, third)
	require.Equal(t, third, previewed)
	require.NoError(t, s.Restore(&checkpoint))
	require.Equal(t, third, live(s), "after a rollback")
	s.loadSnapshot(saved)
	require.Equal(t, third, live(s), "after a load")

	fourth := s.named("orc", "unit")
	copied := s.Sandbox().Of(fourth)
	require.Equal(t, (&world{Engine: copied.Engine(), t: t}).loot(copied), s.loot(fourth), "in a sandbox")
	require.NoError(t, fourth.Despawn())
	require.NoError(t, s.Seed(0))
	require.Equal(t, first, live(s), "a seed starts all rolls over")
}

func TestOnlyTheLastOwnersThatDiedAreRemembered(t *testing.T) {
	const remembered = 65536
	s := newScene(t, `instants: {loot: "Gold = roll(1, 1e12)"}`)
	loot := s.instant("loot")
	live := func(owner string) float64 {
		a, _ := s.Spawn(nil)
		if err := a.SetOwner(owner); err != nil {
			t.Fatal(err)
		}
		writes, _ := a.Do(loot)
		gold := writes[0].After
		if err := a.Despawn(); err != nil {
			t.Fatal(err)
		}
		return gold
	}
	oldest, next := live("oldest"), live("next")
	for i := range remembered - 1 {
		live(fmt.Sprint("orc", i))
	}
	s.loadSnapshot(snapshot(s.world))
	require.NotEqual(t, next, live("next"))
	require.Equal(t, oldest, live("oldest"))
}

const zoneRules = `
effects:
  burn: {duration: 4s, every: 1s, do: "Health -= roll(1, 6)", modifiers: Rank += 1, on_end: Count += 1}
abilities:
  bolt: {cooldown: 3s, cast: 2s, do: do victim take $amount=5}
`

func TestOverwriteGivesEntitiesThatAreHereTheStateOfAnExportInPlace(t *testing.T) {
	server, client := newStory(t, zoneRules), newStory(t, zoneRules)
	server.play("spawn pet pawn", "apply a burn", "use a bolt victim=pet", "link a Pets pet", "add a ring: Haste += 1", "tick 1500ms")
	client.play("base a Gold 5", "apply a burn", "apply a burn", "add a belt: Mana += 1", "link x Leader a", "tick")
	a, x := client.byOwner("a"), client.byOwner("x")
	client.expect(x, "Rank@Leader", 2)
	var heard []gauge.Change
	a.OnChange(func(c gauge.Change) { heard = append(heard, c) }, gauge.Key{Attribute: client.ID("Rank")})

	arrived, err := client.Overwrite(server.export(server.byOwner("a"), server.byOwner("pet")))
	require.NoError(t, err)
	require.Equal(t, []gauge.Attributes{a, client.byOwner("pet")}, arrived)
	client.expect(x, "Rank@Leader", 1)
	client.expect(a, "Rank@Foes", 6)
	client.expect(a, "Gold + Count + Mana", 50)
	client.tick(0)
	require.Len(t, heard, 1)
	require.Equal(t, []float64{2, 1}, []float64{heard[0].Old, heard[0].New})

	require.NoError(t, x.Link(client.ID("Leader")))
	server.tick(time.Minute)
	client.tick(time.Minute)
	require.Equal(t, server.Checksum(), client.Checksum())
}

func TestAnOverwriteThatFailsChangesNothing(t *testing.T) {
	server, client := newStory(t, zoneRules), newStory(t, "")
	server.play("base a Mana 1", "apply x burn")
	client.leavesNoTrace(func() {
		_, err := client.Overwrite(server.export(server.byOwner("a"), server.byOwner("x")))
		require.ErrorIs(t, err, gauge.ErrSave)
		_, err = client.Overwrite(bytes.NewReader([]byte("GAUGESNP")))
		require.ErrorIs(t, err, gauge.ErrSave)
	})
}

func TestSpawnWithGivesAnEntityItsOwnerBasesAndLinksFromTheStart(t *testing.T) {
	s := newStory(t, `
templates:
  wolf:
    attributes: {Level: 1, Health: {min: 0, max: Level * 10 + Rank@Master, pool: clamp}, Count: 0}
    triggers: [{becomes: count(@Master) == 0, do: Count += 1}]
`)
	wolf, _ := s.Template("wolf")
	birth := gauge.Birth{
		Owner: "fang",
		Bases: map[gauge.ID]float64{s.ID("Level"): 5},
		Links: map[gauge.ID][]gauge.Attributes{s.ID("Master"): {s.byOwner("z")}},
	}
	fang, err := s.SpawnWith(wolf, birth)
	require.NoError(t, err)
	require.Equal(t, fang, s.byOwner("fang"))
	s.play("expect fang Health is 53", "tick", "expect fang Health is 53", "expect fang Count is 0")

	s.leavesNoTrace(func() {
		for name, bad := range map[string]gauge.Birth{
			"an owner that is taken": birth,
			"an id of no name":       {Bases: map[gauge.ID]float64{1 << 30: 1}},
			"another engine's source": {
				Links: map[gauge.ID][]gauge.Attributes{s.ID("Master"): {newScene(t, "").a("unit")}},
			},
		} {
			_, err := s.SpawnWith(wolf, bad)
			require.Error(t, err, name)
		}
	})
}

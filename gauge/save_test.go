package gauge_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// savedRules are those that the golden files were written under. Leave them as they are.
func savedRules(t testing.TB) *world {
	w := newWorld(t)
	require.NoError(t, w.DefineModifierFunc("double", func(r *gauge.Reader) float64 { return 2 * r.Get(w.ID("Vitality")) }))
	require.NoError(t, w.DefineReducer("count", func(v []float64) float64 { return float64(len(v)) }))
	require.NoError(t, w.LoadRules(gauge.Rules{
		Templates: []gauge.TemplateSpec{{
			Name:       "hero",
			Attributes: []gauge.Attribute{base("Vitality", 10), pool("Health", "Vitality * 10", gauge.PoolRatio)},
			Modifiers:  w.modifiers("Luck += 1", "Luck += 2"),
		}},
		Effects: []gauge.EffectSpec{
			{
				Name: "burn", Duration: gauge.Number(6), Every: gauge.Number(2), Stacking: gauge.StackingStack, Per: "caster",
				Params: map[string]float64{"power": 1}, Do: []string{"Health -= $power * $stacks + snapshot(Vitality@caster) / 10"},
			},
			{Name: "stun", Clock: "turn", Duration: gauge.Number(3), EndsWith: "caster", Modifiers: w.modifiers("Luck = 0")},
		},
	}))
	return w
}

func savedWorld(t testing.TB) *world {
	w := savedRules(t)
	hero, _ := w.Template("hero")
	burn, _ := w.Effect("burn")
	stun, _ := w.Effect("stun")
	ann, bo, sword, ghost := w.owned("ann", hero), w.owned("bo", hero), w.spawn(nil), w.spawn(hero)
	w.tick(0)
	w.set(ann, "Gold", 12.5)
	w.link(sword, "Wielder", ann, bo)
	require.NoError(t, sword.Define(gauge.Attribute{
		Name: "Damage", Formula: "added * hits", Max: gauge.Number(999), Round: gauge.RoundFloor,
		Parts: []gauge.Part{{Name: "added"}, {Name: "hits", Reduce: "count"}},
	}))
	w.add(sword, "steel", "Damage.added{FIRE} += Vitality@Wielder / 4 when 1 > 0", "Damage.hits += 7", "Damage.hits += 9")
	ann.SetEnabled(w.add(ann, "curse", "Vitality = 1 priority -2"), false)
	_, err := ann.Add("ring", gauge.Modifier{Attribute: "Mana", Value: gauge.NamedFunc("double")})
	require.NoError(t, err)
	require.True(t, ann.RemoveEqual(gauge.Flat("Luck", 1)))
	for range 2 {
		w.apply(ann, burn, gauge.Role(w.ID("caster"), ghost), gauge.Param(w.ID("power"), 3), gauge.Under(w.mask("FIRE")))
	}
	w.apply(bo, stun, gauge.Role(w.ID("caster"), ann))
	require.NoError(t, ghost.Despawn())
	w.tick(2500 * time.Millisecond)
	return w
}

func snapshot(w *world) []byte {
	var b bytes.Buffer
	require.NoError(w.t, w.SaveSnapshot(&b))
	return b.Bytes()
}

func golden(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return data
}

func TestSnapshotVersion1Opens(t *testing.T) {
	w := savedRules(t)
	entities, err := w.LoadSnapshot(bytes.NewReader(golden(t, "snapshot-v1.bin")))
	require.NoError(t, err)
	require.Len(t, entities, 3)
	ann, bo, sword := entities[0], entities[1], entities[2]
	require.Equal(t, savedWorld(t).Checksum(), w.Checksum())
	w.expect(ann, "Health", 93)
	w.expect(ann, "Gold + Mana + Luck", 34.5)
	w.expect(bo, "Luck", 0)
	w.expect(sword, "Damage{FIRE}", 10)
	w.tick(1500 * time.Millisecond)
	w.expect(ann, "Health", 86)
	require.Equal(t, 1, ann.SetSourceEnabled("curse", true))
	w.expect(ann, "Vitality", 1)
	require.NoError(t, ann.Despawn())
	w.expect(bo, "Luck", 3)
}

func TestBasesVersion1Opens(t *testing.T) {
	w := savedRules(t)
	hero, _ := w.Template("hero")
	ann := w.owned("ann", hero)
	w.set(ann, "Curse", 1)
	result, err := w.LoadBases(bytes.NewReader(golden(t, "bases-v1.json")))
	require.NoError(t, err)
	require.Equal(t, gauge.LoadResult{
		Restored: []string{"ann"}, Absent: []string{"bo"}, Refused: map[string]error{},
		Notes: []gauge.SaveNote{{Fate: gauge.FateOrphaned, Kind: "attribute", Name: "Gold"}},
	}, result)
	w.expect(ann, "Health + Gold", 105.5)
	require.False(t, ann.Has(w.ID("Curse")))
}

func TestAGameThatFitsVersion1KeepsItsPayload(t *testing.T) {
	w := savedWorld(t)
	// The first section is the payload of version 1.
	require.True(t, bytes.Contains(snapshot(w), payloadOf(golden(t, "snapshot-v1.bin"))))
}

func TestDamagedSnapshotChangesNothing(t *testing.T) {
	w := savedWorld(t)
	data := snapshot(w)
	w.tick(time.Second)
	before := w.Checksum()
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 0x10
		for _, bad := range [][]byte{flipped, data[:i]} {
			_, err := w.LoadSnapshot(bytes.NewReader(bad))
			require.ErrorIs(t, err, gauge.ErrSave, "byte %d", i)
		}
	}
	data[8] = 4
	_, err := w.LoadSnapshot(bytes.NewReader(data))
	require.ErrorContains(t, err, "has version 4, and this release reads up to version 3")
	require.Equal(t, before, w.Checksum())
}

func TestSnapshotNamesWhatTheRulesLack(t *testing.T) {
	_, err := newWorld(t).LoadSnapshot(bytes.NewReader(golden(t, "snapshot-v1.bin")))
	require.ErrorContains(t, err, `entity 1 "ann": unknown template "hero"`)
}

func TestUnnamedFunctionIsAnErrorAtSaveTime(t *testing.T) {
	w := newWorld(t)
	_, err := w.owned("ann", nil).Add("x", gauge.Modifier{Attribute: "A", Value: gauge.Func(func(*gauge.Reader) float64 { return 1 })})
	require.NoError(t, err)
	var b bytes.Buffer
	require.ErrorContains(t, w.SaveSnapshot(&b), "ann: A: its modifier function has no name")
	require.Zero(t, b.Len())
}

func TestBadOwnerIsRefusedWhole(t *testing.T) {
	for _, bad := range []string{`{"name":" ","value":1}`, `{"name":"A ","value":1}`, `{"name":"B","value":1e999}`, `{"name":"B","value":"NaN"}`, `{"name":"B"}`} {
		w := newWorld(t)
		ann, bo := w.owned("ann", nil), w.owned("bo", nil)
		result, err := w.LoadBases(strings.NewReader(`{"format":"gauge bases","version":1,"owners":[
			{"id":"ann","bases":[{"name":"A","value":5},` + bad + `]},{"id":"bo","bases":[{"name":"A","value":6}]}]}`))
		require.NoError(t, err)
		require.Equal(t, []string{"bo"}, result.Restored)
		require.Error(t, result.Refused["ann"], bad)
		w.expect(ann, "A", 0)
		w.expect(bo, "A", 6)
	}
}

func TestUnusableBasesAreAnError(t *testing.T) {
	good := string(golden(t, "bases-v1.json"))
	for text, want := range map[string]string{
		good:               "restores no live entity (2 absent",
		good[:len(good)/2]: "cut off",
		`{"format":"gauge bases","version":3,"owners":{}}`: "has version 3",
		`[]`: "no save of bases",
	} {
		_, err := newWorld(t).LoadBases(strings.NewReader(text))
		require.ErrorIs(t, err, gauge.ErrSave)
		require.ErrorContains(t, err, want)
	}
}

func TestLoadsGiveOneNoticeAndNoChanges(t *testing.T) {
	for name, prepare := range map[string]func(*world) func() error{
		"snapshot": func(w *world) func() error {
			data := snapshot(w)
			return func() error { _, err := w.LoadSnapshot(bytes.NewReader(data)); return err }
		},
		"bases": func(w *world) func() error {
			return func() error { _, err := w.LoadBases(bytes.NewReader(golden(t, "bases-v1.json"))); return err }
		},
		"checkpoint": func(w *world) func() error {
			var c gauge.Checkpoint
			require.NoError(t, w.Checkpoint(&c))
			return func() error { return w.Restore(&c) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := savedWorld(t)
			ann, _ := w.ByOwner("ann")
			load, tracker := prepare(w), w.Track()
			var notices [][]gauge.Attributes
			w.OnLoad(func(entities []gauge.Attributes) { notices = append(notices, entities) })
			w.set(ann, "Vitality", 3)
			require.NoError(t, load())
			w.tick(0)
			require.Empty(t, tracker.Changes())
			require.Len(t, notices, 1)
			require.Contains(t, notices[0], ann)
			w.set(ann, "Gold", 1)
			w.tick(0)
			require.Equal(t, []gauge.Change{{Entity: ann, Attribute: w.ID("Gold"), OldBase: 12.5, Base: 1, Old: 12.5, New: 1}}, tracker.Changes())
		})
	}
}

func TestRestoreKillsHandlesOfTheAbandonedFuture(t *testing.T) {
	w := savedWorld(t)
	ann, _ := w.ByOwner("ann")
	var c gauge.Checkpoint
	require.NoError(t, w.Checkpoint(&c))
	sum := w.Checksum()
	future := w.owned("future", nil)
	require.NoError(t, ann.Despawn())
	require.NoError(t, w.Restore(&c))
	require.Equal(t, sum, w.Checksum())
	again := w.spawn(nil)
	require.Equal(t, future.Index(), again.Index())
	require.False(t, future.Alive())
	require.Equal(t, "ann", ann.Owner())
	require.ErrorIs(t, gauge.New().Restore(&c), gauge.ErrInvalid)
}

func TestZoneTakesLinksAndEffectsAlong(t *testing.T) {
	from, to := savedWorld(t), savedRules(t)
	all := from.Entities()
	var b bytes.Buffer
	require.NoError(t, from.Export(&b, all[2], all[1]))
	moved, err := to.Import(bytes.NewReader(b.Bytes()))
	require.NoError(t, err)
	to.expect(moved[0], "Vitality@Wielder", 10)
	require.Empty(t, moved[1].Effects(), "the stun ends with ann, who stayed")
	_, err = to.Import(bytes.NewReader(b.Bytes()))
	require.ErrorContains(t, err, `owner id "bo" is already here`)

	b.Reset()
	require.NoError(t, from.Export(&b, all[0]))
	to.tick(time.Hour)
	moved, err = to.Import(&b)
	require.NoError(t, err)
	require.Equal(t, 3500*time.Millisecond, moved[0].Effects()[0].Left)
}

// exercise uses whatever a decoder let through.
func exercise(w *world) {
	for _, a := range w.Entities() {
		for _, name := range a.Names() {
			require.Equal(w.t, a.GetByName(name), a.Explain(w.ID(name), 0, 2).Value)
		}
		require.NoError(w.t, a.Advance(w.ID("turn"), 2))
	}
	if _, err := w.Update(time.Millisecond); !errors.Is(err, gauge.ErrLimit) {
		require.NoError(w.t, err)
	}
	require.NoError(w.t, w.CheckGraph())
	sum := w.Checksum()
	_, err := w.LoadSnapshot(bytes.NewReader(snapshot(w)))
	require.NoError(w.t, err)
	require.Equal(w.t, sum, w.Checksum())
}

func FuzzSnapshot(f *testing.F) {
	fuzzPayload(f, "snapshot-v1.bin", func(t *testing.T) *world { return savedRules(t) }, func(t *testing.T) *world { return savedWorld(t) })
}

// fuzzPayload imports variations of a golden file into an empty world, or loads them over a game.
// It mends the frame around each payload, so that it gets past the checksum.
func fuzzPayload(f *testing.F, name string, empty, played func(*testing.T) *world) {
	seed := golden(f, name)
	f.Add(seed[16:len(seed)-4], false)
	f.Add(seed[16:len(seed)-4], true)
	f.Fuzz(func(t *testing.T, payload []byte, asImport bool) {
		frame := append(binary.LittleEndian.AppendUint32(bytes.Clone(seed[:12]), uint32(len(payload))), payload...)
		frame = binary.LittleEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
		start, load := played, (*gauge.Engine).LoadSnapshot
		if asImport {
			start, load = empty, (*gauge.Engine).Import
		}
		w := start(t)
		w.SetReportHandler(func(gauge.Report) {})
		before := w.Checksum()
		if _, err := load(w.Engine, bytes.NewReader(frame)); err != nil {
			require.Equal(t, before, w.Checksum())
		}
		exercise(w)
	})
}

func FuzzBases(f *testing.F) {
	f.Add(golden(f, "bases-v1.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		w := savedWorld(t)
		before := w.Checksum()
		if _, err := w.LoadBases(bytes.NewReader(data)); err != nil {
			require.Equal(t, before, w.Checksum())
		}
		exercise(w)
	})
}

func TestReplayHearsWhatTheFirstRunHeard(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("t", base("Health", 10)))
	var heard []string
	a.OnChange(func(c gauge.Change) { heard = append(heard, fmt.Sprint(c.Old, " to ", c.New)) })
	w.OnEffect(func(event gauge.EffectEvent) { heard = append(heard, string(event.Kind)) })
	w.set(a, "Health", 0)
	w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "doom"}))
	var c gauge.Checkpoint
	require.NoError(t, w.Checkpoint(&c))
	for range 2 {
		heard = nil
		w.tick(0)
		require.Equal(t, []string{"10 to 0", "applied"}, heard)
		require.NoError(t, a.Despawn())
		require.NoError(t, w.Restore(&c))
	}
}

func TestSnapshotDoesNotGiveAHandleToAnEntityOfAnotherTemplate(t *testing.T) {
	from, to := newWorld(t), newWorld(t)
	from.spawn(from.template("hero"))
	to.template("hero")
	bystander := to.spawn(nil)
	var save bytes.Buffer
	require.NoError(t, from.SaveSnapshot(&save))
	_, err := to.LoadSnapshot(&save)
	require.NoError(t, err)
	require.False(t, bystander.Alive())
}

func TestBasesOpenAfterAnEditorAddedAByteOrderMark(t *testing.T) {
	result, err := savedWorld(t).LoadBases(strings.NewReader("\ufeff" + string(golden(t, "bases-v1.json"))))
	require.NoError(t, err)
	require.Contains(t, result.Restored, "ann")
}

func TestRunningEffectActsOnAnAttributeThatBasesBringToAStrictEntity(t *testing.T) {
	w := newWorld(t)
	a := w.owned("ada", w.MustTemplate(gauge.TemplateSpec{Name: "strict", Strict: true}))
	w.apply(a, w.MustEffect(gauge.EffectSpec{Name: "charm", Modifiers: w.modifiers("Luck += 1")}))
	_, err := w.LoadBases(strings.NewReader(`{"format": "gauge bases", "version": 1, "owners": [{"id": "ada", "bases": [{"name": "Luck", "value": 2}]}]}`))
	require.NoError(t, err)
	w.expect(a, "Luck", 3)
}

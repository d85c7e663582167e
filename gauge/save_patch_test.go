package gauge_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// launchRules are those that the patch-*-v1 golden files were written under, by the released engine. Leave them as they are.
//
// The saves hold ann, a grunt with 4000 XP, 3 Luck, the modifier "Power += XP / 1000", of_bear, and wet with
// $roll = 7; bo, a grunt with 1000 XP, 3 Luck and wet; and an axe that nobody has written to.
func launchRules(w *world) gauge.Rules {
	return gauge.Rules{
		Templates: []gauge.TemplateSpec{
			{Name: "grunt", Attributes: []gauge.Attribute{base("XP", 0), formula("Level", "1 + floor(XP / 1000)"), base("Luck", 1), base("CritMult", 1.5), base("Power", 0)}},
			{Name: "axe", Attributes: []gauge.Attribute{base("Damage", 18)}},
		},
		Effects: []gauge.EffectSpec{
			{Name: "wet", Duration: gauge.Number(10), Params: map[string]float64{"roll": 0}, Modifiers: w.modifiers("Power += $roll")},
			{Name: "of_bear", Modifiers: w.modifiers("Power += 100"), OnEnd: []string{"Power -= 1000"}},
		},
	}
}

// patchedRules rename or retire something of each kind.
func patchedRules(w *world) gauge.Rules {
	return gauge.Rules{
		Templates: []gauge.TemplateSpec{
			{Name: "orc", Attributes: []gauge.Attribute{base("Experience", 0), formula("Level", "1 + floor(Experience / 1000)"), base("CritMult", 1.5), base("Power", 0)}},
			{Name: "axe", Attributes: []gauge.Attribute{base("Damage", 18)}},
		},
		Effects: []gauge.EffectSpec{{Name: "soaked", Duration: gauge.Number(10), Params: map[string]float64{"amount": 0}, Modifiers: w.modifiers("Power += $amount")}},
		Renamed: gauge.Renamed{
			Attributes: map[string]string{"XP": "Exp", "Exp": "Experience"}, Templates: map[string]string{"grunt": "orc"},
			Effects: map[string]string{"wet": "soaked"}, Params: map[string]map[string]string{"soaked": {"roll": "amount"}},
		},
		Retired: gauge.Retired{Attributes: []string{"Luck"}, Effects: []string{"of_bear"}},
	}
}

func worldUnder(t *testing.T, rules func(*world) gauge.Rules, changes ...func(*gauge.Rules)) *world {
	w := newWorld(t)
	changed := rules(w)
	for _, change := range changes {
		change(&changed)
	}
	require.NoError(t, w.LoadRules(changed))
	return w
}

func (w *world) loadSnapshot(save []byte) {
	w.t.Helper()
	_, err := w.LoadSnapshot(bytes.NewReader(save))
	require.NoError(w.t, err)
}

// loadBases spawns ann and bo from a template first, as a game would.
func (w *world) loadBases(template string, save []byte) gauge.LoadResult {
	w.t.Helper()
	t, _ := w.Template(template)
	w.owned("ann", t)
	w.owned("bo", t)
	result, err := w.LoadBases(bytes.NewReader(save))
	require.NoError(w.t, err)
	return result
}

func savedBases(w *world) []byte {
	var b bytes.Buffer
	require.NoError(w.t, w.SaveBases(&b))
	return b.Bytes()
}

func (w *world) reportsOf(word string) (n int) {
	for _, r := range w.reports {
		if strings.Contains(r.String(), word) {
			n++
		}
	}
	return n
}

func TestAPatchBringsAWholeEntityThroughItsRenames(t *testing.T) {
	for name, route := range map[string]func(*testing.T) *world{
		"a snapshot": func(t *testing.T) *world {
			w := worldUnder(t, patchedRules)
			w.loadSnapshot(golden(t, "patch-snapshot-v1.bin"))
			return w
		},
		"an import": func(t *testing.T) *world {
			w := worldUnder(t, patchedRules)
			_, err := w.Import(bytes.NewReader(golden(t, "patch-export-v1.bin")))
			require.NoError(t, err)
			return w
		},
		"a hot reload": func(t *testing.T) *world {
			w := worldUnder(t, launchRules)
			w.loadSnapshot(golden(t, "patch-snapshot-v1.bin"))
			require.NoError(t, w.LoadRules(patchedRules(w)))
			return w
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := route(t)
			ann := w.byOwner("ann")
			w.tick(time.Second)
			require.Equal(t, "orc", ann.Template().Name())
			require.Equal(t, []string{"CritMult", "Experience", "Level", "Power"}, ann.Names())
			w.expect(ann, "Level", 5)
			w.expect(ann, "Power", 4+7) // of_bear is gone, and its on_end has not run
			require.Len(t, ann.Effects(), 1)
			soaked := ann.Effects()[0]
			require.Equal(t, "soaked", soaked.Name)
			require.Equal(t, map[string]float64{"amount": 7}, soaked.Params)
			require.Equal(t, 9*time.Second, soaked.Left)
			require.Empty(t, w.reports)
		})
	}
}

func TestAPatchBringsBasesThroughItsRenames(t *testing.T) {
	w := worldUnder(t, patchedRules)
	result := w.loadBases("orc", golden(t, "patch-bases-v1.json"))
	w.expect(w.byOwner("ann"), "Level", 5)
	require.Equal(t, []string{"CritMult", "Experience", "Level", "Power"}, w.byOwner("bo").Names())
	require.ElementsMatch(t, []gauge.SaveNote{
		{Fate: gauge.FateRenamed, Kind: "attribute", Name: "XP", To: "Experience"}, {Fate: gauge.FateDropped, Kind: "attribute", Name: "Luck"},
	}, result.Notes)
	require.Empty(t, w.reports)
}

func TestWhereASaveHoldsBothNamesTheNewOneWins(t *testing.T) {
	old := worldUnder(t, launchRules)
	old.loadSnapshot(golden(t, "patch-snapshot-v1.bin"))
	old.set(old.byOwner("ann"), "Experience", 8000)
	for _, load := range []func(*world){
		func(w *world) { w.loadSnapshot(snapshot(old)) },
		func(w *world) { w.loadBases("orc", savedBases(old)) },
	} {
		w := worldUnder(t, patchedRules)
		load(w)
		w.expect(w.byOwner("ann"), "Level", 9)
		w.expect(w.byOwner("bo"), "Level", 2)
		require.Equal(t, 1, w.reportsOf("XP"), w.reports)
	}
}

func TestANameThatNoRuleKnowsIsReportedOnceForTheWholeSave(t *testing.T) {
	forgetful := func(r *gauge.Rules) { r.Retired.Attributes, r.Renamed.Params = nil, nil }
	w := worldUnder(t, patchedRules, forgetful)
	w.loadSnapshot(golden(t, "patch-snapshot-v1.bin"))
	w.expect(w.byOwner("bo"), "Luck", 3)
	require.Equal(t, []int{1, 1, 2}, []int{w.reportsOf("Luck"), w.reportsOf("roll"), len(w.reports)}, w.reports)

	w = worldUnder(t, patchedRules, forgetful)
	result := w.loadBases("orc", golden(t, "patch-bases-v1.json"))
	w.expect(w.byOwner("bo"), "Luck", 3)
	require.Equal(t, []int{1, 1}, []int{w.reportsOf("Luck"), len(w.reports)}, w.reports)
	require.Contains(t, result.Notes, gauge.SaveNote{Fate: gauge.FateOrphaned, Kind: "attribute", Name: "Luck"})

	w = worldUnder(t, patchedRules, forgetful, func(r *gauge.Rules) { r.Instants = []gauge.InstantSpec{{Name: "pray", Lines: []string{"Luck += 1"}}} })
	w.loadBases("orc", golden(t, "patch-bases-v1.json"))
	require.Empty(t, w.reports, "a rule mentions it")
}

func TestAnUnknownEffectOrTemplateRefusesASnapshotAndNamesTheRemedy(t *testing.T) {
	for name, change := range map[string]func(*gauge.Rules){
		"of_bear": func(r *gauge.Rules) { r.Retired.Effects = nil },
		"grunt":   func(r *gauge.Rules) { r.Renamed.Templates = nil },
	} {
		w := worldUnder(t, patchedRules, change)
		before := w.Checksum()
		_, err := w.LoadSnapshot(bytes.NewReader(golden(t, "patch-snapshot-v1.bin")))
		require.ErrorIs(t, err, gauge.ErrSave)
		for _, word := range []string{name, "rename", "retire"} {
			require.ErrorContains(t, err, word)
		}
		require.Equal(t, before, w.Checksum())

		notes, err := w.CheckSave(bytes.NewReader(golden(t, "patch-snapshot-v1.bin")))
		require.ErrorIs(t, err, gauge.ErrSave)
		require.True(t, slices.ContainsFunc(notes, func(n gauge.SaveNote) bool { return n.Fate == gauge.FateRefused && n.Name == name }), notes)
	}
}

func TestCheckSaveTellsEachFateAndLoadsNothing(t *testing.T) {
	w := worldUnder(t, patchedRules, func(r *gauge.Rules) { r.Retired.Attributes = nil })
	before := w.Checksum()
	ofBases := []gauge.SaveNote{{Fate: gauge.FateRenamed, Kind: "attribute", Name: "XP", To: "Experience"}, {Fate: gauge.FateOrphaned, Kind: "attribute", Name: "Luck"}}
	notes, err := w.CheckSave(bytes.NewReader(golden(t, "patch-bases-v1.json")))
	require.NoError(t, err)
	require.ElementsMatch(t, ofBases, notes)

	notes, err = w.CheckSave(bytes.NewReader(golden(t, "patch-snapshot-v1.bin")))
	require.NoError(t, err)
	require.Len(t, notes, 6)
	require.Subset(t, notes, append(ofBases,
		gauge.SaveNote{Fate: gauge.FateRenamed, Kind: "template", Name: "grunt", To: "orc"},
		gauge.SaveNote{Fate: gauge.FateRenamed, Kind: "effect", Name: "wet", To: "soaked"},
		gauge.SaveNote{Fate: gauge.FateDropped, Kind: "effect", Name: "of_bear"},
	))
	require.True(t, slices.ContainsFunc(notes, func(n gauge.SaveNote) bool {
		return n.Fate == gauge.FateRenamed && n.Kind == "parameter" && strings.HasSuffix(n.Name, ".roll") && strings.HasSuffix(n.To, "amount")
	}), notes)

	_, err = w.CheckSave(bytes.NewReader(golden(t, "patch-snapshot-v1.bin")[:40]))
	require.ErrorIs(t, err, gauge.ErrSave)
	require.Equal(t, before, w.Checksum())
	require.Empty(t, w.reports)
}

func TestARenameInACircleOrFromALiveNameIsRefused(t *testing.T) {
	for name, renamed := range map[string]gauge.Renamed{
		"Exp":    {Attributes: map[string]string{"XP": "Exp", "Exp": "XP"}},
		"Power":  {Attributes: map[string]string{"Power": "Might"}},
		"axe":    {Templates: map[string]string{"axe": "orc"}},
		"soaked": {Effects: map[string]string{"soaked": "wet"}},
		"amount": {Params: map[string]map[string]string{"soaked": {"amount": "roll"}}},
	} {
		w := newWorld(t)
		rules := patchedRules(w)
		rules.Renamed = renamed
		require.ErrorContains(t, w.LoadRules(rules), name)
		require.Empty(t, w.Rules().Templates)
	}
}

func TestABaseThatTheGameNeverWroteDoesNotBecomeAnOffset(t *testing.T) {
	w := newWorld(t)
	template := w.template("hero", base("CritMult", 1.5))
	ann, bo := w.owned("ann", template), w.owned("bo", template)
	w.set(bo, "CritMult", 4)
	w.template("hero", base("CritMult", 2))
	w.expect(ann, "CritMult", 1.5)
	between := snapshot(w)
	w.template("hero", formula("CritMult", "2 + 0"))
	w.expect(ann, "CritMult", 2)
	w.expect(bo, "CritMult", 6)

	w.loadSnapshot(between)
	w.expect(ann, "CritMult", 2)
	w.expect(bo, "CritMult", 6)
}

func TestFollowDefaultsLetsAPatchReachWhatPlayersOwn(t *testing.T) {
	armoury := func(damage float64, follow bool) func(*world) gauge.Rules {
		return func(*world) gauge.Rules {
			return gauge.Rules{Templates: []gauge.TemplateSpec{
				{Name: "weapon", FollowDefaults: follow},
				{Name: "axe", Extends: "weapon", Attributes: []gauge.Attribute{base("Damage", damage), pool("Edge", "Damage", gauge.PoolClamp)}},
			}}
		}
	}
	for follow, want := range map[bool]float64{true: 180, false: 18} {
		live := worldUnder(t, armoury(18, follow))
		axe, _ := live.Template("axe")
		live.owned("ann", axe)
		live.set(live.owned("bo", axe), "Damage", 20)
		live.tick(0)

		loaded := worldUnder(t, armoury(180, follow))
		loaded.loadBases("axe", savedBases(live))
		require.NoError(t, live.LoadRules(armoury(180, follow)(live)))
		for _, w := range []*world{live, loaded} {
			w.tick(0)
			w.expect(w.byOwner("ann"), "Damage", want)
			w.expect(w.byOwner("ann"), "Edge", 18) // a pool is always saved
			w.expect(w.byOwner("bo"), "Damage", 20)
		}
	}
}

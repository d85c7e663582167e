package gauge_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAChildTemplateKeepsWhatItDoesNotMention(t *testing.T) {
	tell(t, `
templates:
  beast:
    attributes:
      Vigour: 100
      Health: {min: 0, max: Vigour, pool: ratio}
      Speed: {formula: Vigour / 8, round: floor, max: 20}
      Luck: {base: 3, min: 1, reduce: max}
      Damage: {parts: {added: sum, more: product}, formula: added * more, round: ceil}
    modifiers: [Luck += 2, Damage.added += 5, Damage.more += 0.5]
  runt: {extends: beast, attributes: {Health: 50, Speed: 7.5, Luck: Vigour / 25, Damage: {max: 6}}}
  whelp: {extends: runt, attributes: {Health: {max: Vigour * 2}, Speed: {round: null}, Luck: {max: 3}, Damage: added * more / 2}}
  ghost: {extends: beast, attributes: {Health: {base: 5, min: null, max: null, pool: null}, Speed: {formula: null}}}
`, `
spawn r runt
spawn w whelp
spawn g ghost
tick
expect r Speed is 7
expect r Luck is 4
expect r Damage is 6
expect w Speed is 7.5
expect w Luck is 3
expect w Damage is 4
expect g Speed is 0
base r Vigour 200
expect r Health is 100
do r: Health -= 500; Speed = 99
expect r Health is 0
expect r Speed is 20
do w: Health += 500
expect w Health is 200
do g: Health -= 500
expect g Health is -495`)
}

func TestAChildFollowsAReloadOfWhatItInherits(t *testing.T) {
	s := newStory(t, "templates: {runt: {extends: unit, attributes: {Health: 50}}}")
	s.play("spawn r runt")
	s.load("templates: {unit: {attributes: {Health: {base: 100, min: 10}, Mana: 50}}}")
	s.play("do r take $amount=500", "expect r Health is 10")
}

func TestAChildsBaseOutsideABoundThatItInheritsIsALoadError(t *testing.T) {
	const parent = "templates: {beast: {attributes: {Rage: {base: 5, min: 0, max: 100}}}, "
	refusesToLoad(t, map[string]string{
		parent + "ogre: {extends: beast, attributes: {Rage: 150}}}":                              "Rage",
		parent + "ogre: {extends: beast, attributes: {Rage: {base: -1}}}}":                       "Rage",
		parent + "orc: {extends: beast}, ogre: {extends: orc, attributes: {Rage: {base: 101}}}}": "Rage",
	})
	newStage(t, parent+"ogre: {extends: beast, attributes: {Rage: {base: 150, max: 200}}}, orc: {extends: beast, attributes: {Rage: 100}}}")
}

// allocated returns how many bytes f allocates.
func allocated(f func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestTemplatesShareWhatTheyInherit(t *testing.T) {
	children := map[string]func(i int) gauge.TemplateSpec{
		"a further formula": func(i int) gauge.TemplateSpec {
			return gauge.TemplateSpec{Attributes: []gauge.Attribute{formula("X", fmt.Sprint("A", i))}}
		},
		"another definition": func(i int) gauge.TemplateSpec {
			return gauge.TemplateSpec{Attributes: []gauge.Attribute{{Name: fmt.Sprint("A", i), Max: gauge.Number(9), Merge: true}}}
		},
		"another default": func(i int) gauge.TemplateSpec {
			return gauge.TemplateSpec{Defaults: []gauge.Default{{Attribute: fmt.Sprint("A", i), Value: gauge.Number(2)}}}
		},
		"a further modifier": func(i int) gauge.TemplateSpec {
			return gauge.TemplateSpec{Modifiers: []gauge.Modifier{gauge.Flat(fmt.Sprint("A", i), 1)}}
		},
	}
	for name, child := range children {
		cost := func(n int) float64 {
			templates := []gauge.TemplateSpec{{Name: "parent"}}
			for i := range n {
				parent := &templates[0]
				parent.Attributes = append(parent.Attributes, base(fmt.Sprint("A", i), 1))
				parent.Modifiers = append(parent.Modifiers, gauge.Flat(fmt.Sprint("A", i), 1))
				spec := child(i)
				spec.Name, spec.Extends = fmt.Sprint("child", i), "parent"
				templates = append(templates, spec)
			}
			w := newWorld(t)
			return allocated(func() { require.NoError(t, w.LoadRules(gauge.Rules{Templates: templates})) })
		}
		require.Less(t, cost(1000), 20*cost(100), name)
	}
}

func TestThousandsOfSnapshotsInOneRuleCostLinearMemory(t *testing.T) {
	cost := func(n int) float64 {
		w := newWorld(t)
		spec := gauge.EffectSpec{Name: "echo"}
		for i := range n {
			spec.Modifiers = append(spec.Modifiers, w.modifiers(fmt.Sprintf("Sum += snapshot(Rank + %d)", i))...)
		}
		var echo *gauge.Effect
		bytes := allocated(func() { echo = w.MustEffect(spec) })
		a := w.spawn(nil)
		w.apply(a, echo)
		w.expect(a, "Sum", float64(n*(n-1)/2))
		return bytes
	}
	require.Less(t, cost(3000), 20*cost(300))
}

func TestWeaponsThatEachWidenByTheirOwnTagAreNotRefused(t *testing.T) {
	const kinds = 24
	var text strings.Builder
	text.WriteString(`
templates:
  hero:
    attributes:
      Damage: {parts: {added: sum, increased: sum}, formula: added * (1 + increased)}
    modifiers: ["Damage.added{KIND3|FIRE} += 5"]
  weapon: {attributes: {Total: "Damage{PHYSICAL} + Damage{FIRE}"}}
`)
	s := newScene(t, "")
	for i := range kinds {
		_, err := s.Tags().Define(fmt.Sprint("KIND", i))
		require.NoError(t, err)
		fmt.Fprintf(&text, "  weapon%d: {extends: weapon, attributes: {Damage: \"10 + Damage{*|KIND%[1]d}@Wielder\"}}\n", i)
	}
	s.load(text.String())
	hero := s.a("hero")
	for i := range kinds {
		weapon := s.a(fmt.Sprint("weapon", i))
		s.link(weapon, "Wielder", hero)
		want := 20.0
		if i == 3 {
			want += 5
		}
		s.expect(weapon, "Total", want)
	}
	_, err := s.LoadSnapshot(strings.NewReader(string(snapshot(s.world))))
	require.NoError(t, err)
}

func TestReserveMakesRoomForAsManyAsItSays(t *testing.T) {
	const count = 5000
	spawning := func(reserve bool) float64 {
		s := newStage(t, "")
		pawn, _ := s.Template("pawn")
		s.crowd("pawn", 100)
		if reserve {
			s.Reserve(pawn, count)
		}
		return allocated(func() {
			for range count {
				if _, err := s.Spawn(pawn); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
	require.Less(t, spawning(true), spawning(false)/20)
}

func TestAnIDThatNamesNothingReadsZeroAndTakesNoWrite(t *testing.T) {
	s := newStory(t, "")
	a, health := s.byOwner("a"), s.ID("Health")
	s.tick(0)
	for _, id := range []gauge.ID{^gauge.ID(0), ^gauge.ID(0) - 1, 1 << 31, health + 1<<20} {
		require.Zero(t, a.Get(id))
		require.Zero(t, a.Base(id))
		require.Zero(t, a.Query(id, s.mask("FIRE")))
		require.Zero(t, s.View().Get(a, id))
		require.Equal(t, []float64{0}, s.Values([]gauge.Attributes{a}, id, 0, nil))
		require.False(t, a.Has(id))
		s.unchanged(func() {
			require.Error(t, a.SetBase(id, 1))
			_, err := a.AddNumber("ring", id, gauge.Add, 1)
			require.Error(t, err)
		})
	}
}

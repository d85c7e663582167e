package gauge_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

func TestASandboxThatOutlivesAReloadReadsTheRightParameters(t *testing.T) {
	for name, test := range map[string]struct {
		params   map[string]float64
		modifier string
		// A sandbox may keep the rules that it was made under, or take the reloaded ones, but never a mixture.
		reloaded float64
	}{
		"one more":  {map[string]float64{"bonus": 777, "power": 10}, "A += $power", 10},
		"another":   {map[string]float64{"bonus": 777}, "A += $bonus - 770", 7},
		"none left": {nil, "A += 3", 3},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			spec := gauge.EffectSpec{Name: "buff", Stacking: gauge.StackingRefresh, Params: map[string]float64{"power": 10}, Modifiers: w.modifiers("A += $power")}
			a, buff := w.spawn(nil), w.MustEffect(spec)
			w.apply(a, buff)
			twin := w.Sandbox().Of(a)
			spec.Params, spec.Modifiers = test.params, w.modifiers(test.modifier)
			w.MustEffect(spec)

			require.Contains(t, []float64{10, test.reloaded}, twin.GetByName("A"))
			w.apply(twin, buff)
			require.Contains(t, []float64{10, test.reloaded}, twin.GetByName("A"))
			require.Len(t, twin.Effects(), 1)
			w.apply(a, buff)
			w.expect(a, "A", test.reloaded)
		})
	}
}

func TestATooltipCostsWhatItTouchesHoweverFarTheRolesReach(t *testing.T) {
	tooltip := func(n int) float64 {
		w, random := newWorld(t), rand.New(rand.NewPCG(1, 1))
		all := w.crowd(w.sheet("s"), n)
		poison := w.MustEffect(gauge.EffectSpec{Name: "poison", Every: gauge.Number(1), Do: []string{"Health -= Attack@caster"}})
		for i, a := range all {
			w.apply(a, poison, gauge.Role(w.ID("caster"), all[(i+1)%n]))
			w.apply(a, poison, gauge.Role(w.ID("caster"), all[random.IntN(n)]))
			w.link(a, "Target", all[random.IntN(n)])
		}
		w.tick(0)
		return allocatedBy(func() {
			twin := w.Sandbox().Of(all[0])
			w.add(twin, "ring", "Strength += 5")
			require.Equal(t, 250.0, twin.GetByName("MaxHealth"))
		})
	}
	require.Less(t, tooltip(5000), 2*tooltip(20))
}

func TestASandboxStillSeesAllThatItsQuestionsReach(t *testing.T) {
	w := newWorld(t)
	chain := w.crowd(w.template("link", base("Health", 100), base("Own", 1), formula("Sum", "Own + Sum@Next")), 50)
	for i, a := range chain[1:] {
		w.link(chain[i], "Next", a)
	}
	w.apply(chain[0], w.MustEffect(gauge.EffectSpec{Name: "gift", OnEnd: []string{"Health@giver += Own@giver"}}), gauge.Role(w.ID("giver"), chain[40]))
	w.tick(0)
	before, box := w.Checksum(), w.Sandbox()
	first := box.Of(chain[0])
	w.set(box.Of(chain[40]), "Own", 11)
	require.Equal(t, 60.0, first.GetByName("Sum"))
	require.Equal(t, 1, first.Dispel("gift"))
	require.Equal(t, 111.0, box.Of(chain[40]).GetByName("Health"))
	require.Equal(t, before, w.Checksum())
}

func TestSandboxesWorkOnGoroutinesOfTheirOwnWhileTheEngineIsIdle(t *testing.T) {
	w := newWorld(t)
	hero := w.spawn(w.sheet("s"))
	buff := w.MustEffect(gauge.EffectSpec{Name: "buff", Params: map[string]float64{"p": 1}, Modifiers: w.modifiers("Strength += $p")})
	w.tick(0)
	before := w.Checksum()
	// Each question compiles a formula, makes a name, asks a query and applies an effect: all that sandboxes might share.
	ask := func(i int) error {
		twin := w.Sandbox().Of(hero)
		name := fmt.Sprint("Mood", i)
		_, added := twin.Add("try", gauge.Modifier{Attribute: name, Value: gauge.Formula(fmt.Sprint("Strength * ", i))})
		_, applied := twin.Apply(buff)
		if got, _ := twin.Lookup(name, tags.Mask(i%8)); added != nil || applied != nil || got != float64(21*i) {
			return fmt.Errorf("question %d gave %v, %v, %v", i, got, added, applied)
		}
		return nil
	}
	var group sync.WaitGroup
	failures := make([]error, 4)
	for g := range failures {
		group.Add(1)
		go func() {
			defer group.Done()
			for i := 0; i < 300 && failures[g] == nil; i++ {
				failures[g] = ask(i*len(failures) + g)
			}
		}()
	}
	group.Wait()
	require.Equal(t, make([]error, len(failures)), failures)
	require.Equal(t, before, w.Checksum())
}

func TestWhatASandboxAsksCostsTheEngineNothing(t *testing.T) {
	weigh := func(queries int) (bytes float64, nodes int) {
		w := newWorld(t)
		sheet, damage := w.sheet("s"), w.ID("Damage")
		for i := range 10 {
			_, err := w.Tags().Define(fmt.Sprint("T", i))
			require.NoError(t, err)
		}
		twin := w.Sandbox().Of(w.spawn(sheet))
		for i := range queries {
			require.Equal(t, 5.0, twin.Query(damage, tags.Mask(i+1)<<3))
		}
		bytes = heldBy(func() *world {
			for _, a := range w.crowd(sheet, 1000) {
				require.Equal(t, 15.0, a.Query(damage, w.mask("FIRE")))
			}
			return w
		})
		return bytes, w.Stats().Nodes
	}
	plainBytes, plainNodes := weigh(0)
	bytes, nodes := weigh(1000)
	require.Equal(t, plainNodes, nodes)
	require.Less(t, bytes, 1.2*plainBytes)
}

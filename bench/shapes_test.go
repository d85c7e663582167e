package bench

// These rows are Tick10k with one thing added that real sheets have.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const frame = 16_666_667 * time.Nanosecond

// runShape runs a workload of n sheets at 60 ticks a second, and then the yardstick.
func runShape(b *testing.B, n int, workload func(w *world)) {
	run(b, func(_ *testing.B, w *world) {
		w.dt = frame
		workload(w)
	})
	tickByHand(b, n)
}

// sheetSpec returns a copy of the sheet's template under another name.
func (w *world) sheetSpec(name string) gauge.TemplateSpec {
	templates := w.Rules().Templates
	spec := templates[slices.IndexFunc(templates, func(t gauge.TemplateSpec) bool { return t.Name == "sheet" })]
	spec.Name, spec.Attributes = name, slices.Clone(spec.Attributes)
	return spec
}

func place(spec gauge.TemplateSpec, attribute string) int {
	return slices.IndexFunc(spec.Attributes, func(a gauge.Attribute) bool { return a.Name == attribute })
}

// tickWide ticks n entities of a template, and reports their live heap by attribute.
func (w *world) tickWide(spec gauge.TemplateSpec, n int) (sheets []gauge.Attributes, last []float64) {
	w.MustTemplate(spec)
	before := liveHeap()
	sheets = w.spawn(spec.Name, n)
	last = w.tick(sheets, (*world).setInBulk)
	w.b.ReportMetric((liveHeap()-before)/float64(n*len(spec.Attributes)), "B/attribute")
	w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(last[i]) })
	return sheets, last
}

func BenchmarkTickPool(b *testing.B) {
	runShape(b, crowd, func(w *world) {
		spec := w.sheetSpec("pooled")
		spec.Attributes[place(spec, "Health")] = gauge.Attribute{
			Name: "Health", Min: gauge.Number(0), Max: gauge.Formula("MaxHealth"), Pool: gauge.PoolClamp,
		}
		w.MustTemplate(spec)
		sheets := w.spawn(spec.Name, crowd)
		last := w.tick(sheets, (*world).setInBulk)
		w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(last[i]) })
		for i := range sample(crowd) {
			weakest := newHandSheet().Strength
			for tick := -warmUp; tick < w.b.N; tick++ {
				weakest = min(weakest, input(tick+i))
			}
			w.agreeOn(sheets[i], map[string]float64{"Health": handWithStrength(weakest).MaxHealth})
		}
	})
}

func BenchmarkTickWide(b *testing.B) {
	runShape(b, crowd, func(w *world) {
		spec, numbers := w.sheetSpec("wide"), make([]gauge.Attribute, 200)
		for i := range numbers {
			numbers[i] = gauge.Attribute{Name: fmt.Sprint("Skill", i), Base: gauge.Number(1)}
		}
		spec.Attributes = slices.Insert(spec.Attributes, place(spec, "MaxHealth"), numbers...)
		sheets, _ := w.tickWide(spec, crowd)
		w.agreeOn(sheets[crowd-1], map[string]float64{"Skill0": 1, "Skill199": 1})
	})
}

func BenchmarkTickSkills(b *testing.B) {
	const n = 2000
	runShape(b, n, func(w *world) {
		spec, stats := w.sheetSpec("skilled"), []string{"Strength", "Dexterity", "Intelligence", "Vitality"}
		factors := make([]float64, 200)
		for i := range factors {
			factors[i], _ = strconv.ParseFloat(fmt.Sprint("0.", i+1), 64)
			formula := fmt.Sprintf("%s * %v + Level", stats[i%4], factors[i])
			spec.Attributes = append(spec.Attributes, gauge.Attribute{Name: fmt.Sprint("Skill", i), Formula: formula})
		}
		sheets, last := w.tickWide(spec, n)
		for i := 0; i < n; i += 99 {
			hand, skills := handWithStrength(last[i]), map[string]float64{}
			for skill, k := range factors {
				stat := []float64{hand.Strength, hand.Dexterity, hand.Intelligence, hand.Vitality}[skill%4]
				skills[fmt.Sprint("Skill", skill)] = stat*k + hand.Level
			}
			w.agreeOn(sheets[i], skills)
		}
	})
}

func BenchmarkTickTemplates(b *testing.B) {
	runShape(b, crowd, func(w *world) {
		templates, kinds := make([]*gauge.Template, 500), newHandSheets(500)
		for i := range templates {
			kinds[i].Level, kinds[i].Vitality = float64(1+i%60), float64(10+i)
			templates[i] = w.MustTemplate(gauge.TemplateSpec{Name: fmt.Sprint("kind", i), Extends: "sheet", Attributes: []gauge.Attribute{
				{Name: "Level", Base: gauge.Number(kinds[i].Level)}, {Name: "Vitality", Base: gauge.Number(kinds[i].Vitality)},
			}})
		}
		sheets := w.spawnInTurn(templates, crowd)
		last := w.tick(sheets, (*world).setInBulk)
		w.agreeCurrent(sheets, func(i int) handSheet {
			hand := kinds[i%len(kinds)]
			hand.Strength = last[i]
			hand.recompute()
			return hand
		})
	})
}

// bonuses are what is added to each of the attributes that bonusTargets names.
type bonuses [6]float64

func bonusTargets() []string {
	return []string{"MaxHealth", "Attack", "Carry", "Dodge", "Armor", "MaxMana"}
}

// times returns the hand-written sheet with each bonus multiplied by k.
func (x *bonuses) times(k, strength float64) handSheet {
	s := handWithStrength(strength)
	for i, value := range []*float64{&s.MaxHealth, &s.Attack, &s.Carry, &s.Dodge, &s.Armor, &s.MaxMana} {
		*value += x[i] * k
	}
	s.HealthRegen = s.MaxHealth * 0.01
	return s
}

// rolled returns a number between 0 and 1 with four decimals.
func rolled(random *rand.Rand) float64 { return float64(1+random.IntN(9999)) / 10_000 }

// addRolled gives each sheet count modifiers, five to an item, on random targets.
// The format takes a target and a rolled number; it returns the sums of those.
func (w *world) addRolled(sheets []gauge.Attributes, count int, format string) []bonuses {
	sums, targets, random := make([]bonuses, len(sheets)), bonusTargets(), rand.New(rand.NewPCG(1, 2))
	for i, sheet := range sheets {
		for k := range count {
			target, x := random.IntN(len(targets)), rolled(random)
			w.add(sheet, fmt.Sprint("item", k/5), fmt.Sprintf(format, targets[target], x))
			sums[i][target] += x
		}
	}
	return sums
}

func BenchmarkTickConditions(b *testing.B) {
	runShape(b, crowd, func(w *world) {
		sheets := w.spawn("sheet", crowd)
		sums := w.addRolled(sheets, 10, "%s += %.4f when Strength > 30")
		last := w.tick(sheets, (*world).setInBulk)
		w.agreeCurrent(sheets, func(i int) handSheet {
			if last[i] > 30 {
				return sums[i].times(1, last[i])
			}
			return handWithStrength(last[i])
		})
	})
}

func BenchmarkTickAffixes(b *testing.B) {
	const n = 2000
	runShape(b, n, func(w *world) {
		before := liveHeap()
		sheets := w.spawn("sheet", n)
		sums := w.addRolled(sheets, 50, "%s += Strength * %.4f")
		last := w.tick(sheets, (*world).setInBulk)
		w.b.ReportMetric((liveHeap()-before)/n, "B/sheet")
		w.agreeCurrent(sheets, func(i int) handSheet { return sums[i].times(last[i], last[i]) })
	})
}

func BenchmarkTickEffects(b *testing.B) {
	runShape(b, crowd, func(w *world) {
		var effects []*gauge.Effect
		for _, target := range bonusTargets()[:5] {
			effects = append(effects, w.MustEffect(gauge.EffectSpec{
				Name: "more" + target, Params: map[string]float64{"p": 1}, Modifiers: []gauge.Modifier{w.modifier(target + " += $p")},
				Every: gauge.Number(1), Do: []string{"Health += $p"}, Until: "Strength > 1000",
			}))
		}
		sheets, powers, random := w.spawn("sheet", crowd), make([]bonuses, crowd), rand.New(rand.NewPCG(1, 2))
		for i, sheet := range sheets {
			for k, fx := range effects {
				powers[i][k] = random.Float64()
				_, err := sheet.Apply(fx, gauge.Param(w.ID("p"), powers[i][k]))
				w.check(err)
			}
		}
		last := w.tick(sheets, (*world).setInBulk)
		w.agreeCurrent(sheets, func(i int) handSheet { return powers[i].times(1, last[i]) })
		for i := range sample(crowd) {
			health := newHandSheet().Health
			for range time.Duration(warmUp+w.b.N) * frame / time.Second {
				for _, power := range powers[i] {
					health += power
				}
			}
			w.agreeOn(sheets[i], map[string]float64{"Health": health})
		}
	})
}

func BenchmarkTickFeedback(b *testing.B) {
	runShape(b, crowd, func(w *world) {
		w.SetReportHandler(func(gauge.Report) {}) // each cycle is reported
		sheets := w.spawn("sheet", crowd)
		for _, sheet := range sheets {
			w.add(sheet, "x", "Strength += Strength * 0.1")
		}
		last := w.tick(sheets, (*world).setInBulk)
		w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(last[i] * 1.1) })
	})
}

func BenchmarkTickListener(b *testing.B) {
	runShape(b, crowd, func(w *world) {
		sheets, heard := w.spawn("sheet", crowd), 0
		w.OnChange(func(gauge.Change) { heard++ })
		last := w.tick(sheets, (*world).setInBulk)
		w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(last[i]) })
		// Strength, MaxHealth, HealthRegen, Attack and Carry change, except where the first write is of the default.
		changed := (warmUp + w.b.N) * crowd
		for _, first := range inputs(crowd)(-warmUp) {
			if first == newHandSheet().Strength {
				changed--
			}
		}
		require.Equal(w.b, 5*changed, heard)
	})
}

// BenchmarkAura is a tick in which each sheet's window of neighbours also moves on by one.
func BenchmarkAura(b *testing.B) {
	const neighbours = 20
	run(b, func(_ *testing.B, w *world) {
		spec := w.sheetSpec("soldier")
		spec.Attributes = append(spec.Attributes, gauge.Attribute{Name: "Morale", Formula: "Strength@Near"})
		w.MustTemplate(spec)
		sheets, near, step := w.spawn(spec.Name, crowd), w.ID("Near"), 0
		first := func(i int) int { return (i + step) % (crowd - neighbours) }
		w.dt = frame
		last := w.tick(sheets, func(w *world, sheets []gauge.Attributes, values []float64) {
			step++
			for i, sheet := range sheets {
				w.check(sheet.Link(near, sheets[first(i):][:neighbours]...))
			}
			w.setInBulk(sheets, values)
		})
		w.agreeCurrent(sheets, func(i int) handSheet { return handWithStrength(last[i]) })
		for i := range sample(crowd) {
			morale := 0.0
			for _, strength := range last[first(i):][:neighbours] {
				morale += strength
			}
			w.agreeOn(sheets[i], map[string]float64{"Morale": morale})
		}
	})
}

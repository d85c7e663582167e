package gauge_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

func TestDiamondIsComputedOncePerNode(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("diamond", formula("D", "A + B"), formula("B", "2 * A"), base("A", 1), base("Unrelated", 1)))
	w.expect(a, "D", 3)
	w.set(a, "A", 10)
	require.Equal(t, 3, w.tick(0))
	w.expect(a, "D", 30)
	require.Zero(t, w.tick(0))
}

func TestWiderQueryCountsNothingTwice(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	w.add(a, "x", "Damage += 1", "Damage{FIRE} += 10", "Damage{MELEE} += 100", "Damage{FIRE|MELEE} += 1000")
	w.expect(a, "Damage{FIRE}", 11)
	w.expect(a, "Damage{FIRE|MELEE}", 1111)
	w.expect(a, "Damage", 1)
	require.Equal(t, 1111.0, a.Query(w.ID("Damage"), tags.All))
}

func TestRemovingOneOfTwoReadersKeepsTheOther(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	first := w.add(a, "x", "B += A")
	w.add(a, "y", "B += A * 2")
	w.set(a, "A", 1)
	w.expect(a, "B", 3)
	require.True(t, a.Remove(first))
	require.False(t, a.Remove(first))
	w.set(a, "A", 5)
	w.expect(a, "B", 10)
}

func TestRecycledIDInheritsNothing(t *testing.T) {
	w := newWorld(t)
	hero := w.template("hero", base("Strength", 20))
	source, sword := w.spawn(hero), w.spawn(w.template("sword", formula("Damage", "Strength@Wielder")))
	w.link(sword, "Wielder", source)
	w.add(source, "ring", "Strength += 5")
	w.expect(sword, "Damage", 25)
	require.NoError(t, source.Despawn())
	heir := w.spawn(hero)
	require.Equal(t, source.Index(), heir.Index())
	w.expect(sword, "Damage", 0)
	w.expect(heir, "Strength", 20)
	require.Zero(t, source.GetByName("Strength"))
	require.ErrorIs(t, source.SetBaseByName("Strength", 1), gauge.ErrDead)
}

func TestQueryThroughAliasThatTheSourceNeverAsked(t *testing.T) {
	w := newWorld(t)
	sword, hero := w.spawn(nil), w.spawn(nil)
	w.link(hero, "Weapon", sword)
	w.add(hero, "x", "Burst += Damage{FIRE}@Weapon * 2")
	w.expect(hero, "Burst", 0)
	w.add(sword, "x", "Damage{FIRE} += 7")
	w.expect(hero, "Burst", 14)
}

func TestAddingAndRemovingNeverDrifts(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("unit", base("Speed", 0.1)))
	w.add(a, "boots", "Speed more 0.07")
	speed := w.ID("Speed")
	before := math.Float64bits(a.Get(speed))
	for range 10_000 {
		h, err := a.AddNumber("haste", speed, gauge.More, 0.15)
		require.NoError(t, err)
		require.NotEqual(t, before, math.Float64bits(a.Get(speed)))
		a.Remove(h)
	}
	require.Equal(t, before, math.Float64bits(a.Get(speed)))
}

func permute(lines []string, from int, visit func()) {
	if from == len(lines) {
		visit()
	}
	for i := from; i < len(lines); i++ {
		lines[from], lines[i] = lines[i], lines[from]
		permute(lines, from+1, visit)
		lines[from], lines[i] = lines[i], lines[from]
	}
}

func TestEveryOrderOfModifiersGivesTheSameBits(t *testing.T) {
	w := newWorld(t)
	lines := []string{"A += 0.1", "A += 1e16", "A -= 1e16", "A += B / 3", "A += B / 7", "A more 0.3"}
	results, n := map[uint64]bool{}, 0
	permute(lines, 0, func() {
		n++
		shared := n % (len(lines) + 1) // some come from the template, the rest are added
		a := w.spawn(w.MustTemplate(gauge.TemplateSpec{
			Name: fmt.Sprint("t", n), Attributes: []gauge.Attribute{base("A", 0.7), base("B", 1)}, Modifiers: w.modifiers(lines[:shared]...),
		}))
		w.add(a, "x", lines[shared:]...)
		results[math.Float64bits(a.GetByName("A"))] = true
	})
	require.Equal(t, 720, n)
	require.Len(t, results, 1)
}

func TestChainOfAHundredThousand(t *testing.T) {
	const n = 100_000
	t.Run("of attributes", func(t *testing.T) {
		w := newWorld(t)
		var rows []gauge.Attribute
		for i := n; i > 0; i-- {
			rows = append(rows, formula(fmt.Sprint("A", i), fmt.Sprintf("A%d + 1", i-1)))
		}
		a := w.spawn(w.template("chain", append(rows, base("A0", 0))...))
		w.expect(a, "A100000", n)
		w.set(a, "A0", 5)
		w.expect(a, "A100000", n+5)
	})
	t.Run("of entities", func(t *testing.T) {
		w := newWorld(t)
		link := w.template("link", formula("Depth", "Depth@Prev + 1"))
		first := w.spawn(link)
		last := first
		for range n - 1 {
			next := w.spawn(link)
			w.link(next, "Prev", last)
			last = next
		}
		w.expect(last, "Depth", n)
		w.add(first, "x", "Depth += 5")
		require.Equal(t, 2*n-1, w.tick(0))
		w.expect(last, "Depth", n+5)
	})
}

func TestFormulaTwoHundredOperandsDeep(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("deep", base("A", 1), formula("B", strings.Repeat("(A * 1 + ", 199)+"A"+strings.Repeat(")", 199))))
	w.set(a, "A", 2)
	w.expect(a, "B", 400)
}

func TestCyclesApplyFeedbackOnceWhateverIsReadFirst(t *testing.T) {
	for _, order := range [][]string{{"A", "B"}, {"B", "A"}} {
		w := newWorld(t)
		a := w.owned("c", w.template("c", base("A", 1), base("B", 2), base("Strength", 20)))
		w.add(a, "x", "A += B", "B += A")
		for range 2 {
			w.expect(a, order[0], 3)
			w.expect(a, order[1], 3)
			a.Invalidate(w.ID("A"))
		}
		require.Len(t, w.reports, 1)
		require.ErrorIs(t, w.reports[0].Err, gauge.ErrCycle)
		require.Contains(t, w.reports[0].String(), "c: A: cycle A -> B -> A")
		w.add(a, "belt", "Strength += Strength * 0.1")
		w.expect(a, "Strength", 22)
	}
}

func TestLowLifeBonusWorksThoughMaxHealthFollowsIt(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(w.template("hero", base("Strength", 20), formula("MaxHealth", "Strength * 10 + 50"), pool("Health", "MaxHealth", gauge.PoolClamp)))
	w.tick(0)
	w.add(a, "amulet", "Strength += 5 when Health < 50")
	w.expect(a, "Health", 250)
	w.do(a, "Health = 40")
	w.expect(a, "MaxHealth", 300)
	w.expect(a, "Health", 40)
}

func TestQueriesPastTheLimitAreComputedUncached(t *testing.T) {
	w := newWorld(t)
	a := w.spawn(nil)
	w.add(a, "x", "A += 1", "A{FIRE} += 2")
	attr := w.ID("A")
	for q := range tags.Mask(gauge.MaxQueries + 1) {
		a.Query(attr, q)
	}
	nodes := w.Stats().Nodes
	require.Equal(t, 3.0, a.Query(attr, 1<<40|w.mask("FIRE")))
	require.Equal(t, 1.0, a.Query(attr, 1<<40))
	require.Equal(t, nodes, w.Stats().Nodes)
}

func TestFormulaWithoutInputsCountsOnceInACrowd(t *testing.T) {
	w := newWorld(t)
	unit := w.template("unit", formula("Speed", "2 + 3"))
	crowd := make([]gauge.Attributes, 10)
	for i := range crowd {
		crowd[i] = w.spawn(unit)
		w.add(crowd[i], "boots", "Speed += 1")
	}
	w.tick(0)
	w.expect(crowd[0], "Speed", 6)
	for _, a := range crowd {
		a.RemoveSource("boots")
	}
	w.tick(0)
	w.expect(crowd[0], "Speed", 5)
}

func TestBulkWriteReachesAReaderThatCameSinceTheLastOne(t *testing.T) {
	w := newWorld(t)
	unit := w.template("unit", base("A", 1), base("B", 0))
	a, pet := w.spawn(unit), w.spawn(unit)
	write := func(x float64) {
		w.tick(0)
		require.NoError(t, w.SetBases([]gauge.Attributes{a}, w.ID("A"), []float64{x}))
	}
	w.add(a, "x", "B += A")
	write(2)
	write(3)
	w.link(pet, "Owner", a)
	w.add(pet, "x", "B += B@Owner")
	w.expect(pet, "B", 3)
	write(4)
	w.expect(pet, "B", 4)
}

func TestEntitiesWithOneEffectEachReadTheirOwnRole(t *testing.T) {
	w := newWorld(t)
	unit := w.template("unit", base("A", 1), formula("Seen", "A@caster"), base("B", 0))
	fx := w.MustEffect(gauge.EffectSpec{Name: "gift", Modifiers: w.modifiers("B += A@caster")})
	self, linked, caster := w.spawn(unit), w.spawn(unit), w.spawn(unit)
	w.set(caster, "A", 7)
	w.link(linked, "caster", caster)
	w.apply(self, fx, gauge.Role(w.ID("caster"), self))
	w.apply(linked, fx)
	w.expect(self, "B", 1)
	w.expect(linked, "B", 7)
}

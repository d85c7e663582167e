package gauge_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// A sheetGame is a random template with a crowd of its entities. Two with one seed make the same moves.
type sheetGame struct {
	*world
	*rand.Rand
	template *gauge.Template
	all      []gauge.Attributes
	changes  []string
}

const sheetWidth, sheetBases = 14, 4

func oneOf[T any](g *sheetGame, choices ...T) T { return choices[g.IntN(len(choices))] }

// number is mostly one that no float holds exactly, so that the order of a sum shows.
func (g *sheetGame) number() float64 {
	if g.IntN(12) == 0 {
		return oneOf(g, 0, 1, -1, 0.5, 1e16, -1e16, 1e-300, 1e300)
	}
	return float64(g.IntN(4000)-500) / oneOf(g, 1000.0, 100, 10)
}

func (g *sheetGame) name(below int) string { return fmt.Sprint("A", g.IntN(below)) }

// term reads the first attributes of the sheet, in each form that has a shortcut and in some that have none.
func (g *sheetGame) term(below int) string {
	return strings.NewReplacer("#a", g.name(below), "#b", g.name(below), "#k", fmt.Sprint(math.Abs(g.number())), "#c", fmt.Sprint(g.number())).Replace(oneOf(g,
		"#a", "-#a", "#a * #k", "#k * #a", "#a * #k + #c", "#a - #k", "#a / 4", "#a * #b", "#a + #b * #k", "#a * K", "K + #c",
		"#a{*} * #k", "#a{FIRE}", "#a@Next", "slope(#a)", "steps(#a) + #b", "max(#a, #b)", "#a / #b",
	))
}

func (g *sheetGame) modifier(on, below int) string {
	op, value := oneOf(g, "+=", "+=", "+=", "+=", "-=", "increased", "more", "*="), fmt.Sprint(g.number())
	if g.IntN(25) == 0 {
		op = oneOf(g, "/=", "=")
	}
	if g.IntN(3) > 0 {
		value = g.term(below)
	}
	line := fmt.Sprintf("A%d%s %s %s", on, oneOf(g, "", "", "", "", "{FIRE}", "{MELEE}"), op, value)
	if g.IntN(4) == 0 {
		line += " when " + g.name(below) + oneOf(g, "", " > 5", " >= 10", " < 20", " <= 0", " == 1", " != 0", " > A0")
	}
	if g.IntN(10) == 0 && op != "/=" && op != "=" {
		line += " group " + oneOf(g, "best", "weighted")
	}
	return line
}

// reach is how far a modifier of an attribute may read: now and then to itself, and seldom past it.
func (g *sheetGame) reach(on int) int {
	return oneOf(g, max(on, 1), max(on, 1), max(on, 1), max(on, 1), on+1, on+1, oneOf(g, on+1, sheetWidth))
}

func (g *sheetGame) attribute(i int) gauge.Attribute {
	a := base(fmt.Sprint("A", i), g.number())
	if i < sheetBases {
		return a
	}
	if i < sheetBases+3 {
		return pool(a.Name, g.term(i), []gauge.Pool{gauge.PoolClamp, gauge.PoolRatio, gauge.PoolMissing}[i-sheetBases])
	}
	if g.IntN(3) > 0 {
		a = formula(a.Name, g.term(g.reach(i)))
	}
	a.Min = oneOf(g, gauge.Value{}, gauge.Value{}, gauge.Value{}, gauge.Number(-5), gauge.Formula(g.term(i)+" - 50"))
	a.Max = oneOf(g, gauge.Value{}, gauge.Value{}, gauge.Value{}, gauge.Number(900), gauge.Formula(g.term(i)+" + 500"))
	a.Round = oneOf(g, "", "", "", "", "", gauge.RoundFloor, gauge.RoundCeil, gauge.RoundNearest, gauge.RoundTrunc)
	a.Reduce = oneOf(g, "", "", "", "", "", "", "", gauge.ReduceProduct, gauge.ReduceMin, gauge.ReduceMax)
	return a
}

func newSheetGame(t *testing.T, seed uint64, prepare func(*gauge.Engine)) *sheetGame {
	g := &sheetGame{world: newWorld(t), Rand: rand.New(rand.NewPCG(seed, 0))}
	prepare(g.Engine)
	spec, points := gauge.TemplateSpec{Name: "sheet"}, []expr.Point{{X: -3, Y: 0.1}, {X: 7, Y: 30}, {X: 200, Y: 11.3}}
	modifiers := oneOf(g, 1, 2, 4)
	for i := range sheetWidth {
		spec.Attributes = append(spec.Attributes, g.attribute(i))
		for i >= sheetBases && g.IntN(5) < modifiers {
			spec.Modifiers = append(spec.Modifiers, g.modifiers(g.modifier(i, g.reach(i)))...)
		}
	}
	require.NoError(t, g.LoadRules(gauge.Rules{
		Curves:    []gauge.Curve{{Name: "slope", Kind: "linear", Points: points}, {Name: "steps", Kind: "step", Points: points}},
		Constants: []gauge.Constant{{Name: "K", Value: gauge.Number(g.number())}},
		Groups:    []gauge.Group{{Name: "weighted", Weights: []float64{1, 0.869, 0.571}}},
		Templates: []gauge.TemplateSpec{spec},
		Effects: []gauge.EffectSpec{{
			Name: "item", Params: map[string]float64{"roll": 1}, MaxStacks: 2,
			Modifiers: g.modifiers(g.name(sheetWidth)+" += $roll", "A8 += A1 * $roll", "A9 increased $roll when A2 > 3"),
		}},
	}))
	g.template, _ = g.Template("sheet")
	for range oneOf(g, 9, 40, 70) {
		g.all = append(g.all, g.spawn(g.template))
	}
	if seed%2 == 0 {
		g.OnChange(func(c gauge.Change) {
			g.changes = append(g.changes, fmt.Sprint(c.Entity, g.Name(c.Attribute), c.OldBase, c.Base, c.Old, c.New))
		})
	}
	return g
}

// move does one kind of thing to most of the crowd, since lanes are only used for several entities at once.
func (g *sheetGame) move() {
	kind, on, share := g.IntN(11), g.IntN(sheetWidth), oneOf(g, 1, 1, 2, 5)
	shared, written := g.modifier(on, g.reach(on)), g.ID(g.name(sheetBases+4))
	item, _ := g.Effect("item")
	var chosen []gauge.Attributes
	var values []float64
	for i, a := range g.all {
		if g.IntN(share) > 0 {
			continue
		}
		switch kind {
		case 0, 1:
			chosen, values = append(chosen, a), append(values, g.number())
		case 2:
			require.NoError(g.t, a.SetBase(written, g.number()))
		case 3:
			g.do(a, g.Name(written)+" -= $x", gauge.Param(g.ID("x"), g.number()))
		case 4:
			g.add(a, "set", shared)
		case 5, 6:
			g.add(a, g.name(3), g.modifier(on, g.reach(on)), g.modifier(on, g.reach(on)))
		case 7:
			g.apply(a, item, gauge.Param(g.ID("roll"), g.number()))
		case 8:
			a.RemoveSource(oneOf(g, "set", g.name(3)))
		case 9:
			g.link(a, "Next", g.all[g.IntN(i+1)], g.all[0])
		case 10:
			if g.IntN(4) == 0 {
				require.NoError(g.t, a.Despawn())
				g.all[i] = g.spawn(g.template)
			}
		}
	}
	require.NoError(g.t, g.SetBases(chosen, written, values))
	if g.IntN(4) > 0 {
		g.tick(0)
	}
}

// look returns the bits of every value. The first entity is asked under all queries, which takes more rows than its block gives it.
func (g *sheetGame) look() (seen []uint64) {
	for i, a := range g.all {
		queries := []tags.Mask{0, g.mask("FIRE")}[:2-i%3/2]
		if i == 0 {
			queries = []tags.Mask{0, 1, 2, 3, 4, 5, 6, 7}
		}
		for _, n := range g.Perm(sheetWidth) {
			attr := g.ID(fmt.Sprint("A", n))
			for _, query := range queries {
				seen = append(seen, math.Float64bits(a.Query(attr, query)))
			}
			seen = append(seen, math.Float64bits(a.Base(attr)))
		}
	}
	return append(seen, g.Checksum())
}

func TestShortcutsChangeNoBit(t *testing.T) {
	seeds, annexes := uint64(30), 0
	if testing.Short() {
		seeds /= 10
	}
	for seed := range seeds {
		quick, general := newSheetGame(t, seed, func(*gauge.Engine) {}), newSheetGame(t, seed, (*gauge.Engine).TakeNoShortcuts)
		for move := range 20 {
			quick.move()
			general.move()
			require.Equal(t, general.look(), quick.look(), "seed %d, move %d", seed, move)
		}
		require.Equal(t, general.changes, quick.changes, "seed %d", seed)
		annexes += quick.Annexes()
	}
	require.NotZero(t, annexes)
}

package gauge_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// A saga is a random game. Each ~ in its names stands for the edition, so two editions differ in every name and in nothing else.
type saga struct {
	*world
	random  *rand.Rand
	edition string
}

var (
	sagaAttributes = []string{"Grit~", "Life~", "Cap~", "Power~", "Gold~", "Mood~"}
	sagaOwners     = []string{"ann", "bo", "cy"}
)

func sagaRules(w *world, edition string) gauge.Rules {
	n := func(text string) string { return strings.ReplaceAll(text, "~", edition) }
	return gauge.Rules{
		Templates: []gauge.TemplateSpec{
			{
				Name:       n("folk~"),
				Attributes: []gauge.Attribute{base(n("Grit~"), 10), formula(n("Cap~"), n("Grit~ * 10")), pool(n("Life~"), n("Cap~"), gauge.PoolRatio), base(n("Gold~"), 0)},
				Modifiers:  w.modifiers(n("Power~ += Grit~ + Grit~@Ally / 4"), n("Power~{FIRE} += 2")),
			},
			{
				Name: n("hero~"), Extends: n("folk~"), FollowDefaults: true, Attributes: []gauge.Attribute{base(n("Grit~"), 14)},
				Triggers: []gauge.Trigger{{Becomes: n("Life~ < Cap~ / 2"), Cooldown: gauge.Number(4), Do: []string{n("Gold~ += 1")}}},
			},
		},
		Effects: []gauge.EffectSpec{
			{
				Name: n("burn~"), Duration: gauge.Number(7), Every: gauge.Number(2), Stacking: gauge.StackingStack, Per: "caster", Params: map[string]float64{n("heat~"): 1},
				Do: []string{n("Life~ -= $heat~ * $stacks + snapshot(Power~@caster) / 8")}, OnEnd: []string{n("Gold~ += 3")},
			},
			{
				Name: n("charm~"), Params: map[string]float64{n("low~"): 1, n("high~"): 2}, MaxStacks: 3,
				Modifiers: w.modifiers(n("Grit~ += $low~ * 2 + $high~"), n("Power~ += snapshot(Life~) / 16")),
			},
		},
		Abilities: []gauge.AbilitySpec{{
			Name: n("smite~"), Cooldown: gauge.Number(5), Charges: 2, Cast: gauge.Number(1), Params: map[string]float64{n("force~"): 1},
			Do: []string{n("Life~@foe -= Power~ * $force~")},
		}},
	}
}

// sagaPatch returns the rules of the last edition, with the renames from each edition to the next.
func sagaPatch(w *world, editions ...string) gauge.Rules {
	last := editions[len(editions)-1]
	chain := func(names ...string) map[string]string {
		to := map[string]string{}
		for _, name := range names {
			for i, edition := range editions[1:] {
				to[strings.ReplaceAll(name, "~", editions[i])] = strings.ReplaceAll(name, "~", edition)
			}
		}
		return to
	}
	rules := sagaRules(w, last)
	rules.Renamed = gauge.Renamed{
		Attributes: chain(sagaAttributes...), Templates: chain("folk~", "hero~"), Effects: chain("burn~", "charm~"), Abilities: chain("smite~"),
		Params: map[string]map[string]string{"burn" + last: chain("heat~"), "charm" + last: chain("low~", "high~"), "smite" + last: chain("force~")},
	}
	return rules
}

func newSaga(t testing.TB, seed uint64, editions ...string) *saga {
	g := &saga{newWorld(t), rand.New(rand.NewPCG(seed, 0)), editions[len(editions)-1]}
	require.NoError(t, g.LoadRules(sagaPatch(g.world, editions...)))
	for _, owner := range sagaOwners {
		g.enter(owner)
	}
	return g
}

func (g *saga) n(text string) string { return strings.ReplaceAll(text, "~", g.edition) }

func (g *saga) enter(owner string) {
	template, _ := g.Template(g.n(map[bool]string{true: "hero~", false: "folk~"}[owner != "bo"]))
	g.owned(owner, template)
}

// move makes one random move. Some are refused, alike in every edition.
func (g *saga) move() {
	pick := func() gauge.Attributes { return g.byOwner(sagaOwners[g.random.IntN(len(sagaOwners))]) }
	a, other, x := pick(), pick(), float64(1+g.random.IntN(9))
	switch g.random.IntN(13) {
	case 0:
		g.set(a, g.n([]string{"Grit~", "Life~", "Gold~", "Mood~"}[g.random.IntN(4)]), 3*x)
	case 1:
		g.add(a, "gear", g.n(fmt.Sprintf("Power~ += base(Gold~) + Grit~@Ally * %g when Life~ > 20", x)))
	case 2:
		g.add(a, "gear", g.n("Mood~ += stacks(burn~) + stacks(smite~@Ally) + Power~{FIRE}"))
	case 3:
		require.NoError(g.t, a.Define(gauge.Attribute{Name: g.n("Gold~"), Max: gauge.Formula(g.n("Grit~ * 2"))}))
	case 4:
		g.link(a, "Ally", other)
	case 5:
		burn, _ := g.Effect(g.n("burn~"))
		g.apply(a, burn, gauge.Role(g.ID("caster"), other), gauge.Param(g.ID(g.n("heat~")), x))
	case 6:
		charm, _ := g.Effect(g.n("charm~"))
		g.apply(a, charm, gauge.Param(g.ID(g.n("low~")), x), gauge.Param(g.ID(g.n("high~")), x+5))
	case 7:
		smite, _ := g.Ability(g.n("smite~"))
		if err := a.Use(smite, gauge.Role(g.ID("foe"), other), gauge.Param(g.ID(g.n("force~")), x/4)); err != nil {
			require.ErrorIs(g.t, err, gauge.ErrRefused)
		}
	case 8:
		a.RemoveEqual(g.modifiers(g.n("Power~{FIRE} += 2"))[0])
	case 9:
		if owner := a.Owner(); x > 6 {
			require.NoError(g.t, a.Despawn())
			g.enter(owner)
		} else {
			a.SetSourceEnabled("gear", x > 3)
		}
	default:
		g.tick(time.Duration(x) * 300 * time.Millisecond)
	}
}

// numbers returns all that a player could see, under names without the edition.
func (g *saga) numbers() (lines []string) {
	for a := range slices.Values(g.Entities()) {
		lines = append(lines, fmt.Sprint(a, " ", a.Template().Name(), " ", a.Names()))
		for _, name := range sagaAttributes {
			id := g.ID(g.n(name))
			lines = append(lines, fmt.Sprint(a, " ", name, " ", a.Base(id), a.Get(id), a.Query(id, g.mask("FIRE"))))
		}
		for _, fx := range a.Effects() {
			lines = append(lines, fmt.Sprint(a, " ", fx.Name, " ", fx.Stacks, fx.Left, fx.Params, slices.Sorted(maps.Keys(fx.Roles))))
		}
	}
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], g.edition, "")
	}
	return lines
}

func TestRenamingEverythingChangesNoNumber(t *testing.T) {
	// Each route takes a game to a list of editions. With only the first, nothing is renamed, and that is what the other must match.
	for name, route := range map[string]func(g *saga, editions ...string) *saga{
		"a snapshot": func(g *saga, editions ...string) *saga {
			next := newSaga(g.t, 0, editions...)
			_, err := next.LoadSnapshot(bytes.NewReader(snapshot(g.world)))
			require.NoError(g.t, err)
			return next
		},
		"bases": func(g *saga, editions ...string) *saga {
			next := newSaga(g.t, 0, editions...)
			result, err := next.LoadBases(bytes.NewReader(savedBases(g.world)))
			require.NoError(g.t, err)
			require.Equal(g.t, sagaOwners, result.Restored)
			return next
		},
		"an export": func(g *saga, editions ...string) *saga {
			var zone bytes.Buffer
			require.NoError(g.t, g.Export(&zone, g.Entities()...))
			next := newSaga(g.t, 0, editions...)
			for _, a := range next.Entities() {
				require.NoError(g.t, a.Despawn())
			}
			_, err := next.Import(&zone)
			require.NoError(g.t, err)
			return next
		},
		"a hot reload": func(g *saga, editions ...string) *saga {
			require.NoError(g.t, g.LoadRules(sagaPatch(g.world, editions...)))
			g.edition = editions[len(editions)-1]
			return g
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(25) {
				play := func(editions ...string) (seen [][]string) {
					g := newSaga(t, seed, editions[0])
					for range 40 {
						g.move()
					}
					g = route(g, editions...)
					g.random = rand.New(rand.NewPCG(seed, 1))
					for range 15 {
						seen = append(seen, g.numbers())
						g.move()
					}
					return seen
				}
				require.Equal(t, play("_v1"), play("_v1", "_v2", "_v3"), "seed %d", seed)
			}
		})
	}
}

package replica_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// A game does random things to a world.
type game struct {
	world
	random                    *rand.Rand
	snapshot, bases, exported bytes.Buffer
	checkpoint                *gauge.Checkpoint
	history                   []string
}

func newGame(t *testing.T, seed uint64) *game {
	g := &game{world: newWorld(t), random: rand.New(rand.NewPCG(seed, 0))}
	g.OnChange(func(c gauge.Change) { _ = c.Entity.SetBaseByName("Gold", c.New) }, gauge.Key{Attribute: g.ID("Nausea")})
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the last moves: %q", g.history[max(0, len(g.history)-20):])
		}
	})
	return g
}

func pick[T any](g *game, items ...T) T { return items[g.random.IntN(len(items))] }

type move struct {
	name string
	do   func() error
}

// step makes one move. The engine refuses some, such as taking an owner id that is in use.
func (g *game) step() {
	for len(g.Entities()) < 3 {
		g.spawn("")
	}
	a := pick(g, g.Entities()...)
	m := pick(g, g.writes(a)...)
	if g.random.IntN(5) == 0 {
		m = pick(g, g.loads(a)...)
	}
	who := a.String()
	g.history = append(g.history, fmt.Sprint(m.name, " ", who, " ", m.do()))
}

func (g *game) writes(a gauge.Attributes) []move {
	attribute := pick(g, "Strength", "Strength", "Health", "Damage", "Gold")
	x := pick(g, 0, 10, 10, 12, -3.25, g.random.NormFloat64()*100)
	owner := pick(g, "a", "b", "c", "d", "e", "f", "ünï")
	poison, _ := g.Effect("poison")
	buff, _ := g.Effect(pick(g, "rage", "rage", "ring", "daze"))
	bash, _ := g.Ability("bash")
	hurry, _ := g.Instant("hurry")
	set := move{"set " + attribute, func() error { return a.SetBaseByName(attribute, x) }}
	return []move{
		set, set, set,
		{"spawn " + owner, func() error { return g.spawn("").SetOwner(owner) }},
		{"name " + owner, func() error { return a.SetOwner(owner) }},
		{"despawn", a.Despawn},
		{"link", func() error { return a.Link(g.ID("Leader"), pick(g, g.Entities()...)) }},
		{"define " + attribute, func() error { return a.Define(gauge.Attribute{Name: attribute, Max: gauge.Number(x)}) }},
		{"unequip", func() error { a.RemoveSource("gear"); return nil }},
		{"equip " + attribute, func() error {
			_, err := a.Add("gear", gauge.Modifier{Attribute: attribute, Tags: pick(g, "", "FIRE", "MELEE"), Value: gauge.Number(x)})
			return err
		}},
		{"poison", func() error { _, err := a.Apply(poison); return err }},
		{"apply " + buff.Name(), func() error { _, err := a.Apply(buff); return err }},
		{"bash", func() error { return a.Use(bash) }},
		{"hurry", func() error { _, err := a.Do(hurry); return err }},
		{"turn", func() error { return a.Advance(g.ID("turn"), 1) }},
		{"tick", func() error { _, err := g.Update(700 * time.Millisecond); return err }},
	}
}

func (g *game) loads(a gauge.Attributes) []move {
	return []move{
		{"reload", func() error { return g.LoadRules(rules(g.random.IntN(4))) }},
		{"save snapshot", func() error { g.snapshot.Reset(); return g.SaveSnapshot(&g.snapshot) }},
		{"load snapshot", func() error { _, err := g.LoadSnapshot(bytes.NewReader(g.snapshot.Bytes())); return err }},
		{"save bases", func() error { g.bases.Reset(); return g.SaveBases(&g.bases) }},
		{"load bases", func() error { _, err := g.LoadBases(bytes.NewReader(g.bases.Bytes())); return err }},
		{"checkpoint", func() error { g.checkpoint = &gauge.Checkpoint{}; return g.Checkpoint(g.checkpoint) }},
		{"restore", func() error { return g.Restore(g.checkpoint) }},
		{"export", func() error { g.exported.Reset(); return g.Export(&g.exported, a) }},
		{"import", func() error { _, err := g.Import(bytes.NewReader(g.exported.Bytes())); return err }},
	}
}

func TestMirrorsEqualTheEngineThroughRandomPlay(t *testing.T) {
	strong := func(a gauge.Attributes) bool { return a.GetByName("Strength") >= 10 }
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newGame(t, seed)
			options := []replica.Options{{}, {Keys: chosenKeys()}, {Include: strong}, {Keys: chosenKeys(), Include: strong}}
			streams := []*stream{g.stream(options[seed%4]), g.stream(options[(seed+2)%4])} // which share a watch
			for range 400 {
				g.step()
				switch s := pick(g, streams...); g.random.IntN(12) {
				case 0, 1, 2:
					g.history = append(g.history, "sync")
					s.sync()
				case 3:
					g.history = append(g.history, "delta in the middle of a tick")
					s.apply(s.Delta())
				case 4:
					late := &mirror.Mirror{}
					_, err := late.Apply(s.Full())
					require.NoError(t, err)
					require.Equal(t, contents(s.mirror), contents(late))
					s.mirror = pick(g, s.mirror, late)
				case 5:
					if len(streams) < 4 && g.random.IntN(20) == 0 {
						streams = append(streams, g.stream(pick(g, options...)))
					}
				}
			}
		})
	}
}

func TestBuffBarsEqualTheEngineThroughRandomPlay(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newGame(t, seed)
			s := g.stream(replica.Options{Keys: []mirror.Key{{Attribute: "Gold"}}, Effects: true})
			sent := g.Now()
			for range 400 {
				if g.step(); g.random.IntN(3) == 0 {
					g.history = append(g.history, "sync")
					dt := time.Duration(g.random.IntN(1e8))
					s.mirror.Advance(max(g.Now()-sent, -dt)) // a client cannot know that time went back
					s.pass(dt)
					sent = g.Now()
				}
			}
		})
	}
}

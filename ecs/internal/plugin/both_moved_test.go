package plugin_test

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/archegauge/arche-gauge/gauge"
)

// Pulse has a write field of each kind.
type Pulse struct {
	Whole    int           `gauge:"write=Whole"`
	Unsigned uint8         `gauge:"write=Unsigned"`
	Single   float32       `gauge:"write=Single"`
	Wait     time.Duration `gauge:"write=Wait,seconds"`
	Awake    bool          `gauge:"write=Awake"`
}

// Hearts writes the same attribute as Life.
type Hearts struct {
	Count int `gauge:"write=Health"`
}

func (g *game) shift(a gauge.Attributes, name string, by float64) {
	g.Helper()
	g.ok(a.SetBaseByName(name, a.Base(g.stats.ID(name))+by))
}

func TestAFieldAndItsBaseThatBothMovedBothCount(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Pulse](g))
		e, a := g.must(g.hero, is[Pulse]())
		*get[Pulse](g, e) = Pulse{50, 50, 50, 50 * time.Second, false}
		g.tick()
		for _, name := range []string{"Whole", "Unsigned", "Single", "Wait", "Awake"} {
			g.shift(a, name, -30)
		}
		*get[Pulse](g, e) = Pulse{51, 49, 50.5, 50250 * time.Millisecond, true}
		g.tick()
		assert.Equal(g, Pulse{21, 19, 20.5, 20250 * time.Millisecond, true}, *get[Pulse](g, e))
		assert.Equal(g, 1.0, a.GetByName("Awake"), "a bool wins")
	})
}

func TestAMoveOfTheBaseThatAnIntegerCannotShowStillCounts(t *testing.T) {
	conform(t, func(g *game) {
		g.ok(derive[Hearts](g))
		e, a := g.must(g.hero, is[Hearts]())
		get[Hearts](g, e).Count = 50
		g.tick()
		g.shift(a, "Health", 0.25)
		get[Hearts](g, e).Count++
		g.tick()
		assert.Equal(g, 51.25, a.GetByName("Health"))

		get[Hearts](g, e).Count = 0
		g.tick()
		assert.Zero(g, a.GetByName("Health"), "a field that moved alone is written as it is")
	})
}

func TestTwoComponentsThatWriteOneAttributeBothCount(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		g.ok(derive[Hearts](g))
		g.add(e, is[Hearts]())
		g.tick()
		get[Life](g, e).Current -= 30
		get[Hearts](g, e).Count -= 5
		g.tick()
		assert.Equal(g, 65.0, a.GetByName("Health"))
	})
}

func TestAFieldThatAListenerMovesKeepsWhatTheUpdateDid(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		burn, _ := g.stats.Effect("burn")
		_, err := a.Apply(burn)
		g.ok(err)
		cancel := g.stats.OnUpdate(func() { get[Life](g, e).Current += 2 })
		g.shift(a, "Health", -30)
		get[Life](g, e).Current--
		g.tick()
		cancel()
		assert.Equal(g, 100.0-30-1-5+2, a.GetByName("Health"))
		assert.Equal(g, 66.0, get[Life](g, e).Current)
	})
}

func TestANewComponentsValueIsNoDifference(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		g.remove(e, is[Life]())
		g.shift(a, "Health", -60)
		g.add(e, is[Life]())
		get[Life](g, e).Current = 30
		g.tick()
		assert.Equal(g, 30.0, a.GetByName("Health"))
	})
}

func TestEverySaveHoldsAFieldThatWasNotYetWrittenBack(t *testing.T) {
	conform(t, func(g *game) {
		e, a := living(g)
		g.ok(a.SetOwner("ada"))
		var checkpoint gauge.Checkpoint
		for name, form := range map[string]struct {
			save func(io.Writer) error
			load func(*bytes.Buffer) error
		}{
			"snapshot": {g.SaveSnapshot, func(b *bytes.Buffer) error { _, err := g.stats.LoadSnapshot(b); return err }},
			"bases":    {g.SaveBases, func(b *bytes.Buffer) error { _, err := g.stats.LoadBases(b); return err }},
			"json": {
				func(w io.Writer) error { return json.NewEncoder(w).Encode(g.adapter) },
				func(b *bytes.Buffer) error { return g.UnmarshalJSON(b.Bytes()) },
			},
			"checkpoint": {
				func(io.Writer) error { return g.Checkpoint(&checkpoint) },
				func(*bytes.Buffer) error { return g.Restore(&checkpoint) },
			},
		} {
			get[Life](g, e).Current = 100
			g.tick()
			g.shift(a, "Health", -30)
			get[Life](g, e).Current++
			var saved bytes.Buffer
			g.ok(form.save(&saved))
			get[Life](g, e).Current++
			g.tick()
			assert.Equal(g, 72.0, a.GetByName("Health"), "%s: the game goes on", name)

			g.ok(form.load(&saved))
			g.tick()
			assert.Equal(g, 71.0, get[Life](g, e).Current, name)
		}

		get[Life](g, e).Current = 12
		var export bytes.Buffer
		g.ok(g.Export(&export, a))
		arrived, err := newGame(g.T, g.blankCopy()).stats.Import(&export)
		g.ok(err)
		assert.Equal(g, 12.0, arrived[0].GetByName("Health"))
	})
}

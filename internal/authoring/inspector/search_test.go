package inspector

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestSearchFindsNamesAndTemplatesInAnyCase(t *testing.T) {
	g := newGame(t, Config{})
	g.spawn("hero", "")
	g.spawn("", "")
	for _, owner := range []string{"orc10", "Éowyn", "orc2", "big orc", "orc"} {
		g.spawn("hero", owner)
	}
	g.spawn("sword", "blade")
	for text, want := range map[string][]string{
		"":     {"big orc", "blade", "orc", "orc2", "orc10", "Éowyn", "hero#1", "entity#2"},
		"orc":  {"orc", "orc2", "orc10", "big orc"},
		"ORC":  {"orc", "orc2", "orc10", "big orc"},
		"+éO":  {"Éowyn"},
		"SWO":  {"blade"},
		"o%23": {"hero#1"},
		"enti": {"entity#2"},
		"elf":  nil,
	} {
		assert.Equal(t, want, g.find(text), text)
	}
}

func (g *game) crowd(n int) {
	for i := range n {
		g.spawn("hero", fmt.Sprint("Orc", i))
	}
}

func TestSearchOfACrowdIsSpreadOverUpdatesAndBounded(t *testing.T) {
	g := newGame(t, Config{})
	g.crowd(100_000)
	response, updates := g.serve(get("op=search&text=orc"))
	var got listing
	require.NoError(t, json.Unmarshal(response.Body.Bytes(), &got))
	assert.Equal(t, 100_000/scanPerStep, updates)
	assert.Len(t, got.Entities, maxListed)
	assert.Equal(t, listing{got.Entities, 100_000, 100_000, false}, got)
	assert.Equal(t, []string{"Orc99999"}, g.find("c99999"))
	assert.Less(t, testing.AllocsPerRun(1, func() { newSearch("elf1").step(g.e, g.ids) }), 20.0)

	g.queue.patience = 300 * time.Millisecond
	done := g.send(get("op=search"))
	g.awaitWaiting(1)
	g.update()
	require.NoError(t, json.Unmarshal((<-done).Body.Bytes(), &got))
	assert.Equal(t, listing{got.Entities, scanPerStep, scanPerStep, true}, got, "a game that pauses leaves what was found")
}

func TestTheBestMatchesAreListedWhereverTheyAreInACrowd(t *testing.T) {
	g := newGame(t, Config{})
	for i := 3 * scanPerStep; i > 0; i-- {
		g.spawn("hero", fmt.Sprint("npc", i))
	}
	assert.Equal(t, []string{"npc2", "npc20", "npc21"}, g.find("NPC2")[:3])
	assert.Equal(t, []string{"npc1", "npc2", "npc3"}, g.find("")[:3])
}

func TestAnIDNeverMeansAnotherEntity(t *testing.T) {
	g := newGame(t, Config{})
	var empty gauge.Checkpoint
	require.NoError(t, g.e.Checkpoint(&empty))
	for name, remove := range map[string]func(gauge.Attributes) error{
		"despawn":  gauge.Attributes.Despawn,
		"rollback": func(gauge.Attributes) error { return g.e.Restore(&empty) },
		"new run":  func(a gauge.Attributes) error { g.Attach(g.e, ""); return a.Despawn() },
	} {
		ada := g.spawn("hero", "ada")
		id := g.look("owner=ada").Entity.ID
		require.Equal(t, "ada", g.look("entity="+id).Entity.Name)
		require.NoError(t, remove(ada))
		heir := g.spawn("hero", "ada")
		assert.NotEqual(t, id, g.look("owner=ada").Entity.ID, name)
		assert.Nil(t, g.look("entity="+id).Entity, name)
		assert.Equal(t, g.ids.ref(heir), g.look("owner=ada&entity="+id).Entity.ref, "the owner id leads on to the heir")
		require.NoError(t, heir.Despawn())
	}
}

func TestIdleIDsAreForgottenAndUsedOnesKept(t *testing.T) {
	g := newGame(t, Config{})
	watched := g.spawn("", "")
	watchedID, idleID := g.ids.ref(watched).ID, g.ids.ref(g.spawn("", "")).ID
	for range 3 * generationSize {
		g.ids.ref(g.spawn("", ""))
		require.Equal(t, watchedID, g.ids.ref(watched).ID)
	}
	assert.False(t, g.ids.entity(idleID).Alive())
	assert.LessOrEqual(t, len(g.ids.young.ids)+len(g.ids.old.ids), 2*generationSize)
}

// BenchmarkLooking measures what one Update gains, among 100,000 entities.
func BenchmarkLooking(b *testing.B) {
	g := newGame(b, Config{})
	g.crowd(100_000)
	g.update()
	b.Run("nobody", func(b *testing.B) {
		for b.Loop() {
			g.Inspector.update()
		}
	})
	b.Run("frame", func(b *testing.B) {
		q := question{owner: "Orc7", attribute: "Health", log: []string{"0"}}
		for b.Loop() {
			_, _ = g.frame(q)
		}
	})
	for name, text := range map[string]string{"list": "", "search": "c999"} {
		b.Run(name, func(b *testing.B) {
			for s := newSearch(text); b.Loop(); {
				if s.step(g.e, g.ids); !s.found.Partial {
					s = newSearch(text)
				}
			}
		})
	}
}

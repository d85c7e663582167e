package gauge_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// warband is a boss and minions, whose owner ids, spawn order, link order and attribute ids all disagree.
func warband(t *testing.T) *world {
	w := warbandRules(t)
	minion, _ := w.Template("minion")
	w.set(w.owned("boss", nil), "Strength", 10)
	for _, owner := range []string{"", "cy", "ann", "", "bo"} {
		if a := w.spawn(minion); owner != "" {
			require.NoError(t, a.SetOwner(owner))
		}
	}
	w.tick(0)
	return w
}

func warbandRules(t *testing.T) *world {
	w := newWorld(t)
	w.template("minion", formula("Zeal", "Strength@Leader"), formula("Might", "Zeal + 1"), base("Loot", 0))
	return w
}

func (w *world) byOwner(id string) gauge.Attributes {
	w.t.Helper()
	a, ok := w.ByOwner(id)
	require.True(w.t, ok, id)
	return a
}

// enlist links the minions to the boss, last first.
func (w *world) enlist() {
	for _, a := range slices.Backward(w.Entities()) {
		if a.Template() != nil {
			w.link(a, "Leader", w.byOwner("boss"))
		}
	}
}

func namesOf(entities []gauge.Attributes) (names []string) {
	for _, a := range entities {
		names = append(names, a.String())
	}
	return names
}

func TestChangesComeInOneOrderWhateverLedToTheState(t *testing.T) {
	minions := []string{"ann", "bo", "cy", "minion#2", "minion#5"}
	var want []string
	for _, name := range minions {
		want = append(want, name+" Might 0", name+" Zeal 0", name+" Zeal 1", name+" Zeal 2")
	}
	for name, history := range map[string]func(*testing.T) *world{
		"plain": func(t *testing.T) *world {
			w := warband(t)
			w.enlist()
			return w
		},
		"with reads": func(t *testing.T) *world {
			w := warband(t)
			w.enlist()
			w.byOwner("bo").Query(w.ID("Zeal"), w.mask("MELEE"))
			w.byOwner("cy").GetByName("Might")
			return w
		},
		"through a snapshot": func(t *testing.T) *world {
			w, loaded := warband(t), warbandRules(t)
			w.enlist()
			_, err := loaded.LoadSnapshot(bytes.NewReader(snapshot(w)))
			require.NoError(t, err)
			return loaded
		},
		"after a rollback": func(t *testing.T) *world {
			w := warband(t)
			w.enlist()
			var c gauge.Checkpoint
			require.NoError(t, w.Checkpoint(&c))
			require.NoError(t, w.byOwner("ann").Despawn())
			require.NoError(t, w.byOwner("cy").SetOwner("abe"))
			w.tick(0)
			require.NoError(t, w.Restore(&c))
			return w
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := history(t)
			zeal := w.ID("Zeal")
			keys := []gauge.Key{{Attribute: zeal, Query: w.mask("MELEE")}, {Attribute: zeal}, {Attribute: zeal, Query: w.mask("FIRE")}, {Attribute: w.ID("Might")}}
			describe := func(c gauge.Change) string {
				return fmt.Sprint(c.Entity, " ", w.Name(c.Attribute), " ", uint64(c.Query))
			}
			var heard, tracked []string
			w.OnChange(func(c gauge.Change) { heard = append(heard, describe(c)) }, keys...)
			tracker, watch := w.Track(keys...), w.Watch(keys...)
			w.tick(0)
			heard = nil
			tracker.Clear()
			watch.Take()

			w.set(w.byOwner("boss"), "Strength", 20)
			w.byOwner("cy").GetByName("Zeal")
			w.tick(0)
			for _, c := range tracker.Changes() {
				tracked = append(tracked, describe(c))
			}
			require.Equal(t, want, heard, "listener")
			require.Equal(t, want, tracked, "tracker")
			require.Equal(t, minions, namesOf(watch.Take()), "watch")
		})
	}
}

func TestTrackersAndWatchesKeepTheOrderOverSeveralUpdates(t *testing.T) {
	w := warband(t)
	loot := gauge.Key{Attribute: w.ID("Loot")}
	tracker, watch := w.Track(loot), w.Watch(loot)
	watch.Take()
	for _, owner := range []string{"cy", "ann", "bo"} {
		w.set(w.byOwner(owner), "Loot", 1)
		w.tick(0)
	}
	var tracked []gauge.Attributes
	for _, c := range tracker.Changes() {
		tracked = append(tracked, c.Entity)
	}
	require.Equal(t, []string{"ann", "bo", "cy"}, namesOf(tracked))
	require.Equal(t, []string{"ann", "bo", "cy"}, namesOf(watch.Take()))
}

func TestTheNumberOfCoresDoesNotOrderChanges(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, cores := range []int{1, 4} {
		w := warbandRules(t)
		w.SetCores(cores)
		minion, _ := w.Template("minion")
		boss, crowd := w.spawn(nil), make([]gauge.Attributes, 20_000) // enough for Update to share out
		for i := range crowd {
			crowd[i] = w.spawn(minion)
		}
		var heard []gauge.Attributes
		w.OnChange(func(c gauge.Change) { heard = append(heard, c.Entity) }, gauge.Key{Attribute: w.ID("Might")})
		w.tick(0)
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(crowd)) {
			w.link(crowd[i], "Leader", boss)
		}
		w.tick(0)
		w.set(boss, "Strength", 5)
		w.tick(0)
		require.True(t, slices.Equal(crowd, heard), "on %d cores", cores)
	}
}

func TestSourcesAreListedAndWrittenInTheOrderOfLinking(t *testing.T) {
	w, loaded := warband(t), warbandRules(t)
	party := w.Entities()
	slices.Reverse(party)
	w.link(w.byOwner("boss"), "Party", party...)
	require.NoError(t, w.byOwner("ann").SetOwner("zed"), "an owner id given after the link does not move the source")
	_, err := loaded.LoadSnapshot(bytes.NewReader(snapshot(w)))
	require.NoError(t, err)

	want := []string{"minion#5", "minion#2", "cy", "boss", "bo", "zed"}
	for _, w := range []*world{w, loaded} {
		var written []gauge.Attributes
		for _, write := range w.do(w.byOwner("boss"), "Loot@Party += 1") {
			written = append(written, write.Entity)
		}
		require.Equal(t, want, namesOf(w.byOwner("boss").Sources(w.ID("Party"))))
		require.Equal(t, want, namesOf(written))
	}
}

func TestAfterARestoreAWatchListsJustTheEntitiesThatDiffer(t *testing.T) {
	w := warband(t)
	watch := w.Watch(gauge.Key{Attribute: w.ID("Loot")})
	w.tick(0)
	ann, cy := w.byOwner("ann"), w.byOwner("cy")
	var c gauge.Checkpoint
	require.NoError(t, w.Checkpoint(&c))
	w.set(ann, "Loot", 5)
	require.NoError(t, cy.Despawn())
	recruit := w.owned("dee", ann.Template())
	w.tick(0)
	watch.Take()

	require.NoError(t, w.Restore(&c))
	w.tick(0)
	listed := watch.Take()
	require.True(t, len(listed) == 3 && slices.Contains(listed, ann) && slices.Contains(listed, cy) && slices.Contains(listed, recruit), "it lists %v", listed)

	w.set(cy, "Loot", 1)
	w.tick(0)
	require.Equal(t, []string{"cy"}, namesOf(watch.Take()), "one that came back is watched again")
}

package replica_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// eachWay runs a test with all attributes and with chosen keys, on a world of ada and bob.
func eachWay(t *testing.T, test func(t *testing.T, s *stream, ada, bob gauge.Attributes)) {
	for name, keys := range map[string][]mirror.Key{"all": nil, "chosen": chosenKeys()} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			ada, bob := w.spawn("ada"), w.spawn("bob")
			s := w.stream(replica.Options{Keys: keys})
			require.Equal(t, s.want(), contents(s.mirror))
			test(t, s, ada, bob)
		})
	}
}

func TestOnlyNetChangesAreSent(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, ada, bob gauge.Attributes) {
		s.set(ada, "Strength", 11)
		s.set(bob, "Strength", 11)
		s.update()
		s.set(bob, "Strength", 10)
		require.NoError(t, s.spawn("mayfly").Despawn())
		s.spawn("")
		assert.Equal(t, []string{"ada"}, s.sync())
		assert.Equal(t, 110.0, s.mirror.Get(" ada ", " Health "))
		s.update()
		assert.Nil(t, s.Delta())
	})
}

func TestADespawnedEntityLeavesAndItsReadersFollow(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, ada, bob gauge.Attributes) {
		require.NoError(t, ada.Link(s.ID("Leader"), bob))
		s.sync()
		require.NoError(t, bob.Despawn())
		assert.Equal(t, []string{"ada", "bob"}, s.sync())
		assert.False(t, s.mirror.Has("bob"))
		assert.Zero(t, s.mirror.Get("bob", "Health"))
	})
}

func TestMirrorsGoBackWithEveryKindOfLoad(t *testing.T) {
	saves := map[string]func(*stream) (load func() error){
		"snapshot": func(s *stream) func() error {
			var save bytes.Buffer
			require.NoError(s.t, s.SaveSnapshot(&save))
			return func() error { _, err := s.LoadSnapshot(&save); return err }
		},
		"bases": func(s *stream) func() error {
			var save bytes.Buffer
			require.NoError(s.t, s.SaveBases(&save))
			return func() error { _, err := s.LoadBases(&save); return err }
		},
		"checkpoint": func(s *stream) func() error {
			var c gauge.Checkpoint
			require.NoError(s.t, s.Checkpoint(&c))
			return func() error { return s.Restore(&c) }
		},
	}
	for name, save := range saves {
		t.Run(name, func(t *testing.T) {
			eachWay(t, func(t *testing.T, s *stream, ada, bob gauge.Attributes) {
				load := save(s)
				s.set(ada, "Health", 40)
				s.set(ada, "Gold", 7)
				require.NoError(t, bob.Despawn())
				s.spawn("cy")
				s.sync()
				assert.Equal(t, 7.0, s.mirror.Get("ada", "Gold"))

				require.NoError(t, load())
				s.sync()
				assert.Equal(t, 100.0, s.mirror.Get("ada", "Health"))
				assert.NotContains(t, s.mirror.Keys("ada"), mirror.Key{Attribute: "Gold"})
				assert.Equal(t, name != "bases", s.mirror.Has("bob"))
				assert.Equal(t, name == "bases", s.mirror.Has("cy"))
			})
		})
	}
}

func TestAnImportedEntityAppears(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, _, _ gauge.Attributes) {
		other := newWorld(t)
		cy := other.spawn("cy")
		other.set(cy, "Health", 33)
		var zone bytes.Buffer
		require.NoError(t, other.Export(&zone, cy))
		_, err := s.Import(&zone)
		require.NoError(t, err)
		assert.Equal(t, []string{"cy"}, s.sync())
		assert.Equal(t, 33.0, s.mirror.Get("cy", "Health"))
	})
}

func TestAHotReloadAddsAndRemovesAttributes(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, _, _ gauge.Attributes) {
		for _, edition := range []int{1, 2} {
			require.NoError(t, s.LoadRules(rules(edition)))
			s.sync()
			_, lucky := s.mirror.Lookup("ada", mirror.Key{Attribute: "Luck"})
			assert.Equal(t, edition == 1, lucky)
		}
	})
}

func TestOwnerIDsMayComeLateAndChangeHands(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, ada, bob gauge.Attributes) {
		nameless := s.spawn("")
		s.set(bob, "Strength", 20)
		s.sync()
		require.NoError(t, nameless.SetOwner("cy"))
		assert.Equal(t, []string{"cy"}, s.sync())

		require.NoError(t, ada.SetOwner("swap"))
		require.NoError(t, bob.SetOwner("ada"))
		require.NoError(t, ada.SetOwner("bob"))
		s.sync()
		assert.Equal(t, 20.0, s.mirror.Get("ada", "Strength"))
		require.NoError(t, bob.Despawn())
		assert.Equal(t, []string{"ada"}, s.sync())
	})
}

func TestAValueSentInTheMiddleOfATickIsPutRight(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, _, _ gauge.Attributes) {
		cy := s.spawn("cy")
		s.set(cy, "Strength", 5)
		s.apply(s.Delta())
		s.set(cy, "Strength", 10)
		s.sync()
		assert.Equal(t, 10.0, s.mirror.Get("cy", "Strength"))
	})
}

func TestASenderMayStartOrReconsiderInTheMiddleOfATick(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, ada, _ gauge.Attributes) {
		s.sync()
		s.set(ada, "Strength", 5)
		second := s.stream(s.options)
		s.set(ada, "Strength", 10)
		assert.Equal(t, []string{"ada"}, second.sync())

		s.sync()
		s.set(ada, "Strength", 5)
		s.Reconsider(ada)
		s.apply(s.Delta())
		s.set(ada, "Strength", 10)
		assert.Equal(t, []string{"ada"}, s.sync())
	})
}

func TestAFullStateLeavesTheDeltasAsTheyWere(t *testing.T) {
	var deltas [2][]byte
	for joiners := range deltas {
		w := newWorld(t)
		ada := w.spawn("ada")
		s := w.stream(replica.Options{})
		w.set(ada, "Gold", 1)
		w.update()
		for range joiners {
			s.mirror = &mirror.Mirror{}
			s.apply(s.Full())
		}
		deltas[joiners] = s.Delta()
		s.apply(deltas[joiners])
		assert.Equal(t, s.want(), contents(s.mirror))
	}
	assert.Equal(t, deltas[0], deltas[1])
}

func TestUnusableKeysAreRefused(t *testing.T) {
	for want, keys := range map[string][]mirror.Key{
		"invalid key 0: the attribute name is blank":                     {{Attribute: " "}},
		`invalid key 0: Damage: unknown tag "FIER" (did you mean FIRE?)`: {{Attribute: "Damage", Query: "FIER"}},
		"invalid key 1: Health{} is given twice":                         {{Attribute: "Health"}, {Attribute: "Health "}},
	} {
		_, err := replica.NewSender(newWorld(t).Engine, replica.Options{Keys: keys})
		assert.ErrorIs(t, err, gauge.ErrInvalid)
		assert.EqualError(t, err, want)
	}
}

func TestAClosedSenderSendsNothing(t *testing.T) {
	eachWay(t, func(t *testing.T, s *stream, ada, _ gauge.Attributes) {
		s.spawn("cy")
		s.Close()
		s.Close()
		s.set(ada, "Strength", 1)
		s.update()
		s.Reconsider(ada)
		assert.Nil(t, s.Delta())
	})
}

func TestADeltaLooksOnlyAtChangedEntitiesAndAllocatesOnlyItself(t *testing.T) {
	w := newWorld(t)
	for i := range 1000 {
		w.spawn(fmt.Sprint("unit", i))
	}
	asked := 0
	s := w.stream(replica.Options{Keys: chosenKeys(), Include: func(gauge.Attributes) bool { asked++; return true }})
	w.update()
	s.Delta()

	some, strength, ticks := w.Entities()[:10], w.ID("Strength"), 0
	asked = 0
	allocations := testing.AllocsPerRun(20, func() {
		ticks++
		for _, a := range some {
			_ = a.SetBase(strength, float64(20+ticks))
		}
		w.update()
		s.Delta()
	})
	assert.Equal(t, ticks*len(some), asked)
	assert.Equal(t, 1.0, allocations)
}

func TestWithEnterByReconsiderThoseSentStayCurrentAndNobodyElseComesIn(t *testing.T) {
	w := newWorld(t)
	ada, bob := w.spawn("ada"), w.spawn("bob")
	s := w.stream(replica.Options{EnterByReconsider: true})
	var save bytes.Buffer
	require.NoError(t, w.SaveSnapshot(&save))
	tick := func() []string { w.update(); return s.apply(s.Delta()) }

	require.NoError(t, bob.Despawn())
	cy := w.spawn("cy") // in bob's place
	w.set(ada, "Strength", 11)
	assert.Equal(t, []string{"ada", "bob"}, tick())
	require.NoError(t, ada.SetOwner("Ada"))
	s.Reconsider(cy)
	tick()
	assert.Equal(t, s.want(), contents(s.mirror))

	require.NoError(t, ada.SetOwner("ada"))
	tick()
	_, err := w.LoadSnapshot(&save)
	require.NoError(t, err)
	tick()
	assert.Equal(t, []string{"ada"}, s.mirror.Owners())
	assert.Equal(t, 10.0, s.mirror.Get("ada", "Strength"))
}

func TestAPanicInIncludeIsReportedAndLosesNothing(t *testing.T) {
	w, broken := newWorld(t), false
	ada, bob := w.spawn("ada"), w.spawn("bob")
	var reports []error
	w.SetReportHandler(func(r gauge.Report) { reports = append(reports, r.Err) })
	s := w.stream(replica.Options{Include: func(a gauge.Attributes) bool {
		if broken && a == ada {
			panic("no position")
		}
		return true
	}})
	broken = true
	s.set(ada, "Strength", 11)
	s.set(bob, "Strength", 12)
	s.update()
	assert.Equal(t, []string{"ada", "bob"}, s.apply(s.Delta()))
	require.Len(t, reports, 1)
	assert.ErrorIs(t, reports[0], gauge.ErrPanic)

	ada = w.spawn("newcomer")
	w.spawn("second")
	assert.Equal(t, []string{"second"}, s.apply(s.Delta()))
	assert.Len(t, reports, 2)
}

func TestADeltaAfterARestoreLooksOnlyAtWhatDiffers(t *testing.T) {
	w, asked := newWorld(t), 0
	all := crowd(w, 500)
	s := w.stream(replica.Options{Include: func(gauge.Attributes) bool { asked++; return true }})
	var c gauge.Checkpoint
	require.NoError(t, w.Checkpoint(&c))
	w.set(all[7], "Strength", 3)
	s.sync()

	asked = 0
	require.NoError(t, w.Restore(&c))
	assert.Equal(t, []string{all[7].Owner()}, s.apply(s.Delta()))
	assert.Equal(t, 1, asked)
}

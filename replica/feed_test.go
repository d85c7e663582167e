package replica

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

func populate(t *testing.T, e *gauge.Engine, prefix string, n int) (all []gauge.Attributes) {
	for i := range n {
		a, err := e.Spawn(nil)
		require.NoError(t, err)
		require.NoError(t, a.SetOwner(fmt.Sprint(prefix, i)))
		all = append(all, a)
	}
	return all
}

func pay(t *testing.T, e *gauge.Engine, all []gauge.Attributes, gold float64) {
	for _, a := range all {
		require.NoError(t, a.SetBaseByName("Gold", gold))
	}
	_, err := e.Update(0)
	require.NoError(t, err)
}

func start(t *testing.T, e *gauge.Engine, options Options) *Sender {
	s, err := NewSender(e, options)
	require.NoError(t, err)
	return s
}

func TestSendersOfTheSameKeysShareOneWatchUntilTheLastCloses(t *testing.T) {
	e, gold, luck := gauge.New(), mirror.Key{Attribute: "Gold"}, mirror.Key{Attribute: "Luck"}
	all, open := populate(t, e, "p", 2), gauge.Local[feeds](e)
	first, second := start(t, e, Options{Keys: []mirror.Key{gold, luck}}), start(t, e, Options{Keys: []mirror.Key{luck, gold}})
	assert.Len(t, *open, 1)
	start(t, e, Options{Keys: []mirror.Key{gold}}).Close()
	first.Close()
	first.Close()
	pay(t, e, all, 1)
	assert.NotNil(t, second.Delta())
	second.Close()
	assert.Empty(t, *open)
}

func TestOtherSendersEntitiesCostOneQuestionEachOrNone(t *testing.T) {
	e := gauge.New()
	all := populate(t, e, "p", 1000)
	for enter, want := range map[bool]int{false: 1000, true: 10} {
		asked, sight := 0, 10
		s := start(t, e, Options{EnterByReconsider: enter, Include: func(a gauge.Attributes) bool { asked++; return a.Index() < all[sight].Index() }})
		asked = 0
		pay(t, e, all, float64(want))
		require.NotNil(t, s.Delta())
		assert.Equal(t, want, asked)
		assert.Less(t, cap(s.candidates), 40)

		sight = 12
		s.Reconsider(all[11])
		require.NotNil(t, s.Delta())
		assert.Len(t, s.byOwner, 11)
	}
}

func TestASenderThatIsNeverAskedKeepsTheLogShort(t *testing.T) {
	e := gauge.New()
	all := populate(t, e, "p", 10)
	idle, busy := start(t, e, Options{}), start(t, e, Options{})
	for tick := range 500 {
		pay(t, e, all[1:], float64(tick))
		require.NoError(t, populate(t, e, "mayfly", 1)[0].Despawn())
		busy.Delta()
		require.Less(t, len(busy.changes.log), 50)
	}
	require.NotNil(t, idle.Delta())
	assert.Len(t, idle.entities, 9)
}

func TestAPeakLeavesNoRoomBehind(t *testing.T) {
	e := gauge.New()
	few, s := populate(t, e, "p", 3), start(t, e, Options{Effects: true})
	crowd := populate(t, e, "extra", 5000)
	s.Delta()
	for _, a := range crowd {
		require.NoError(t, a.Despawn())
	}
	require.NoError(t, e.Compact())
	s.Delta()
	pay(t, e, few, 1)
	require.NotNil(t, s.Delta())
	assert.Len(t, s.entities, 3)
	assert.Less(t, cap(s.changes.log)+cap(s.changes.places)+cap(s.candidates)+cap(s.entities)+s.peak, 50)
}

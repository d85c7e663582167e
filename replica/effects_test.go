package replica_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

func (w world) apply(a gauge.Attributes, name string) {
	effect, _ := w.Effect(name)
	_, err := a.Apply(effect)
	require.NoError(w.t, err)
}

func (w world) use(a gauge.Attributes, name string) {
	ability, _ := w.Ability(name)
	require.NoError(w.t, a.Use(ability))
}

// pass lets time go by at both ends, and returns the message that the server then has.
func (s *stream) pass(dt time.Duration) []byte {
	_, err := s.Update(dt)
	require.NoError(s.t, err)
	s.mirror.Advance(dt)
	data := s.Delta()
	s.apply(data)
	s.checkEffects()
	return data
}

// checkEffects compares the mirror's buff bars with the engine's.
func (s *stream) checkEffects() {
	for _, owner := range s.mirror.Owners() {
		a, _ := s.ByOwner(owner)
		var want []mirror.Effect
		got := s.mirror.Effects(owner)
		for info := range a.EachEffect {
			fx := mirror.Effect{
				Name: info.Name, Stacks: info.Stacks, Outranked: info.Outranked, Endless: info.Endless,
				Left: info.Left, Clock: info.Clock, StepsLeft: info.StepsLeft, Rate: info.Rate,
			}
			if info.Ability != nil {
				fx.Ability = info.Ability.Name()
			}
			if i := len(want); i < len(got) && fx.Rate != 1 && (got[i].Left-fx.Left).Abs() <= time.Microsecond {
				fx.Left = got[i].Left
			}
			want = append(want, fx)
		}
		require.Equal(s.t, want, got, owner)
	}
}

func buffed(t *testing.T) (*stream, gauge.Attributes) {
	w := newWorld(t)
	ada := w.spawn("ada")
	w.spawn("bob")
	w.apply(ada, "ring")
	return w.stream(replica.Options{Keys: []mirror.Key{{Attribute: "Gold"}}, Effects: true}), ada
}

func TestABuffBarCountsDownWithoutMessages(t *testing.T) {
	s, ada := buffed(t)
	s.world.apply(ada, "rage")
	s.world.apply(ada, "rage")
	s.use(ada, "bash")
	require.NotNil(t, s.pass(0))
	for range 9 {
		s.set(ada, "Unsent", 1)
		s.Reconsider(ada)
		require.Nil(t, s.pass(time.Second/30))
	}
	require.Nil(t, s.pass(500*time.Millisecond-s.Now()))
	assert.Equal(t, []mirror.Effect{
		{Name: "ring", Stacks: 1, Endless: true, Rate: 1},
		{Name: "rage", Stacks: 2, Left: 9 * time.Second, Rate: 2},
		{Name: "bash", Ability: "bash", Stacks: 1, Left: 5500 * time.Millisecond, Rate: 1},
		{Name: "casting", Ability: "bash", Stacks: 1, Left: 500 * time.Millisecond, Rate: 1},
	}, s.mirror.Effects("ada"))

	s.set(ada, "Strength", 0) // which pauses the rage
	require.NotNil(t, s.pass(time.Second))
	require.Nil(t, s.pass(time.Second))
	assert.Equal(t, 9*time.Second, s.mirror.Effects("ada")[1].Left)
}

func TestALateJoinerGetsTheTimeThatIsLeftNow(t *testing.T) {
	s, ada := buffed(t)
	s.world.apply(ada, "rage")
	s.pass(0)
	require.Nil(t, s.pass(2*time.Second))
	s.mirror = &mirror.Mirror{}
	s.apply(s.Full())
	assert.Equal(t, 6*time.Second, s.mirror.Effects("ada")[1].Left)
}

func TestABuffBarGoesBackWithARestoreOrALoad(t *testing.T) {
	s, ada := buffed(t)
	s.world.apply(ada, "rage")
	s.pass(time.Second)
	var c gauge.Checkpoint
	var save bytes.Buffer
	require.NoError(t, s.Checkpoint(&c))
	require.NoError(t, s.SaveSnapshot(&save))

	s.pass(time.Second)
	require.NoError(t, s.Restore(&c))
	assert.Empty(t, s.apply(s.Delta()), "only the time differs")
	assert.Equal(t, 8*time.Second, s.mirror.Effects("ada")[1].Left)

	s.pass(2 * time.Second)
	_, err := s.LoadSnapshot(&save)
	require.NoError(t, err)
	s.pass(0)
	assert.Equal(t, 8*time.Second, s.mirror.Effects("ada")[1].Left)
}

func TestASenderThatDoesNotAskForEffectsSendsNone(t *testing.T) {
	asking, ada := buffed(t)
	plain := asking.stream(replica.Options{Keys: asking.options.Keys})
	plain.world.apply(ada, "rage")
	plain.update()
	assert.Nil(t, plain.Delta())
	assert.Equal(t, []byte{1, 2}, []byte{plain.Full()[0], asking.Delta()[0]})
}

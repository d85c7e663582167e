package replica_test

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/internal/exchange"
	"github.com/archegauge/arche-gauge/replica/internal/message"
	"github.com/archegauge/arche-gauge/replica/internal/patch"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// damages returns a message cut off at each length, and with each byte altered.
func damages(data []byte) (all [][]byte) {
	for i := range data {
		altered := slices.Clone(data)
		altered[i] ^= 1 << (i % 8)
		all = append(all, altered, data[:max(i, 1)])
	}
	return all
}

func resealed(data []byte) []byte {
	return message.Seal(slices.Clone(data[:max(len(data)-crc32.Size, 0)]))
}

// midFight returns a session with inputs on their way, and the server's next message.
func midFight(t *testing.T) (*session, []byte) {
	s := joined(t, 20, network{delay: 50 * ms})
	s.mash(time.Second)
	_ = s.predictor.Input([]byte("dash"))
	next, err := s.player.Message()
	require.NoError(t, err)
	return s, next
}

// refusesState checks that a message is an error, and leaves the client as it was.
func (s *session) refusesState(data []byte) error {
	s.Helper()
	checksum, now, reply := s.client.Checksum(), s.client.Now(), s.predictor.Message()
	corrected, err := s.predictor.Receive(data)
	require.Error(s, err)
	require.False(s, corrected)
	require.Equal(s, checksum, s.client.Checksum())
	require.Equal(s, now, s.client.Now())
	require.Equal(s, reply, s.predictor.Message())
	return err
}

func TestADamagedMessageChangesNothingAtEitherEnd(t *testing.T) {
	s, next := midFight(t)
	for _, data := range damages(next) {
		assert.ErrorIs(t, s.refusesState(data), mirror.ErrDamaged)
	}
	for _, data := range damages(s.predictor.Message()) {
		assert.ErrorIs(t, s.player.Receive(data), mirror.ErrDamaged)
	}
	s.requireAgreement()
	assert.Zero(t, s.corrections)
}

func TestAnIntactStateThatMakesNoSenseChangesNothing(t *testing.T) {
	s, next := midFight(t)
	genuine, err := exchange.DecodeState(next)
	require.NoError(t, err)
	forged := func(change func(*exchange.State)) []byte {
		m := genuine
		change(&m)
		return m.Encode()
	}
	whole := func(e *gauge.Engine, entities ...gauge.Attributes) []byte {
		var export bytes.Buffer
		require.NoError(t, e.Export(&export, entities...))
		return forged(func(m *exchange.State) { m.Base, m.Patch = 0, new(patch.Maker).Make(nil, export.Bytes()) })
	}
	other := heroEngine(t)
	poorer := spawnHero(t, other, "ada")
	nameless, err := other.Spawn(nil)
	require.NoError(t, err)
	stranger, err := other.Spawn(other.MustTemplate(gauge.TemplateSpec{Name: "stranger"}))
	require.NoError(t, err)
	require.NoError(t, stranger.SetOwner("x"))
	sender, err := replica.NewSender(other, replica.Options{})
	require.NoError(t, err)

	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"inputs that were never made": {forged(func(m *exchange.State) { m.Applied += 100 }), mirror.ErrDamaged},
		"inputs taken back":           {forged(func(m *exchange.State) { m.Applied = 0 }), mirror.ErrDamaged},
		"a time out of range":         {forged(func(m *exchange.State) { m.Time = -1 }), mirror.ErrDamaged},
		"an offset out of range":      {forged(func(m *exchange.State) { m.Offset = math.MinInt64 }), mirror.ErrDamaged},
		"a base that never came":      {forged(func(m *exchange.State) { m.Sequence, m.Base = 1000, 999 }), mirror.ErrMissed},
		"a patch without its base":    {forged(func(m *exchange.State) { m.Base = 0 }), mirror.ErrDamaged},
		"no state at all":             {forged(func(m *exchange.State) { m.Patch = []byte{0} }), gauge.ErrSave},
		"an entity without an owner":  {whole(other, poorer, nameless), gauge.ErrSave},
		"other rules":                 {whole(other, poorer, stranger), gauge.ErrSave},
		"the client's own message":    {s.predictor.Message(), mirror.ErrDamaged},
		"a sender's message":          {sender.Full(), mirror.ErrDamaged},
		"a later version":             {resealed(append([]byte{9}, next[1:]...)), mirror.ErrVersion},
	} {
		assert.ErrorIs(t, s.refusesState(c.data), c.want, name)
	}
	for length := range genuine.Patch {
		_ = s.refusesState(forged(func(m *exchange.State) { m.Patch = m.Patch[:length] }))
	}
	s.requireAgreement()
	assert.Zero(t, s.corrections)
}

func TestIntactInputsThatMakeNoSenseChangeNothing(t *testing.T) {
	s := joined(t, 21, network{delay: 50 * ms})
	dash := []exchange.Input{{Data: []byte("dash")}}
	for name, m := range map[string]exchange.Inputs{
		"a state that was never sent": {Heard: 1000, List: dash},
		"a gap in the inputs":         {Applied: 1, List: dash},
		"too many inputs":             {List: slices.Repeat(dash, exchange.MaxInputs+1)},
		"too large an input":          {List: append(dash, exchange.Input{Data: make([]byte, exchange.MaxInputSize+1)})},
		"a clock out of range":        {Clock: math.MaxInt64, List: dash},
	} {
		assert.ErrorIs(t, s.player.Receive(m.Encode()), mirror.ErrDamaged, name)
	}
	s.requireAgreement()
	assert.Empty(t, s.acted)
}

func TestAClientGainsNothingByLyingAboutTime(t *testing.T) {
	s := joined(t, 22, network{})
	m := exchange.Inputs{Clock: 70 * 365 * 24 * time.Hour}
	for i := range 100 {
		m.List = append(m.List, exchange.Input{Time: time.Duration(i) * 100 * ms, Data: []byte("strike")})
	}
	require.NoError(t, s.player.Receive(m.Encode()))
	before := s.server.Now()
	require.NoError(t, s.authority.Update(serverTick))
	assert.Equal(t, before+serverTick, s.server.Now())
	assert.Len(t, s.acted, 100)
	assert.Equal(t, 1.0, evaluate(t, heroOf(s.server), "stacks(frenzy)"), "one strike got past the cooldown")
}

func TestAnInputThatPanicsIsReportedOnceAtEachEnd(t *testing.T) {
	s := joined(t, 23, network{delay: 50 * ms})
	reports := map[*gauge.Engine]int{}
	for _, e := range []*gauge.Engine{s.server, s.client} {
		e.SetReportHandler(func(r gauge.Report) {
			assert.ErrorIs(t, r.Err, gauge.ErrPanic)
			reports[e]++
		})
	}
	assert.ErrorIs(t, s.predictor.Input([]byte("panic")), gauge.ErrPanic)
	s.input("dash")
	s.requireAgreement()
	assert.Equal(t, []int{1, 1}, []int{reports[s.server], reports[s.client]})
	assert.Zero(t, s.corrections)
}

func TestInputsPastTheLimitsAreDropped(t *testing.T) {
	assert.ErrorIs(t, newSession(t, 24, network{}).predictor.Input([]byte("dash")), gauge.ErrRefused, "before the first state")

	s := joined(t, 24, network{})
	assert.ErrorIs(t, s.predictor.Input(make([]byte, 257)), gauge.ErrLimit)
	for range 256 {
		assert.ErrorIs(t, s.predictor.Input(nil), gauge.ErrInvalid)
	}
	assert.ErrorContains(t, s.predictor.Input([]byte("dash")), "256 others still wait")
	s.requireAgreement()
	assert.Len(t, s.acted, 256)
	s.input("dash")
}

func TestAnEntityWithoutAnOwnerIdCannotBePredicted(t *testing.T) {
	server := heroEngine(t)
	_, err := server.Spawn(nil)
	require.NoError(t, err)
	player := replica.NewAuthority(server).Join(server.Entities, nil)
	require.NoError(t, player.Receive(exchange.Inputs{}.Encode()))
	_, err = player.Message()
	assert.ErrorContains(t, err, "needs an owner id")
}

package replica_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	rulefiles "github.com/archegauge/arche-gauge/rules"
)

const (
	ms         = time.Millisecond
	serverTick = 50 * ms
)

// A network says what happens to each message, in either direction.
type network struct {
	delay, jitter time.Duration
	loss, repeats float64
}

func badNetwork() network { return network{delay: 60 * ms, jitter: 90 * ms, loss: 0.1, repeats: 0.05} }

type packet struct {
	arrives time.Duration
	data    []byte
}

// A lane carries messages one way.
type lane struct {
	inFlight []packet
	bytes    int
}

// A session is a server and one client in one process. The server ticks at 20 Hz, and the client's frames are uneven.
type session struct {
	*testing.T
	network
	random         *rand.Rand
	server, client *gauge.Engine
	authority      *replica.Authority
	player         *replica.Player
	predictor      *replica.Predictor

	now, nextTick time.Duration
	up, down      lane
	// corrections does not count the first state.
	corrections int
	// onState runs after each message that reaches the client.
	onState func(data []byte, corrected bool)
	// acted has each input that the server carried out.
	acted []string
}

func heroEngine(t *testing.T) *gauge.Engine {
	e := gauge.New()
	e.SetReportHandler(func(r gauge.Report) { t.Errorf("report: %v", r) })
	require.NoError(t, rulefiles.Load(e, rulefiles.Files("testdata/hero.yaml")))
	return e
}

func spawnAs(e *gauge.Engine, template, owner string) (gauge.Attributes, error) {
	found, _ := e.Template(template)
	a, err := e.Spawn(found)
	if err != nil {
		return a, err
	}
	return a, a.SetOwner(owner)
}

// spawnHero makes a hero with twelve pieces of gear.
func spawnHero(t *testing.T, e *gauge.Engine, owner string) gauge.Attributes {
	hero, err := spawnAs(e, "hero", owner)
	require.NoError(t, err)
	var gear []gauge.Attributes
	for i := range 12 {
		item, err := spawnAs(e, "item", fmt.Sprint(owner, "/item", i))
		require.NoError(t, err)
		require.NoError(t, item.SetBaseByName("Armor", float64(10+7*i)))
		gear = append(gear, item)
	}
	require.NoError(t, hero.Link(e.ID("Gear"), gear...))
	return hero
}

// belongings lists a hero and all that the hero predicts.
func belongings(e *gauge.Engine, owner string) []gauge.Attributes {
	return slices.DeleteFunc(e.Entities(), func(a gauge.Attributes) bool { return !strings.HasPrefix(a.Owner(), owner) })
}

// press carries out an input, on the server and on the client alike.
func press(e *gauge.Engine, owner string, input []byte) error {
	hero, _ := e.ByOwner(owner)
	switch verb, object, _ := strings.Cut(string(input), " "); verb {
	case "sell":
		item, _ := e.ByOwner(owner + "/" + object)
		return item.Despawn()
	case "summon":
		if _, taken := e.ByOwner(owner + "/wolf"); taken || hero.GetByName("Gold") < 100 {
			return gauge.ErrRefused
		}
		wolf, err := spawnAs(e, "wolf", owner+"/wolf")
		return errors.Join(err, wolf.Link(e.ID("Master"), hero))
	case "hit":
		target, _ := e.ByOwner(object)
		hit, _ := e.Instant("hit")
		_, err := target.Do(hit, gauge.Param(e.ID("amount"), 10))
		return errors.Join(err, hero.Link(e.ID("Target"), target))
	case "panic":
		panic("the game's own bug")
	}
	ability, known := e.Ability(string(input))
	if !known {
		return gauge.ErrInvalid
	}
	return hero.Use(ability)
}

func newSession(t *testing.T, seed uint64, n network) *session {
	s := &session{T: t, network: n, random: rand.New(rand.NewPCG(seed, 1)), server: heroEngine(t), client: heroEngine(t)}
	s.authority = replica.NewAuthority(s.server)
	spawnHero(t, s.server, "ada")
	require.NoError(t, s.authority.Update(time.Minute)) // the two clocks have nothing to do with each other
	s.player = s.authority.Join(func() []gauge.Attributes { return belongings(s.server, "ada") }, func(input []byte) error {
		s.acted = append(s.acted, string(input))
		return press(s.server, "ada", input)
	})
	s.predictor = replica.NewPredictor(s.client, func(input []byte) error { return press(s.client, "ada", input) })
	return s
}

// joined returns a session whose client has its first state.
func joined(t *testing.T, seed uint64, n network) *session {
	s := newSession(t, seed, n)
	for !heroOf(s.client).Alive() {
		s.frame()
	}
	s.corrections = 0
	return s
}

func heroOf(e *gauge.Engine) gauge.Attributes {
	hero, _ := e.ByOwner("ada")
	return hero
}

func (s *session) send(l *lane, data []byte) {
	if data == nil {
		return
	}
	l.bytes += len(data)
	copies := 1
	if s.random.Float64() < s.loss {
		copies = 0
	} else if s.random.Float64() < s.repeats {
		copies = 2
	}
	for range copies {
		jitter := time.Duration(s.random.Int64N(int64(s.jitter) + 1))
		l.inFlight = append(l.inFlight, packet{s.now + s.delay + jitter, data})
	}
}

func (s *session) arrived(l *lane) (messages [][]byte) {
	slices.SortStableFunc(l.inFlight, func(a, b packet) int { return cmp.Compare(a.arrives, b.arrives) })
	for len(l.inFlight) > 0 && l.inFlight[0].arrives <= s.now {
		messages = append(messages, l.inFlight[0].data)
		l.inFlight = l.inFlight[1:]
	}
	return messages
}

// frame runs one frame of the client, after the server's ticks that fall in it.
func (s *session) frame() {
	dt := 12*ms + time.Duration(s.random.Int64N(int64(10*ms)))
	s.serve(dt)
	require.NoError(s, s.predictor.Update(dt))
	s.receive()
	s.send(&s.up, s.predictor.Message())
}

func (s *session) serve(dt time.Duration) {
	end := s.now + dt
	for ; s.nextTick <= end; s.nextTick += serverTick {
		s.now = s.nextTick
		for _, data := range s.arrived(&s.up) {
			require.NoError(s, s.player.Receive(data))
		}
		require.NoError(s, s.authority.Update(serverTick))
		data, err := s.player.Message()
		require.NoError(s, err)
		s.send(&s.down, data)
	}
	s.now = end
}

func (s *session) receive() {
	for _, data := range s.arrived(&s.down) {
		corrected, err := s.predictor.Receive(data)
		require.NoError(s, err)
		if corrected {
			s.corrections++
		}
		if s.onState != nil {
			s.onState(data, corrected)
		}
	}
}

func (s *session) wait(d time.Duration) {
	for end := s.now + d; s.now < end; {
		s.frame()
	}
}

// mash presses buttons about six times a second, ready or not, and returns them.
func (s *session) mash(d time.Duration) (pressed []string) {
	buttons := []string{"strike", "strike", "fireball", "dash", "ward", "renew"}
	for end := s.now + d; s.now < end; {
		s.frame()
		for s.random.IntN(11) == 0 {
			button := buttons[s.random.IntN(len(buttons))]
			if err := s.predictor.Input([]byte(button)); err != nil {
				require.ErrorIs(s, err, gauge.ErrRefused)
			}
			pressed = append(pressed, button)
		}
	}
	return pressed
}

func (s *session) input(text string) {
	s.Helper()
	require.NoError(s, s.predictor.Input([]byte(text)))
}

func (s *session) applyOnServer(effect string, args ...gauge.Arg) {
	found, _ := s.server.Effect(effect)
	_, err := heroOf(s.server).Apply(found, args...)
	require.NoError(s, err)
}

// requireAgreement lets the inputs arrive, brings the server to the client's present, and compares all of the state.
func (s *session) requireAgreement() {
	s.Helper()
	s.wait(2 * time.Second)
	var before gauge.Checkpoint
	require.NoError(s, s.server.Checkpoint(&before))
	_, err := s.server.Update(s.lead())
	require.NoError(s, err)
	require.Equal(s, stateOf(s.T, s.server), stateOf(s.T, s.client))
	require.NoError(s, s.server.Restore(&before))
}

// lead returns how far the client is ahead of the server, by a long effect that both have.
func (s *session) lead() time.Duration {
	left := func(e *gauge.Engine) time.Duration {
		effects := heroOf(e).Effects()
		return effects[slices.IndexFunc(effects, func(fx gauge.EffectInfo) bool { return fx.Name == "well_fed" })].Left
	}
	return left(s.server) - left(s.client)
}

func stateOf(t *testing.T, e *gauge.Engine) []byte {
	group := belongings(e, "ada")
	slices.SortFunc(group, func(a, b gauge.Attributes) int { return cmp.Compare(a.Owner(), b.Owner()) })
	var export bytes.Buffer
	require.NoError(t, e.Export(&export, group...))
	return export.Bytes()
}

func evaluate(t *testing.T, a gauge.Attributes, formula string) float64 {
	x, err := a.Eval(formula)
	require.NoError(t, err)
	return x
}

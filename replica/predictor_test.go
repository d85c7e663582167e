package replica_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/internal/exchange"
	rulefiles "github.com/archegauge/arche-gauge/rules"
)

func TestAnInputShowsItsCostCooldownAndBuffAtOnce(t *testing.T) {
	s := joined(t, 1, network{delay: 100 * ms})
	hero := heroOf(s.client)
	mana := hero.GetByName("Mana")
	s.input("ward")
	assert.Equal(t, mana-20, hero.GetByName("Mana"))
	assert.Equal(t, 8.0, evaluate(t, hero, "remaining(ward)"))
	assert.Equal(t, 1.0, evaluate(t, hero, "stacks(barrier)"))
	assert.ErrorIs(t, s.predictor.Input([]byte("ward")), gauge.ErrRefused)
	assert.Empty(t, s.acted)
}

func TestARightPredictionNeverShowsACorrection(t *testing.T) {
	for name, n := range map[string]network{
		"perfect":    {},
		"delay":      {delay: 300 * ms},
		"reordering": {delay: 20 * ms, jitter: 140 * ms},
		"loss":       {delay: 40 * ms, loss: 0.2},
		"everything": badNetwork(),
	} {
		t.Run(name, func(t *testing.T) {
			s := joined(t, 2, n)
			pressed := s.mash(15 * time.Second)
			s.requireAgreement()
			assert.Zero(t, s.corrections)
			assert.Equal(t, pressed, s.acted, "each input acts once, in order")
			assert.Greater(t, heroOf(s.client).GetByName("Dealt"), 1000.0)
		})
	}
}

func TestRatesRollsAndTriggersArePredictedToTheBit(t *testing.T) {
	s := newSession(t, 14, badNetwork())
	for _, e := range []*gauge.Engine{s.server, s.client} {
		require.NoError(t, rulefiles.Load(e, rulefiles.Files("testdata/intricate.yaml")))
		require.NoError(t, e.Seed(7))
	}
	s.wait(time.Second)
	s.mash(10 * time.Second)
	s.requireAgreement()
	assert.Equal(t, 1, s.corrections, "only the first state")
	assert.Less(t, evaluate(t, heroOf(s.client), "Durability@Gear"), 1190.0)
}

func TestARightPredictionKeepsEveryHandleAndLoadsNothing(t *testing.T) {
	s := joined(t, 3, badNetwork())
	s.client.OnLoad(func([]gauge.Attributes) { t.Error("a load was heard") })
	s.input("renew")
	before := heroOf(s.client).Effects()
	s.wait(time.Second)
	after := heroOf(s.client).Effects()
	require.Len(t, after, len(before))
	for i := range before {
		assert.True(t, before[i].Instance == after[i].Instance, before[i].Name)
	}
}

func TestAWrongPredictionIsGoneWithTheNextMessage(t *testing.T) {
	for seed := range uint64(8) {
		s := joined(t, seed, badNetwork())
		hero := heroOf(s.client)
		s.applyOnServer("stun")
		stunned := s.server.Now()
		s.input("ward")
		require.Equal(t, 1.0, evaluate(t, hero, "stacks(barrier)"))

		informed := false
		s.onState = func(data []byte, _ bool) {
			state, err := exchange.DecodeState(data)
			require.NoError(t, err)
			informed = informed || state.Time > stunned
			require.Equal(t, informed, evaluate(t, hero, "stacks(barrier) + stacks(ward)") == 0)
		}
		s.requireAgreement()
		assert.True(t, informed)
		assert.Equal(t, 1, s.corrections)
		assert.True(t, hero == heroOf(s.client), "the handle stays")
	}
}

func TestWhatTheClientWronglyRefusedStillHappens(t *testing.T) {
	s := joined(t, 4, network{delay: 100 * ms})
	s.applyOnServer("stun")
	s.wait(500 * ms)
	heroOf(s.server).Dispel("stun")
	require.ErrorIs(t, s.predictor.Input([]byte("ward")), gauge.ErrRefused)
	s.requireAgreement()
	assert.Equal(t, 1.0, evaluate(t, heroOf(s.client), "stacks(barrier)"))
}

func TestTheClientHearsEachEventOnce(t *testing.T) {
	s := joined(t, 5, badNetwork())
	listen := func(e *gauge.Engine) map[string]int {
		heard := map[string]int{}
		e.OnAbility(func(event gauge.AbilityEvent) { heard[fmt.Sprint(event.Ability.Name(), event.Kind)]++ })
		e.OnEffect(func(event gauge.EffectEvent) {
			if name := event.Effect.Name(); name != "regeneration" && name != "swinging" { // these never end
				heard[fmt.Sprint(name, event.Kind)] += max(event.Periods, 1)
			}
		})
		e.OnChange(func(c gauge.Change) { heard[e.Name(c.Attribute)] += int(c.New) - int(c.Old) },
			gauge.Key{Attribute: e.ID("Dealt")}, gauge.Key{Attribute: e.ID("Gold")})
		return heard
	}
	onServer, onClient := listen(s.server), listen(s.client)
	for round := range 5 {
		// The server does what the client cannot foresee, so that there are corrections between the events.
		require.NoError(t, heroOf(s.server).SetBaseByName("Gold", float64(2000+round)))
		s.mash(time.Second)
	}
	s.wait(12 * time.Second)
	assert.Equal(t, 5, s.corrections)
	assert.Greater(t, len(onServer), 10)
	assert.Equal(t, onServer, onClient)
}

func TestAReplayLeavesTheClientsOtherEntitiesAlone(t *testing.T) {
	s := joined(t, 6, badNetwork())
	_, err := spawnAs(s.server, "dummy", "dummy")
	require.NoError(t, err)
	dummy, err := spawnAs(s.client, "dummy", "dummy")
	require.NoError(t, err)
	meal, _ := s.client.Effect("well_fed")
	_, err = dummy.Apply(meal)
	require.NoError(t, err)
	start, frames := s.client.Now(), s.now

	s.input("hit dummy")
	s.applyOnServer("stun")
	s.wait(time.Second)
	assert.Equal(t, 99990.0, dummy.GetByName("Health"))
	assert.Equal(t, 1800*time.Second-(s.client.Now()-start), dummy.Effects()[0].Left)
	assert.InDelta(t, s.now-frames, s.client.Now()-start, float64(300*ms))
	assert.Equal(t, 99990.0, evaluate(t, heroOf(s.client), "Health@Target"), "the link stays")
	assert.Equal(t, 1, s.corrections)
}

func TestAnEffectThatEndsWithAnOutsiderRunsUntilTheServerEndsIt(t *testing.T) {
	s := joined(t, 7, badNetwork())
	witch, err := spawnAs(s.server, "dummy", "witch")
	require.NoError(t, err)
	s.applyOnServer("curse", gauge.Role(s.server.ID("caster"), witch))
	s.mash(2 * time.Second)
	assert.Equal(t, 1.0, evaluate(t, heroOf(s.client), "stacks(curse)"))
	assert.Equal(t, 1200.0, heroOf(s.client).GetByName("Gold"))
	require.NoError(t, witch.Despawn())
	s.requireAgreement()
	assert.Equal(t, 1201.0, heroOf(s.client).GetByName("Gold"))
	assert.Equal(t, 2, s.corrections)
}

func TestSpawnsAndDespawnsArePredicted(t *testing.T) {
	s := joined(t, 8, badNetwork())
	s.input("summon")
	s.input("sell item3")
	wolf, _ := s.client.ByOwner("ada/wolf")
	s.requireAgreement()
	assert.True(t, wolf.Alive())
	assert.Zero(t, s.corrections)

	s.input("sell wolf")
	s.wait(time.Second)
	require.NoError(t, heroOf(s.server).SetBaseByName("Gold", 0))
	s.input("summon")
	wolf, _ = s.client.ByOwner("ada/wolf")
	require.True(t, wolf.Alive())
	s.requireAgreement()
	assert.False(t, wolf.Alive(), "the server refused it")
}

func TestEntitiesComeAndGoAsTheServerListsThem(t *testing.T) {
	s := joined(t, 9, badNetwork())
	lost, _ := s.server.ByOwner("ada/item0")
	require.NoError(t, lost.Despawn())
	found, err := spawnAs(s.server, "item", "ada/ring")
	require.NoError(t, err)
	gear := s.server.ID("Gear")
	require.NoError(t, heroOf(s.server).Link(gear, append(heroOf(s.server).Sources(gear), found)...))
	s.requireAgreement()
	assert.Equal(t, 1, s.corrections)
}

func TestPredictionRecoversFromTroubleWithTime(t *testing.T) {
	for name, trouble := range map[string]func(s *session){
		"an outage": func(s *session) {
			s.loss = 1
			s.mash(5 * time.Second)
			assert.LessOrEqual(s, s.lead(), time.Duration(0), "the client's time stands still")
			s.loss = 0
		},
		"a slower route": func(s *session) { s.delay += 400 * ms },
		"a client that froze": func(s *session) {
			s.serve(4 * time.Second)
			s.receive()
		},
		"a client that stuttered": func(s *session) {
			s.serve(700 * ms)
			s.receive()
			require.NoError(s, s.predictor.Update(700*ms))
		},
		"a server that froze": func(s *session) {
			s.nextTick += 2 * time.Second
			s.mash(2 * time.Second)
		},
		"a server that rolled back": func(s *session) {
			var past gauge.Checkpoint
			require.NoError(s, s.server.Checkpoint(&past))
			s.mash(4 * time.Second)
			require.NoError(s, s.server.Restore(&past))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := joined(t, 10, network{delay: 40 * ms, jitter: 20 * ms})
			trouble(s)
			s.mash(4 * time.Second)
			s.corrections = 0
			s.mash(2 * time.Second)
			s.requireAgreement()
			assert.Zero(t, s.corrections)
			assert.Less(t, s.lead(), s.delay+700*ms)
		})
	}
}

func TestOnAGoodNetworkTheServerHoldsInputsOnlyBriefly(t *testing.T) {
	s := joined(t, 11, network{delay: 20 * ms})
	s.wait(18 * time.Second)
	assert.Less(t, s.lead(), 150*ms)
}

func TestInputsOfSeveralPlayersActInOrderOfTheirTimes(t *testing.T) {
	server := heroEngine(t)
	authority := replica.NewAuthority(server)
	var acted []string
	join := func(name string, times ...time.Duration) *replica.Player {
		player := authority.Join(server.Entities, func([]byte) error {
			acted = append(acted, fmt.Sprint(name, " ", server.Now()))
			return nil
		})
		var m exchange.Inputs
		for _, at := range times {
			m.List = append(m.List, exchange.Input{Time: at})
		}
		require.NoError(t, player.Receive(m.Encode()))
		return player
	}
	require.NoError(t, authority.Update(100*ms))
	join("ada", 130*ms, 110*ms, 170*ms)
	join("bob", 20*ms, 120*ms, 130*ms, time.Hour)
	join("cy", 105*ms).Leave()
	assert.ErrorIs(t, authority.Update(-1), gauge.ErrInvalid)
	require.NoError(t, authority.Update(50*ms))
	assert.Equal(t, []string{"bob 100ms", "bob 120ms", "ada 130ms", "ada 130ms", "bob 130ms", "bob 130ms"}, acted)
	assert.Equal(t, 150*ms, server.Now())
}

func TestAListenerMayMakeAnInput(t *testing.T) {
	s := joined(t, 12, badNetwork())
	strike, _ := s.client.Ability("strike")
	s.client.OnUpdate(func() {
		if ready, _ := heroOf(s.client).Readiness(strike); ready.Refusal == "" {
			s.input("strike")
		}
	})
	s.wait(4 * time.Second)
	assert.Greater(t, len(s.acted), 5)
	assert.Zero(t, s.corrections)
}

func TestBytesASecondOfPrediction(t *testing.T) {
	for _, c := range []struct {
		name string
		network
		busy bool
	}{
		{"idle, 50 ms each way", network{delay: 50 * ms}, false},
		{"fighting, 50 ms each way", network{delay: 50 * ms}, true},
		{"fighting, 60 to 150 ms, 10% lost", badNetwork(), true},
	} {
		const seconds = 20
		s := joined(t, 13, c.network)
		s.wait(time.Second)
		s.up.bytes, s.down.bytes = 0, 0
		if c.busy {
			s.mash(seconds * time.Second)
		} else {
			s.wait(seconds * time.Second)
		}
		t.Logf("%s: %d B/s down, %d B/s up, the client %v ahead; whole states would take %d B/s",
			c.name, s.down.bytes/seconds, s.up.bytes/seconds, s.lead().Round(10*ms), 20*len(stateOf(t, s.server)))
		assert.Less(t, s.down.bytes/seconds, 5000, c.name)
	}
}

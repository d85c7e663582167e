package replica_test

import (
	"bytes"
	"encoding/hex"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/internal/exchange"
)

// The golden file has one message a line, in hex. Between them they use every
// action and form. If these bytes have to change, so does the version.
func TestVersion1KeepsItsBytes(t *testing.T) {
	w := newWorld(t)
	ada, bob := w.spawn("ada"), w.spawn("bob")
	s := w.stream(replica.Options{Keys: chosenKeys()})
	sent := []string{hex.EncodeToString(s.Full())}
	tick := func() {
		w.update()
		sent = append(sent, hex.EncodeToString(s.Delta()))
	}
	var save bytes.Buffer
	require.NoError(t, w.SaveBases(&save))
	for _, x := range []float64{-7, 0.5, 0.25, 0.125, 0.0625, 0.03125, math.Pi} {
		w.set(ada, "Gold", x)
		tick()
	}
	require.NoError(t, bob.Despawn())
	w.spawn("cy")
	_, err := w.LoadBases(&save)
	require.NoError(t, err)
	tick()

	s.matchGolden("testdata/version1.hex", sent)
}

func TestVersion2KeepsItsBytes(t *testing.T) {
	s, ada := buffed(t)
	bob, _ := s.ByOwner("bob")
	sent := []string{hex.EncodeToString(s.Full())}
	for _, act := range []func(){
		func() { s.world.apply(ada, "rage"); s.world.apply(ada, "ring") },
		func() { s.use(bob, "bash"); s.world.apply(bob, "daze") },
		func() { s.set(ada, "Strength", 2.5); s.set(ada, "Gold", 7) },
		func() { require.NoError(t, bob.Despawn()); s.world.apply(s.spawn("cy"), "poison") },
		func() { ada.Dispel("rage"); ada.Dispel("ring") },
	} {
		act()
		_, err := s.Update(250 * time.Millisecond)
		require.NoError(t, err)
		sent = append(sent, hex.EncodeToString(s.Delta()))
	}
	s.matchGolden("testdata/version2.hex", sent)
	s.checkEffects()
}

// matchGolden compares messages with a file's, and applies all but the first, which is the full state.
func (s *stream) matchGolden(path string, sent []string) {
	golden, err := os.ReadFile(path)
	require.NoError(s.t, err)
	lines := strings.Fields(string(golden))
	require.Equal(s.t, lines, sent)
	for _, line := range lines[1:] {
		data, err := hex.DecodeString(line)
		require.NoError(s.t, err)
		s.apply(data)
	}
	assert.Equal(s.t, s.want(), contents(s.mirror))
}

// The golden file has the client's and the server's message of each tick, by turns. A patch holds
// an export, whose format may move on, so those of the file are only read and not compared.
func TestPredictionVersion1KeepsItsBytes(t *testing.T) {
	golden, err := os.ReadFile("testdata/prediction1.hex")
	require.NoError(t, err)
	var messages [][]byte
	for _, line := range strings.Fields(string(golden)) {
		data, err := hex.DecodeString(line)
		require.NoError(t, err)
		messages = append(messages, data)
	}
	require.Len(t, messages, 24)

	server, _ := buffed(t)
	client := newWorld(t)
	bash := func(w world) func([]byte) error {
		return func([]byte) error {
			ada, _ := w.ByOwner("ada")
			w.use(ada, "bash")
			return nil
		}
	}
	authority := replica.NewAuthority(server.Engine)
	player := authority.Join(server.Entities, bash(server.world))
	predictor := replica.NewPredictor(client.Engine, bash(client))
	for tick := range len(messages) / 2 {
		if tick == 2 {
			require.NoError(t, predictor.Input([]byte("bash")))
		}
		inputs, state := messages[2*tick], messages[2*tick+1]
		require.Equal(t, inputs, predictor.Message())
		require.NoError(t, player.Receive(inputs))
		require.NoError(t, authority.Update(100*time.Millisecond))

		data, err := player.Message()
		require.NoError(t, err)
		fresh, err := exchange.DecodeState(data)
		require.NoError(t, err)
		recorded, err := exchange.DecodeState(state)
		require.NoError(t, err)
		fresh.Patch = recorded.Patch
		require.Equal(t, state, fresh.Encode())

		require.NoError(t, predictor.Update(100*time.Millisecond))
		corrected, err := predictor.Receive(state)
		require.NoError(t, err)
		assert.Equal(t, tick == 0, corrected)
	}
	ada, _ := client.ByOwner("ada")
	assert.Equal(t, 1.0, evaluate(t, ada, "stacks(bash)"))
}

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

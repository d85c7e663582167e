package replica_test

import (
	"bytes"
	"encoding/hex"
	"math"
	"os"
	"strings"
	"testing"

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

	golden, err := os.ReadFile("testdata/version1.hex")
	require.NoError(t, err)
	lines := strings.Fields(string(golden))
	require.Equal(t, lines, sent)
	for _, line := range lines[1:] {
		data, err := hex.DecodeString(line)
		require.NoError(t, err)
		s.apply(data)
	}
	assert.Equal(t, s.want(), contents(s.mirror))
}

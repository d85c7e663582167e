package gauge_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestTheHashRollsBackIntoATriggersCooldown(t *testing.T) {
	s := newScene(t, "templates: {hero: {triggers: [{after: ping, cooldown: 1s, do: Procs += 1}]}}")
	s.run(s.a("hero"), "ping")
	s.tick(0)
	before := s.Hash()
	var c gauge.Checkpoint
	require.NoError(t, s.Checkpoint(&c))
	s.tick(2 * time.Second)
	require.NotEqual(t, before, s.Hash())
	require.NoError(t, s.Restore(&c))
	require.Equal(t, before, s.Hash())
}

func TestANegativeZeroParameterKeepsItsChecksumAcrossASnapshot(t *testing.T) {
	s := newScene(t, "effects: {given: {params: {x: 1}}, rolled: {params: {x: -Armour}}}")
	a := s.a("unit")
	s.give(a, "given", s.param("x", math.Copysign(0, -1)))
	s.give(a, "rolled")
	checksum, hash := s.Checksum(), s.Hash()
	_, err := s.LoadSnapshot(bytes.NewReader(snapshot(s.world)))
	require.NoError(t, err)
	require.Equal(t, checksum, s.Checksum())
	require.Equal(t, hash, s.Hash())
}

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Replays and lockstep games depend on these bits. The state's checksum also
// moves with the snapshot format; that of the values only with the arithmetic,
// the rules of evaluation or the scenario. `go run ./internal/testing/samebits` prints the line.
func TestTheScenarioKeepsItsBits(t *testing.T) {
	got, err := play(seed, ticks)
	require.NoError(t, err)
	assert.Equal(t, "state 4be420cc658cf69c, 5412000 values 09506b11a4f9b04e", got.String())
}

// These also move with the generator, and with the order in which rules act.
func TestTheFightKeepsItsBits(t *testing.T) {
	got, err := fight(seed, ticks)
	require.NoError(t, err)
	assert.Equal(t, "state a1741db9186f277a, 236455 values 3eda0963f51ee0fc", got.String())
}

func TestTheTacticsKeepTheirBits(t *testing.T) {
	got, err := tactics(seed, ticks)
	require.NoError(t, err)
	assert.Equal(t, "state 493431f116c5f844, 101743 values 4199131af2de52c6", got.String())
}

func TestBothChecksumsFollowThePlay(t *testing.T) {
	for _, scenario := range []func(uint64, int) (result, error){play, fight, tactics} {
		one, err := scenario(1, 10)
		require.NoError(t, err)
		other, err := scenario(2, 10)
		require.NoError(t, err)
		assert.NotEqual(t, one.state, other.state)
		assert.NotEqual(t, one.values, other.values)
	}
}

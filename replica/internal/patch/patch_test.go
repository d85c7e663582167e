package patch

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func noise(r *rand.Rand, n, kinds int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.IntN(kinds))
	}
	return data
}

func TestAPatchGivesBackItsTarget(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var maker Maker
	for range 1000 {
		kinds := []int{1, 2, 256}[r.IntN(3)]
		base := noise(r, r.IntN(300), kinds)
		target := slices.Clone(base)
		for range r.IntN(6) {
			from := r.IntN(len(target) + 1)
			to := min(from+r.IntN(40), len(target))
			target = slices.Replace(target, from, to, noise(r, r.IntN(40), kinds)...)
		}
		got, err := Apply(base, maker.Make(base, target), len(target))
		require.NoError(t, err)
		require.True(t, bytes.Equal(target, got))
	}
}

func TestAPatchCostsWhatChanged(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	base := noise(r, 100_000, 256)
	for name, c := range map[string]struct {
		target []byte
		most   int
	}{
		"nothing":             {base, 5},
		"a number":            {slices.Concat(base[:500], noise(r, 4, 256), base[504:]), 14},
		"a number that grew":  {slices.Concat(base[:500], noise(r, 5, 256), base[504:]), 15},
		"a record that came":  {slices.Concat(base[:500], noise(r, 60, 256), base[500:]), 72},
		"a record that went":  {slices.Concat(base[:500], base[900:]), 12},
		"two halves, swapped": {slices.Concat(base[50_000:], base[:50_000]), 16},
	} {
		assert.LessOrEqual(t, len(new(Maker).Make(base, c.target)), c.most, name)
	}
}

func TestAPatchCannotReachOutsideItsBaseOrPastTheLimit(t *testing.T) {
	base := make([]byte, 100)
	step := func(shift int64, length uint64) []byte {
		return binary.AppendUvarint(binary.AppendVarint([]byte{1}, shift), length)
	}
	for name, patch := range map[string][]byte{
		"before the start": step(-1, 1),
		"past the end":     step(50, 51),
		"a huge length":    step(1, math.MaxUint64),
		"a huge shift":     append(step(0, 10), step(math.MaxInt64, 1)...),
		"cut off":          {1},
		"bytes it lacks":   {2, 0},
		"too many bytes":   append(step(0, 100), bytes.Repeat(step(-100, 100), 10)...),
	} {
		_, err := Apply(base, append([]byte{0}, patch...), 1000) // with no new bytes
		assert.Error(t, err, name)
	}
}

package act

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/core/compile"
)

func TestATableHoldsWhatAMapDoesThroughRemovals(t *testing.T) {
	var flat table[int]
	plain := map[uint32]int{}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		key := 1 + random.Uint32N(90)
		if _, has := plain[key]; has {
			flat.remove(key)
			delete(plain, key)
		} else {
			*flat.ensure(key) = i
			plain[key] = i
		}
		require.Equal(t, len(plain), flat.used)
		for key, value := range plain {
			require.Equal(t, value, *flat.find(key))
		}
	}
	require.LessOrEqual(t, len(flat.cells), 128)
}

func TestInstancesForDifferentEntitiesAreInDifferentListsOfPeers(t *testing.T) {
	rule := &compile.EffectRule{Names: []ID{7}, Per: 0}
	keys := map[compile.ListKey]bool{}
	for slot := range uint32(2000) {
		keys[peersKey(rule, EntityAt(slot+1, 1))] = true
	}
	require.Greater(t, len(keys), 1990)
}

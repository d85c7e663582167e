package gauge_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestWritesThroughAnAliasCountTowardsTheLimitOfAChain(t *testing.T) {
	again := "    - do self fork $n=$n+1 when $n < 6\n"
	s := newScene(t, "instants:\n  fork:\n"+strings.Repeat("    - Mana@Crowd += 1\n", 50)+again+again)
	a, crowd := s.a("unit"), make([]gauge.Attributes, 1000)
	for i := range crowd {
		crowd[i] = s.a("unit")
	}
	s.link(a, "Crowd", crowd...)
	logged := 0
	s.OnRun(func(r gauge.Run) { logged += len(r.Writes) })
	s.run(a, "fork", s.param("n", 1))
	s.DeliverRuns()
	require.Less(t, logged, 2_000_000)
	s.reported(gauge.ErrLimit)
}

package gauge_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const sentryRules = `
templates: {unit: {attributes: {A: 0, B: A * 2, Ends: 0, Rises: 0}}}
effects:
  limited: {params: {most: 5}, stacking: refresh, until: B > $most, on_end: Ends += 1}
  wary:
    stacking: strongest
    params: {most: 5}
    rank: $most
    duration: 2
    triggers: [{becomes: A > $most, every: 1s, do: [Rises += 1, $most += 1]}, {becomes: B == 4, do: A += 1}]
`

func TestTheConditionsOfACrowdTurnAsThoseOfOneEntityDo(t *testing.T) {
	quick, general := newScene(t, sentryRules), newScene(t, sentryRules)
	general.TakeNoShortcuts()
	crowds := [][]gauge.Attributes{quick.crowd("unit", 70), general.crowd("unit", 70)}
	var checkpoints [2]gauge.Checkpoint
	for step := range uint64(300) {
		for i, s := range []*scene{quick, general} {
			random := rand.New(rand.NewPCG(step, 1))
			for range 20 {
				a, x := crowds[i][random.IntN(70)], float64(random.IntN(9))
				if random.IntN(2) == 0 {
					s.set(a, "A", x)
				} else {
					s.give(a, []string{"limited", "wary"}[random.IntN(2)], s.param("most", x+2))
				}
			}
			switch step % 20 {
			case 3:
				require.NoError(t, s.Checkpoint(&checkpoints[i]))
			case 7:
				require.NoError(t, s.Restore(&checkpoints[i]))
			case 11:
				s.load(sentryRules)
			default:
				s.tick(250_000_000)
			}
		}
		require.Equal(t, general.Checksum(), quick.Checksum(), "step %d", step)
	}
	require.Positive(t, crowds[0][0].GetByName("Ends")*crowds[0][0].GetByName("Rises"))
}

func TestACrowdsUntilsAreOneNodeForEachEntity(t *testing.T) {
	s := newScene(t, sentryRules)
	crowd := s.crowd("unit", 100)
	nodes := s.Stats().Nodes
	for _, a := range crowd {
		s.give(a, "limited")
	}
	s.tick(0)
	require.Equal(t, nodes+len(crowd), s.Stats().Nodes)
}

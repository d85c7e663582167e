package gauge_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// shortRules have each kind of short routine, and each reason for one to go the long way after all.
const shortRules = `
templates:
  fighter:
    attributes: {Vigour: 100, Health: {max: Vigour, min: 0, pool: clamp}, Armor: 3, Taken: 0, Kills: 0, Rage: {base: 0, max: 40}}
    modifiers: "Armor{FIRE} += 2"
    triggers:
      - {becomes: not stacks(swing), do: use self swing}
      - {becomes: Health <= 0, do: do self rise}
      - {becomes: Rage >= 40, do: bury}
      - {after: hit, chance: 0.4, do: apply self burn}
      - {after: hit, chance: 0.2, do: do attacker share $by=floor(Taken) % 3 $amount=9}
      - {after: hit, chance: 0.2, do: do attacker share $amount=9 $by=2}
      - {after: hit, chance: 0.1, do: do attacker share $amount=9}
      - {after: hit, chance: 0.1, do: do attacker mark $amount=Taken * 1e308 * 1e308}
      - {after: hit, chance: 0.1, do: "do attacker mark $amount=1 when roll(Taken, 50)"}
instants:
  take: ["Health -= max($amount - Armor{*}, 0)", Taken += $amount, Rage += 1 when $amount > 12]
  hit: do self take{*} attacker=attacker $amount=$amount
  rise: [Vigour += 10, Health = 1000]
  share: [Kills += $amount, Taken /= $by]
  mark: Marks += $amount
abilities:
  swing: {cooldown: "roll(1, 2) / 4", do: "do Foe hit{FIRE} attacker=self $amount=roll(5, 15) when chance(0.8)"}
effects:
  burn: {duration: 1s, every: 250ms, stacking: stack, max_stacks: 3, do: [Health -= $stacks, Taken += 1 when Health < 50]}
`

func TestAFightIsTheSameWithoutALog(t *testing.T) {
	fight := func(logged bool) (sums []uint64, reports []string, s *scene) {
		s = newScene(t, "")
		require.NoError(t, s.DefineTriggerFunc("bury", func(f *gauge.Firing) {
			for _, foe := range f.Entity().Sources(s.ID("Foe")) {
				require.NoError(t, foe.Despawn())
			}
		}))
		if s.load(shortRules); logged {
			s.OnRun(func(gauge.Run) {})
		}
		var all []gauge.Attributes
		for range 150 {
			all = append(all, s.a("fighter"))
		}
		for i, a := range all {
			s.link(a, "Foe", all[(i+1)%len(all)], all[(i+70)%len(all)])
		}
		for range 120 {
			s.tick(250 * time.Millisecond)
			sums = append(sums, s.Checksum())
		}
		for _, report := range s.reports {
			reports = append(reports, report.String())
		}
		s.reports = nil
		return sums, reports, s
	}
	wantSums, wantReports, _ := fight(true)
	sums, reports, s := fight(false)
	require.Equal(t, wantSums, sums)
	require.Equal(t, wantReports, reports)
	for _, cause := range []string{"divides by 0", "$by is not given", "not a finite number", "no whole number"} {
		require.Contains(t, fmt.Sprint(reports), cause)
	}
	require.Less(t, s.Stats().Entities, 150, "some were buried")
}

func TestAShortRunCountsTowardsTheLimits(t *testing.T) {
	for name, text := range map[string]string{
		"depth": "instants: {loop: [do self count, do self loop], count: Mana += 1}",
		"runs":  "instants: {loop: [do self count, do self loop $n=$n + 1 when $n < 30, do self loop $n=$n + 1 when $n < 30], count: Mana += 1}",
	} {
		t.Run(name, func(t *testing.T) {
			count := func(logged bool) (float64, string) {
				s := newScene(t, text+"\neffects: {hex: {}}")
				if logged {
					s.OnRun(func(gauge.Run) {})
				}
				a := s.a("unit")
				for range 6400 { // each run on it then counts as 51
					s.give(a, "hex")
				}
				s.run(a, "loop", s.param("n", 0))
				return a.GetByName("Mana"), s.reported(gauge.ErrLimit)
			}
			want, wantReport := count(true)
			got, report := count(false)
			require.Equal(t, want, got)
			require.Equal(t, wantReport, report)
		})
	}
}
